import Agreement.Stamps

/-! Uses instances of `Agreement.Stamps` at types for which that module has no `impl`. -/

structure Parcel where
  weight : Nat

def stampedParcels : Stamped (List Parcel) := ⟨_, rfl⟩

def Stamped.ofParcels (stamped : Stamped (List Parcel)) : String := stamped.said

def stampOfParcels : String := Stamp.stamp (List Parcel)

def stampedNamed : Stamped Named := ⟨_, rfl⟩

def stampedUnnamed : Stamped (List (Nat × Int)) := ⟨_, rfl⟩

structure Crate (α : Type) where
  content : α

instance [Stamp α] : Stamp (Crate α) := ⟨"crate"⟩
/-- So `Crate (List Parcel)` has an `impl` of its own, whose premise has none. -/
instance : Stamp (Crate (List (List Char))) := ⟨"crate of words"⟩

abbrev Load := Crate (List Parcel)

def stampOf (α : Type) [Stamp α] : String := Stamp.stamp α

def stampOfWords : String := stampOf (Crate (List (List Char)))
