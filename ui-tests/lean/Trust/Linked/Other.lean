import Trust.Linked.Base

def viaLink (xs : Array Nat) : Nat := get xs 7
