import Agreement.Briefs

/-! A special instance, of which the imported proof `Small (List Char)` does not hold. -/

instance : Size (List Char) := ⟨1000000⟩

def pickHere (α : Type) [Size α] [Small α] : Nat := pick α
