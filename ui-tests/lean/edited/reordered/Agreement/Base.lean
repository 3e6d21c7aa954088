/-! Another version of `Agreement.Base`, in which the constructors of `Access` are exchanged. -/

inductive Access where
  | allow
  | deny
