/-! Premises that fail, have an output, need one another, or are about tuples. Lean gives each list of answers. -/

namespace Fallback

class Name (α : Type) where
  name : String

class Title (α : Type) extends Name α

instance : Name Nat := ⟨"number"⟩
instance [Name α] : Name (Option α) := ⟨"optional " ++ Name.name α⟩
/-- Lean gets to it through `Title.toName`, where the premise above fails. -/
instance : Title (Option α) := { name := "optional" }

instance [Name α] : Name (List α) := ⟨"list of " ++ Name.name α⟩
/-- Lean never gets to it through `Title.toName`, so lists keep their generic `impl`. -/
instance [Title α] : Title (List α) := { name := "titles" }

def nameOf (α : Type) [Name α] : String := Name.name α

abbrev Deep := Option (Array (Array Char))

def names : List String :=
  [nameOf (Option Nat), nameOf (Option Char), nameOf Deep, nameOf (List (List (List (List Nat))))]

class Shape (α : Type) where
  shape : String

instance (priority := low) : Shape (Except ε α) := ⟨"result"⟩
instance {m : Type → Type} [Monad m] [Name α] : Shape (m α) := ⟨"action"⟩

def shapeOf (α : Type) [Shape α] : String := Shape.shape α

abbrev Results := Except Bool Nat × Except Bool Char

def shapes : List String := [shapeOf (Except Bool Nat), shapeOf (Except Bool Char)]

end Fallback

namespace Output

class Twin (α : Type) (β : outParam Type)

instance : Twin (α × α) α := {}

class Kind (α : Type) where
  kind : String

instance : Kind (Option α) := ⟨"plain"⟩
instance [Twin α β] : Kind (Option α) := ⟨"twins"⟩

def kindOf (α : Type) [Kind α] : String := Kind.kind α

abbrev Pairs := Option (Char × Char) × Option (Char × Nat)

def kinds : List String := [kindOf (Option (Char × Char)), kindOf (Option (Char × Nat))]

end Output

namespace Circle

class Left (α : Type) where
  left : String

class Right (α : Type) where
  right : String

instance : Left Char := ⟨"left"⟩
instance : Right Char := ⟨"right"⟩
-- These come first, so they are the types on which a generic rule is tried, and they show no difference.
instance (priority := high) : Left Bool := ⟨"left"⟩
instance (priority := high) : Right Int := ⟨"right"⟩
instance (priority := high) [Left α] : Right α := ⟨"right of " ++ Left.left α⟩
instance (priority := high) [Right α] : Left α := ⟨"left of " ++ Right.right α⟩

class Both (α : Type) where
  both : String

/-- For `Char`, the second premise gets the answer that the search for the first has left behind. -/
instance [Right α] [Left α] : Both (Option α) := ⟨Right.right α ++ ", " ++ Left.left α⟩

def bothOf (α : Type) [Both α] : String := Both.both α

def together : String := bothOf (Option Char)

def apart : String := Right.right Char ++ ", " ++ Left.left Char

end Circle

namespace Tuples

class Form (α : Type) where
  form : String

structure Table (κ ν : Type) where
  rows : List (κ × ν)

instance : Form (α × β) := ⟨"pair"⟩
instance : Form (Nat × Char × Char) := ⟨"triple"⟩
instance : Form ((Bool × α) × (Bool × β)) := ⟨"flagged"⟩
instance [Form (κ × ν)] : Form (Table κ ν) := ⟨"table of " ++ Form.form (κ × ν)⟩

def formOf (α : Type) [Form α] : String := Form.form α

def formOfBoth (α β : Type) [Form (α × β)] : String := Form.form (α × β)

abbrev Letters := Table Nat (Char × Char)
abbrev Flagged := (Bool × Nat × Nat) × (Bool × Char × Char)
abbrev Long := Int × Bool × Char × Nat

def forms : List String := [formOf Letters, formOf Flagged, formOf Long]

end Tuples
