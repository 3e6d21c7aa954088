/-! Classes whose instances for lists depend on the items, so that only some lists have an `impl`. -/

class Stamp (α : Type) where
  stamp : String

instance : Stamp (List α) := ⟨"list"⟩
instance : Stamp (List Char) := ⟨"letters"⟩
instance : Stamp (List (Char × Char)) := ⟨"syllables"⟩

abbrev Named := List (Int × Nat)

structure Stamped (α : Type) [Stamp α] where
  said : String
  faithful : said = Stamp.stamp α
