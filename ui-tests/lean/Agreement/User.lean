import Agreement.Base
import Agreement.Key

/-! Ordinary uses of the types and classes of two other invocations. -/

deriving instance BEq for Colour

structure Word where
  text : String
  deriving Hashable

instance : Sized Word := ⟨fun word => 100 + word.text.length⟩

def bestKey (top : Top Key) : Key := top.best

def onlyKey (key : Nat) : Option (Top Key) :=
  if h : _ then some ⟨#[⟨key⟩], ⟨key⟩, h⟩ else none

def Index.size (index : Index) : Nat := index.counts.size

def Colour.same (a b : Colour) : Bool := a == b

def Colour.first : List Colour → Except Fault Colour
  | [] => .error .empty
  | colour :: _ => .ok colour

def longest (words : List Word) : Nat := sizeOfAny words

def cellOfWord (row : Row (Option Word)) : Nat := row.own
