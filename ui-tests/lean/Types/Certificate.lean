/-! A result with a proof that cannot be decided. Only a module that imports this one takes it. -/

structure Certificate (items : List Nat) where
  bound : Nat
  square : ∃ k, items.sum + k * k = bound

def certify (items : List Nat) : Certificate items := ⟨items.sum, 0, rfl⟩
