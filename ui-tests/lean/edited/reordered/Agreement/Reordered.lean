import Agreement.Base

def permits : Access → Bool
  | .allow => true
  | .deny => false
