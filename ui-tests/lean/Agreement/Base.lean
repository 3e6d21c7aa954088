import Std.Data.HashMap

/-! Types and classes that other invocations take through `with`, or that are linked with other dumps. -/

/-- Its invariant rests on an instance. -/
structure Row (α : Type) [Hashable α] where
  key : α
  cells : Array Nat
  fits : (hash key).toNat % 1000 < cells.size

def Row.make {α : Type} [Hashable α] (key : α) : Row α :=
  ⟨key, Array.replicate ((hash key).toNat % 1000 + 1) 7, by simp⟩

def Row.own {α : Type} [Hashable α] (row : Row α) : Nat := row.cells[(hash row.key).toNat % 1000]'row.fits

structure Top (α : Type) [Ord α] where
  items : Array α
  best : α
  isBest : items.all (fun item => compare item best != .gt) = true

inductive Access where
  | deny
  | allow

structure Slot where
  index : Nat
  small : index < 1000

structure Index where
  counts : Std.HashMap String Nat

structure Colour where
  rgb : UInt32

/-- Only a module that imports this one throws it. -/
inductive Fault where
  | empty

class Sized (α : Type) where
  size : α → Nat

instance : Sized String := ⟨String.length⟩
instance : Sized Char := ⟨Char.utf8Size⟩
instance {α : Type} [Sized α] : Sized (List α) := ⟨fun items => (items.map Sized.size).sum⟩

def sizeOfAny {α : Type} [Sized α] (value : α) : Nat := Sized.size value

inductive Term where
  | digit (value : Nat) (small : value < 10)
  | negated (inner : Term)

class Label (α : Type) where
  label : String

structure Labelled (α : Type) [Label α] where
  key : α
  said : String
  faithful : said = Label.label α
