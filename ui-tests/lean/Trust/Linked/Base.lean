/-! An extern that one of its importers answers, with `sorry`, and another does not. -/

@[extern "linked_get"] def get (xs : Array Nat) (i : Nat) : Nat := xs.getD i 0
