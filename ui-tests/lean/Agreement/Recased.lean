import Agreement.Cases

/-! Overrides the instance on which `Agreement.Cases` rests. `Agreement.Hashes` has none for that type. -/

instance vast : Hashable Float32 := ⟨fun _ => 1000000⟩

def pickCase (α : Type) [Inhabited α] [Hashable α] [Low α] (_ : Case α) : Nat := pickLow α

def weighCase (α : Type) [Weight α] (_ : Case α) : Nat := Weight.weight α

def pickAt (α β : Type) [Inhabited β] [Hashable β] [LowAt α β] : Nat :=
  #[1, 2, 3][(hash (default : β)).toNat]'(UInt64.lt_iff_toNat_lt.mp (LowAt.fits α))
