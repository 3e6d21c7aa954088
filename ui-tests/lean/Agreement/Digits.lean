import Agreement.Pins

/-! Has the library's instance for a type that `Agreement.Pins` does not mention. -/

abbrev Digit := Fin 10

def pickUnder (α : Type) {β : Type} [Hashable β] [Under α β] (value : β) : Nat :=
  #[1, 2, 3][(hash value).toNat]'(UInt64.lt_iff_toNat_lt.mp (Under.fits α value))
