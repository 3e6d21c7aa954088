import Agreement.User

/-! A third module, which overrides instances that the other two have used. -/

instance (priority := high) : Sized Word := ⟨fun _ => 1⟩

def sizeHere {α : Type} [Sized α] (value : α) : Nat := Sized.size value

def blank : Word := ⟨""⟩

instance (priority := high) : Hashable Bool := ⟨fun _ => 0⟩

/-- Through this, a `Row` that is built on that instance comes from a function that does not mention one. -/
instance {α : Type} [Inhabited α] [Hashable α] : Inhabited (Row α) := ⟨.make default⟩

def anyOf (α : Type) [Inhabited α] : α := default

def cells {α : Type} [Hashable α] (row : Row α) : Nat := row.cells.size

/-- It has the name of the view of `Term`, which `Agreement.Base` has named already. -/
structure TermView where
  depth : Nat

def Term.measure : Term → TermView
  | .digit .. => ⟨0⟩
  | .negated inner => ⟨inner.measure.depth + 1⟩

/-- Neither the class nor the type is of this module. -/
instance : Label Char := ⟨"char"⟩

def said (value : Labelled Char) : String := value.said
