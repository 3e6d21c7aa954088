import Agreement.Briefs

/-! A general rule that hides the special instance of the imported module. -/

instance (priority := high) : Brief (List α) := ⟨"list"⟩

def briefHere (α : Type) [Brief α] : String := Brief.brief α
