/-! Names that mean something else in Rust, or nothing at all. -/

namespace Odd

inductive Option where
  | «Some» (type : Nat) | «None» | self

structure String where
  type : Nat
  self : Bool
  «a b» : _root_.String
  α₁ : UInt8

structure Result where
  ok : _root_.Option String

inductive Box where
  | empty | full (inner : Box) (more : List Box)

structure A where
  value : Nat

def type (fn : Nat) (self : Nat) : Nat := fn + self
def gen (o : Option) : _root_.Option Option := some o
def self (s : String) : Result := ⟨some s⟩
def α₁ (α₁ α₂ : Nat) : Nat := α₁ - α₂
def «a b» (x x' : Nat) : Nat := x * x'
def «1st» {α : Type} (a : α) (_b : A) : α := a
def parseHTTPRequest (u8 : UInt8) : UInt8 := u8
def «+++» (b : Box) : Box := b
def Crate.Super.mod : Nat := 1
def Box.new : Box := .empty
def Box.clone (b : Box) : Box := .full b []
def Box.toString (_ : Box) : _root_.String := "box"

end Odd

def Std.core (n : Nat) : Nat := n
def Core.std (n : Nat) : Nat := n

def Char.same (c : Char) : Char := c
def Bool.same (b : Bool) : Bool := b
def Str.same (text : String) : String := text
def U8.same (u : UInt8) : UInt8 := u
def shadowed (text : String) (b : Bool) (c : Char) (u : UInt8) : Char × UInt8 :=
  (if b.same then (Str.same text).front else c.same, U8.same u)
