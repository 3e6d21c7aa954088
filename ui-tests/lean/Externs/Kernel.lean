import Lean.Level

/-! A definition that needs a primitive of Lean's kernel. -/

@[noinline] private def same (a b : Nat) : Bool := Lean.Level.ofNat a == Lean.Level.ofNat b

def sameLevel (n : Nat) : Bool := same n (n + 1)

def sameNumber (n : Nat) : Bool := n == n + 1
