import Std.Data.HashMap

/-! A map whose operations would run `unsafe` code. -/

structure Key where
  n : Nat
  deriving BEq
unsafe instance : Hashable Key := ⟨unsafeCast⟩
unsafe def count (map : Std.HashMap Key Nat) : Nat := map.size
