import Types.Certificate

/-! Indices that are closed, that are functions, or that only a proof mentions. -/

structure Net (width : Nat) where
  address : BitVec (2 ^ width)

def Net.bits {width : Nat} (_ : Net width) : Nat := 2 ^ width

def Net.zero (width : Nat) : Net width := ⟨0⟩

abbrev narrow : Nat := 5

structure Query where
  source : Option (Net narrow)

def Query.next (query : Query) : Net (2 + 3) := ⟨query.source.elim 0 (·.address + 1)⟩

structure Row (length : Nat) where
  cells : Array Nat
  full : cells.size = length

instance {length : Nat} : ToString (Row length) := ⟨(toString ·.cells)⟩

def Row.zero (length : Nat) : Row length := ⟨.replicate length 0, by simp⟩

abbrev Triple := Row 3

def text [ToString α] (value : α) : String := toString value

structure Heap (α : Type) (le : α → α → Bool) where
  private mk ::
  items : List α

def Heap.ofList (le : α → α → Bool) (items : List α) : Heap α le := ⟨items.mergeSort le⟩

def Heap.merge {le : α → α → Bool} (first second : Heap α le) : Heap α le := ⟨first.items.merge second.items le⟩

def least (order : α → α → Ordering) (a b : α) : α := if order a b == .gt then b else a

def byRest (modulus a b : Nat) : Bool := a % modulus ≤ b % modulus

def rests (modulus : Nat) (items : List Nat) : Heap Nat (byRest modulus) := .ofList _ items

def top (modulus : Nat) (heap : Heap Nat (byRest modulus)) : Option Nat := heap.items.head?

structure Table where
  cells : Array Nat
  filled : 0 < cells.size

def Table.new (size : Nat) : Table := ⟨.replicate (size + 1) 0, by simp⟩

unsafe def Table.address (table : Table) : USize := ptrAddrUnsafe table.cells

def Table.bump (table : Table) : (next : Table) × { _old : Nat // next.cells.size = table.cells.size } :=
  let old := table.cells[0]'table.filled
  ⟨⟨table.cells.modify 0 (· + 1), by simpa using table.filled⟩, old, by simp⟩

structure Bumped (table : Table) where
  next : Table
  same : next.cells.size = table.cells.size

def Table.bumpNamed (table : Table) : Bumped table := ⟨table.bump.1, table.bump.2.property⟩

/-- It is shown by an instance, which needs the index. -/
structure Longest (words : List String) where
  length : Nat
  enough : ∀ word ∈ words, word.length ≤ length
  deriving Repr

def longest : Longest ["ab"] := ⟨2, by decide⟩

def slack {items : List Nat} (certificate : Certificate items) : Nat := certificate.bound - items.length
