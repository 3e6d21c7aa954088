/-! A class with a general rule for lists, to which `Frozen.lean` adds a special instance. -/

class Weight (α : Type) where
  weight : α → Nat

instance : Weight Char := ⟨fun _ => 1⟩
instance : Weight Bool := ⟨fun _ => 2⟩
instance {α : Type} [Weight α] : Weight (List α) := ⟨fun items => (items.map Weight.weight).sum⟩

def weigh {α : Type} [Weight α] (value : α) : Nat := Weight.weight value
