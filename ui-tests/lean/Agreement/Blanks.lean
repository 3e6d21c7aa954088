/-! A class that rests on `Inhabited`, which has a fallback for `Except`. -/

class Blank (α : Type) where
  isBlank : α → Bool

instance [Inhabited α] [BEq α] : Blank (Option α) := ⟨(· == some default)⟩

def isBlank {α : Type} [Blank α] (value : α) : Bool := Blank.isBlank value
