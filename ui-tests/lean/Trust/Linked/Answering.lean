import Trust.Linked.Base

@[export linked_get] private def getBody (xs : Array Nat) (i : Nat) : Nat := xs[i]'sorry
