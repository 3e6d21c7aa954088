/-! Types that Lean can unfold to each other, and that its search for instances tells apart. -/

class Tag (α : Type) where
  tag : String

instance (priority := low) : Tag α := ⟨"other"⟩
instance : Tag Nat := ⟨"number"⟩

def tagOf [Tag α] (_ : α) : String := Tag.tag α

/-- No instance mentions it, so it has the one for every type. -/
def Meters := Nat

def Table (f : Type → Type) := f Nat

instance : Tag (Table List) := ⟨"table"⟩

def table : Table List := [1]

structure Ring (modulus : Nat) where
  val : Nat

def five : Nat := 5

instance : Tag (Ring five) := ⟨"named"⟩
instance : Tag (Ring 5) := ⟨"numeral"⟩

def named : Ring five := ⟨1⟩

def numeral : Ring 5 := ⟨1⟩

def tags : List String := [tagOf (α := Meters) (1 : Nat), tagOf table, tagOf named, tagOf numeral]

structure Word where
  text : String
  deriving DecidableEq

instance : BEq Word := ⟨(·.text.toLower == ·.text.toLower)⟩

/-- Its `==` comes from its `DecidableEq`. -/
def Exact := Word deriving DecidableEq

def same [BEq α] (a b : α) : Bool := a == b

#guard same (Word.mk "A") ⟨"a"⟩ && !same (α := Exact) (Word.mk "A") (Word.mk "a")

structure Raw where
  n : Nat

def Checked := Raw

instance : DecidableEq Checked := fun ⟨a⟩ ⟨b⟩ =>
  if same : a = b then isTrue (same ▸ rfl) else isFalse fun equal => same (Raw.mk.inj equal)

def equal [DecidableEq α] (a b : α) : Bool := a = b

structure Grid (size : Nat) where
  cells : Array Nat
  full : cells.size = size

def Rows := Array (Grid 1)

instance : ToString Rows := ⟨fun _ => "rows"⟩

def rows : Rows := #[⟨#[7], rfl⟩]

def wrapped (n : Nat) : ExceptT String Id Nat := pure n

def bare (n : Nat) : Id Nat := n

instance : Tag (Option Char) := ⟨"letter"⟩

/-- Its body has an instance of its own for one argument only. -/
def Maybe (α : Type) := Option α

def maybe : Maybe Char := some 'a'

#guard tagOf maybe == "other"
