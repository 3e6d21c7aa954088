import Std.Data.HashMap
import Std.Data.TreeMap

/-! Propositions, invariants and indices. -/

def nth (xs : Array UInt64) (i : Nat) (_h : i < xs.size) : UInt64 := xs[i]

def quotient (xs : Array Nat) (i : Nat) (h : i < xs.size) (_ : xs[i] ≠ 0) : Nat := 100 / xs[i]

def atFin (xs : Array String) (i : Fin xs.size) : String := xs[i]

def gather (xs : Array String) (indices : List (Option (Fin xs.size) × Bool)) : List String :=
  indices.map fun (i, _) => i.elim "-" (xs[·])

def lastFin (n : Nat) : Fin (n + 1) := Fin.last n

def halfOfEven (n : { n : UInt8 // n % 2 = 0 }) : UInt8 := n.val / 2

def rotate (bits : BitVec 12) : BitVec 12 := bits.rotateLeft 4

def dot {n : Nat} (a b : Vector Int n) : Int := (a.zipWith (· * ·) b).foldl (· + ·) 0

def Small (n : Nat) : Prop := n < 10

def digit (n : Nat) (_h : Small n) : Char := Nat.digitChar n

structure Teen (n : Nat) : Prop where
  above : 12 < n
  below : Small (n - 10)

def teenShare (n parts : Nat) [NeZero parts] (_h : Teen n) : Nat := n / parts

def perfect (n : Nat) (_h : ∃ k, k * k = n) : Nat := n

def guardedIO (n : Nat) (_h : 0 < n) : IO Nat := pure (n - 1)

unsafe def reckless (n : Nat) : Nat := unsafeCast n

structure Range where
  low : Nat
  high : Nat
  ordered : low ≤ high

def Range.width (r : Range) : Nat := r.high - r.low

def Range.raise (r : Range) (low : Nat) (h : low ≤ r.high) : Range := { r with low, ordered := h }

structure Percent where
  value : UInt8
  bounded : value ≤ 100

structure Survey where
  yes : Percent
  question : String

def Survey.no (s : Survey) : UInt8 := 100 - s.yes.value

structure Token where
  private mk ::
  id : Nat
  private secret : String

def Token.issue (id : Nat) : Token := ⟨id, "hush"⟩

def Token.reveal (t : Token) : String := t.secret

def NonEmpty (α : Type) : Type := { xs : List α // xs.length > 0 }

def NonEmpty.head {α : Type} (xs : NonEmpty α) : α := xs.val[0]'xs.property

structure Stack (α : Type) where
  items : Array α
  size : Nat
  counted : items.size = size

def Stack.empty {α : Type} : Stack α := ⟨#[], 0, rfl⟩

def Stack.push {α : Type} (s : Stack α) (a : α) : Stack α := ⟨s.items.push a, s.size + 1, by simp [s.counted]⟩

def Stack.sum (s : Stack Nat) : Nat := s.items.foldl (· + ·) 0

def Stack.lengths (s : Stack (List Nat)) : Array Nat := s.items.map List.length

def Stack.digits (s : Stack (Fin 10)) : String := String.ofList (s.items.toList.map (·.val.digitChar))

inductive Command where
  | halt
  | load (register : Fin 4) (value : Int)

def Command.register : Command → Option Nat
  | .halt => none
  | .load register _ => some register

structure Matrix (rows columns : Nat) where
  cells : Array Int
  full : cells.size = rows * columns

def Matrix.zero (rows columns : Nat) : Matrix rows columns := ⟨.replicate (rows * columns) 0, by simp⟩

def Matrix.corner (m : Matrix 2 2) : Int := m.cells[3]'(by simp [m.full])

inductive Kind where
  | number | truth

inductive Typed : Kind → Type where
  | number (n : Nat) : Typed .number
  | isZero (e : Typed .number) : Typed .truth

def Typed.value : Typed .number → Nat
  | .number n => n

inductive Chain (α : Type) : Nat → Type where
  | nil : Chain α 0
  | cons {n : Nat} (head : α) (tail : Chain α n) : Chain α (n + 1)

def Chain.head {α : Type} {n : Nat} : Chain α (n + 1) → α
  | .cons head _ => head

def Chain.replicate {α : Type} (a : α) : (n : Nat) → Chain α n
  | 0 => .nil
  | n + 1 => .cons a (replicate a n)

def pack (n : Nat) : (n : Nat) × Chain String n := ⟨n, .replicate "x" n⟩

def unpack (p : (n : Nat) × Chain String n) : Nat := p.1

structure Crate where
  Content : Type
  stack : Stack Content

def Crate.size (crate : Crate) : Nat := crate.stack.size

structure Sealed (limit : Nat) where
  private mk ::
  value : Nat

def Sealed.make (limit value : Nat) : Sealed limit := ⟨min limit value⟩

def Sealed.room {limit : Nat} (s : Sealed limit) : Nat := limit - s.value

def sealByte (value : Nat) : Sealed 8 := .make 8 value

def unsealByte (s : Sealed 8) : Nat := s.room

structure Ranked (score : Nat → Nat) where
  private mk ::
  best : Nat

def Ranked.make (score : Nat → Nat) (best : Nat) : Ranked score := ⟨best⟩

/-- No check can tell whether the two have one `score`. -/
def Ranked.gap {score : Nat → Nat} (a b : Ranked score) : Nat := score a.best - score b.best

def countWords (words : List String) : Std.HashMap String Nat :=
  words.foldl (fun counts word => counts.insert word (counts.getD word 0 + 1)) {}

def totalCount (counts : Std.HashMap String Nat) : Nat := counts.fold (fun sum _ n => sum + n) 0

def store (table : Std.HashMap UInt64 UInt64) (key value : UInt64) : Std.HashMap UInt64 UInt64 := table.insert key value

def smallest (map : Std.TreeMap Int (List Bool)) : Option (Int × List Bool) := map.minEntry?

def descending (keys : List Nat) : Std.TreeMap Nat Unit (flip compare) := .ofList (keys.map (·, ())) _
