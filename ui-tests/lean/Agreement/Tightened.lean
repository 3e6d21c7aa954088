/-! `Slot` of `Agreement.Base`, with a stronger invariant. -/

structure Slot where
  index : Nat
  small : index < 4

def lookup (table : Vector Nat 4) (slot : Slot) : Nat := table[slot.index]'slot.small
