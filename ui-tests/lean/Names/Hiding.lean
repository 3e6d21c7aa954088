/-! Names that could hide what generated code refers to, or be hidden by it. -/

/-- It keeps this spelling, since `Point` has the usual one. As a handle it is a tuple struct. -/
structure point where
  x : Nat
  positive : x > 0

structure Point where
  y : Nat

def norm (point : point) : Nat := point.x

def Serde.version : Nat := 1

structure Message where
  value : Nat

inductive A (α : Type) where
  | leaf (x : α)
  | more (a : A α)

def leaf (value : Nat) : A Nat := .leaf value

/-- Its name is that of a primitive in Rust. -/
def U8.double (object : UInt8) : UInt8 := 2 * object

class Kept (α : Type) where
  keep : α

instance : Kept Nat := ⟨4⟩

def keptOne {α : Type} [Kept α] (_ : α) : α := Kept.keep
