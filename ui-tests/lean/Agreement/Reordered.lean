/-! `Access` of `Agreement.Base`, with its constructors exchanged. -/

inductive Access where
  | allow
  | deny

def permits : Access → Bool
  | .allow => true
  | .deny => false
