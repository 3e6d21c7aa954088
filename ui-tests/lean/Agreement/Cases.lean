import Agreement.Hashes

/-! Gives its type proofs that rest on an instance which does not mention that type. -/

structure Case (α : Type) where
  content : α
  deriving Inhabited

instance [Hashable α] : Hashable (Case α) := ⟨fun case => hash case.content⟩
instance slight : Hashable Float32 := ⟨fun _ => 1⟩

instance : Low (Case Float32) := ⟨show (1 : UInt64) < 3 by decide⟩
instance : LowAt (Case Nat) Float32 := ⟨show (1 : UInt64) < 3 by decide⟩

def knownOf {α : Type} [Inhabited α] [Hashable α] (hashed : Hashed α) : UInt64 := hashed.known

def pickLow (α : Type) [Inhabited α] [Hashable α] [Low α] : Nat :=
  #[1, 2, 3][(hash (default : α)).toNat]'(UInt64.lt_iff_toNat_lt.mp Low.fits)

/-- Its `Title` is the fallback, which no type of the imported module needs. -/
abbrev Untitled := Float × Nat

def titleOf (α : Type) [Title α] : String := Title.title α
