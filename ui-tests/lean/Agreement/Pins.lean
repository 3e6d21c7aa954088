/-! Types that are built on a class which takes instances. An importer implements that trait for its own types. -/

class Below (α β : Type) [Inhabited β] [Hashable β] : Prop where
  fits : hash (default : β) < 3

instance heavy : Hashable Float := ⟨fun _ => 1000000⟩

structure Link (α β : Type) [Inhabited β] [Hashable β] [Below α β] where
  key : α

/-- Unlike `Link`, it has no `Hashable` as a parameter. -/
structure Pin (α : Type) [Below α Nat] where
  key : α

def pickBelow (α β : Type) [Inhabited β] [Hashable β] [Below α β] : Nat :=
  #[1, 2, 3][(hash (default : β)).toNat]'(UInt64.lt_iff_toNat_lt.mp (Below.fits α))

class Under (α β : Type) [Hashable β] : Prop where
  fits (value : β) : hash value < 3

structure Hook (α β : Type) [Hashable β] [Under α β] where
  key : α
