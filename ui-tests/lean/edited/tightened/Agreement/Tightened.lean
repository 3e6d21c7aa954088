import Agreement.Base

def lookup (table : Vector Nat 4) (slot : Slot) : Nat := table[slot.index]'slot.small
