import Agreement.Briefs

/-! Has the special instance that `Agreement.Hiding` hides. Neither imports the other. -/

def briefBeside (α : Type) [Brief α] : String := Brief.brief α
