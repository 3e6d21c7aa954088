module

public meta import Lean

/-! A generic definition in a module that has Lean's elaborator at compile time only. -/

public section

def convert {α β : Type} [Coe α β] (value : α) : β := value

inductive Switch where
  | off | on

instance : Coe Switch Bool := ⟨(· matches .on)⟩
