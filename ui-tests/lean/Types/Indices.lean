/-! Handles that hold the values on which their types depend. -/

structure Scanner (text : String) where
  position : text.Pos

def Scanner.atStart (text : String) : Scanner text := ⟨text.startPos⟩

def Scanner.step {text : String} (scanner : Scanner text) : Option (Char × Scanner text) :=
  if h : scanner.position = text.endPos then none else some (scanner.position.get h, ⟨scanner.position.next h⟩)

def Scanner.distance {text : String} (first second : Scanner text) : Nat :=
  second.position.offset.byteIdx - first.position.offset.byteIdx

structure Matrix (rows columns : Nat) where
  cells : Array Int
  full : cells.size = rows * columns

instance {rows columns : Nat} : BEq (Matrix rows columns) := ⟨(·.cells == ·.cells)⟩

def Matrix.zero (rows columns : Nat) : Matrix rows columns := ⟨.replicate (rows * columns) 0, by simp⟩

def Matrix.add {rows columns : Nat} (a b : Matrix rows columns) : Matrix rows columns :=
  ⟨a.cells.zipWith (· + ·) b.cells, by simp [a.full, b.full]⟩

def Matrix.corner (m : Matrix 2 2) : Int := m.cells[3]'(by simp [m.full])

def corners (all : List (Matrix 2 2)) : List Int := all.map (·.corner)

def Square := Matrix 2 2

def Square.trace (m : Square) : Int := m.cells[0]! + m.cells[3]!

inductive Chain (α : Type) : Nat → Type where
  | nil : Chain α 0
  | cons {n : Nat} (head : α) (tail : Chain α n) : Chain α (n + 1)

def Chain.head {α : Type} {n : Nat} : Chain α (n + 1) → α
  | .cons head _ => head

structure Sealed (limit : Nat) where
  private mk ::
  value : Nat

def Sealed.make (limit value : Nat) : Sealed limit := ⟨min limit value⟩

def Sealed.room {limit : Nat} (s : Sealed limit) : Nat := limit - s.value
