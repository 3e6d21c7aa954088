/-! Another version of `Agreement.Base`, in which `Slot` has a stronger invariant. -/

structure Slot where
  index : Nat
  small : index < 4
