/-! A type that takes one instance twice, as it does if a `variable` has it too. -/

structure Bag (α : Type) [BEq α] where
  items : List α
  distinct : items.eraseDups.length = items.length

structure Added (α : Type) [BEq α] [BEq α] where
  bag : Bag α
  isNew : Bool

def Bag.empty {α : Type} [BEq α] : Bag α := ⟨[], rfl⟩

def Bag.add {α : Type} [BEq α] (bag : Bag α) (item : α) : Added α :=
  if distinct : (item :: bag.items).eraseDups.length = (item :: bag.items).length then ⟨⟨item :: bag.items, distinct⟩, true⟩
  else ⟨bag, false⟩
