/-! Where a premise can fail and no type here needs what Lean tries next, a pair and an `Except` keep a generic `impl`. -/

instance (priority := low) [Repr α] : ToString α := ⟨reprStr⟩

def shown {α : Type} [ToString α] (value : α) : String := toString value

def defaultOf (α : Type) [Inhabited α] : α := default

def named : Nat × String := (1, "one")

def answers : List String :=
  [shown named, shown ('a', true), shown ((2 : Int), some 'b', "c"), shown (defaultOf (Except String Nat))]
