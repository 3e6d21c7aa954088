/-! Names that are hard to spell in Rust, or that clash there. -/

def userIDs : Nat := 1
def IPv4 : Nat := 2
def inₑ : Nat := 3
def grandTotal : Nat := 4
def grand_total : Nat := 5
def toHTML : Nat := 6
def toHtml : Nat := 7
def _twice (n : Nat) : Nat := 2 * n

inductive Modifier where
  | y | Y | other

def Modifier.letter : Modifier → Char
  | .y => 'y' | .Y => 'Y' | .other => '?'

inductive Pair where
  | both (value : Nat) (value : String)
  | neither

def Std.answer : Nat := 42

structure Window where
  size : Nat
  positive : 0 < size

inductive Frame where
  | of (window : Window)
  | empty

def Frame.view (_ : Frame) : Nat := 8

def nine : List (Nat → Nat → Nat → Nat → Nat → Nat → Nat → Nat → Nat → Nat) := [fun a _ _ _ _ _ _ _ _ => a]

def ten : List (Nat → Nat → Nat → Nat → Nat → Nat → Nat → Nat → Nat → Nat → Nat) := []

def eight (a b c d e f g h : UInt8) : UInt8 := a + b + c + d + e + f + g + h
