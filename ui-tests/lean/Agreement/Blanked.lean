import Agreement.Blanks

/-! It mentions an `Except` that is inhabited only through the fallback, and overrides nothing. -/

inductive Fault where
  | blank

def filled (value : Option Nat) : Except Fault Nat := if isBlank value then .error .blank else .ok (value.getD 1)

def isBlankToo {α : Type} [Blank α] (value : α) : Bool := isBlank value
