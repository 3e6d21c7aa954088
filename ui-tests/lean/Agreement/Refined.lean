import Agreement.Base

/-! A special instance of a class that no type is built on. -/

instance : Sized (List Char) := ⟨List.length⟩

def twiceTheSize {α : Type} [Sized α] (value : α) : Nat := 2 * sizeOfAny value
