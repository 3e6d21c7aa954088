/-! A definition that relies on a missing proof. -/

def risky (xs : Array Nat) : Nat := xs[0]'sorry

def sound (xs : Array Nat) : Nat := xs.size
