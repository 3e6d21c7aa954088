import Std.Data.HashMap

/-! Instances that compete. Each definition at closed types has the answer of Lean's own search. -/

class Describe (α : Type) where
  describe : α → String

instance : Describe Nat := ⟨toString⟩
instance : Describe String := ⟨id⟩
instance [Describe α] [Describe β] : Describe (α × β) := ⟨fun _ => "pair"⟩
instance [Describe α] : Describe (α × α) := ⟨fun _ => "twins"⟩
instance (priority := low) : Describe (List Char) := ⟨fun _ => "letters"⟩
instance [Describe α] : Describe (List α) := ⟨fun _ => "list"⟩

def describe [Describe α] (value : α) : String := Describe.describe value

/-- It takes the instance of a type whose instance depends on its arguments. -/
def describeBoth [Describe (α × β)] (first : α) (second : β) : String := describe (first, second)

/-- Deeper than any pattern that is tried unasked. -/
abbrev Square := (Nat × Nat) × (Nat × Nat)

def descriptions : List String :=
  [describe (1, 2), describe (1, "a"), describe (((1, 2), (3, 4)) : Square), describe ['a'], describe [[1]]]

class Element (container : Type) (element : outParam Type) where
  first : container → Option element

instance : Element String Char := ⟨(·.toList.head?)⟩

class Kind (α : Type) where
  kind : α → String

instance : Kind (Option α) := ⟨fun _ => "plain"⟩
instance [Element α ε] : Kind (Option α) := ⟨fun _ => "container"⟩

def kind [Kind α] (value : α) : String := Kind.kind value

def kinds : List String := [kind (some "a"), kind (some 'a'), kind (some #["a"])]

def shown [Repr α] (value : α) : String := reprStr value

def allShown : List String := [shown [(1, 2)], shown ['a'], shown [['a']]]

class Convert (α β : Type) where
  convert : α → β

instance : Convert α (Option α) := ⟨some⟩
instance : Convert Nat String := ⟨toString⟩

def convert [Convert α β] (value : α) : β := Convert.convert value

/-- A type of its own, since it has another order than its body. -/
def Reversed := Nat

instance : Ord Reversed := ⟨fun (a b : Nat) => compare b a⟩

def Dual (α : Type) := α

instance [Ord α] : Ord (Dual α) := ⟨fun (a b : α) => compare b a⟩

/-- Only another name, since its instances are those of its body. -/
def UserId := UInt32 deriving DecidableEq, Hashable, Ord

/-- Each modulus has another order, though Lean can unfold all of them to `Nat`. -/
def Modulo (_modulus : Nat) := Nat

instance {modulus : Nat} : Ord (Modulo modulus) := ⟨fun (a b : Nat) => compare (a % modulus) (b % modulus)⟩

abbrev Moduli := Modulo 5 × Modulo 7

opaque Ticket.pointed : NonemptyType

/-- It stays opaque, though it has an instance that its body lacks. -/
def Ticket : Type := Ticket.pointed.type

instance : Describe Ticket := ⟨fun _ => "ticket"⟩

def larger [Ord α] (a b : α) : α := if compare a b == .lt then b else a

structure Tally (κ : Type) [BEq κ] where
  private mk ::
  keys : List κ

def Tally.ofList [BEq κ] (keys : List κ) : Tally κ := ⟨keys.eraseDups⟩

def Tally.has [DecidableEq κ] (tally : Tally κ) (key : κ) : Bool := tally.keys.contains key

def counts [BEq α] [Hashable α] (items : List α) : Std.HashMap α Nat :=
  items.foldl (fun all item => all.insert item (all.getD item 0 + 1)) {}

def countOf [DecidableEq α] [Hashable α] (all : Std.HashMap α Nat) (item : α) : Nat := all.getD item 0

structure Cache (κ : Type) [DecidableEq κ] [Hashable κ] where
  entries : Std.HashMap κ Nat

def Cache.single [DecidableEq κ] [Hashable κ] (key : κ) : Cache κ := ⟨{(key, 1)}⟩

/-- Its `==` is not the one that its `DecidableEq` gives. -/
structure Word where
  text : String
  deriving DecidableEq

instance : BEq Word := ⟨(·.text.length == ·.text.length)⟩
