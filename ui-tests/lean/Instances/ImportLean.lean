import Lean

/-! Generic definitions in a module that sees the instances of Lean's elaborator. -/

def convert {α β : Type} [Coe α β] (value : α) : β := value

def same {α : Type} [BEq α] (a b : α) : Bool := a == b

def describe {α : Type} [ToString α] [Inhabited α] (value : Option α) : String := toString (value.getD default)

inductive Switch where
  | off | on

instance : Coe Switch Bool := ⟨(· matches .on)⟩
