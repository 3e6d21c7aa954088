import Std.Data.HashMap
import Std.Data.TreeMap

/-! Correct code of each kind that gets samples, and then of each kind that cannot. -/

namespace Numbers
def mix (a b : Nat) : Nat := a * b + a / (b + 1) - a % 7
def signed (a b : Int) : Int := a * b - a.tdiv b + a % b
def anySort.{u} (n : Nat) (_ : PUnit.{u}) : Nat := n + 1
def words (a : UInt8) (b : UInt16) (c : UInt32) (d : UInt64) : UInt64 := a.toUInt64 + b.toUInt64 * c.toUInt64 ^^^ d
def halve (a : Int8) (b : Int64) : Int8 × Int64 := (a / 2, b >>> 1)
def wrap (n : Nat) (offset : USize) : Nat := (USize.ofNat n + offset).toNat
def fib : Nat → Nat
  | 0 => 0
  | 1 => 1
  | n + 2 => fib n + fib (n + 1)
def power (base exponent : Nat) : Nat := base ^ exponent + 1 <<< exponent
def ackermann : Nat → Nat → Nat
  | 0, n => n + 1
  | m + 1, 0 => ackermann m 1
  | m + 1, n + 1 => ackermann m (ackermann (m + 1) n)
def bitCount (n : Nat) : Nat := Id.run do
  let mut (n, count) := (n, 0)
  while n > 0 do (n, count) := (n / 2, count + n % 2)
  return count
def rotate (bits : BitVec w) (amount : Fin 9) : BitVec w := bits.rotateLeft amount
def limit : Nat := 2 ^ 70
end Numbers

namespace Text
def greet (name : String) : String := "«" ++ name ++ "»\n"
def measure (text : String) : Nat × Nat := (text.length, text.utf8ByteSize)
def shout (letter : Char) : Char := letter.toUpper
def spell (n : Int) : String := toString n
def isKeyword (word : String) : Bool := word == "where"
def notice : String := "The quick brown fox. The quick brown fox. The quick brown fox. The quick brown f"
def order (n : Nat) : Except String Nat :=
  if n < 10 then .ok n else .error "the quantity must be less than ten, or the order cannot be accepted by the shop"
def checksum (bytes : ByteArray) : ByteArray := bytes.push (bytes.foldl (· + ·) 0)
end Text

namespace Data
inductive Color where
  | red | green | greenish
structure Pixel where
  color : Color
  alpha : UInt8
  weight : UInt64
  index : USize
  label : Option String
inductive Tree (α : Type) where
  | leaf
  | node (left : Tree α) (value : α) (right : Tree α)
inductive Rose where
  | node (label : Int) (children : List Rose)
def Color.next : Color → Color
  | .red => .green
  | .green => .greenish
  | .greenish => .red
def Pixel.fade (pixel : Pixel) : Pixel := { pixel with alpha := pixel.alpha / 2, color := pixel.color.next }
def Tree.mirror : Tree α → Tree α
  | .leaf => .leaf
  | .node left value right => .node right.mirror value left.mirror
def Rose.total : Rose → Int
  | .node label children => label + (children.map total).sum
def first (items : Array α) : Except String α := if h : 0 < items.size then .ok items[0] else .error "empty"
def bump (items : Array Nat) (index : Nat) : Array Nat := items.modify index (· + 1)
def sort (items : List Nat) : List Nat := items.mergeSort
def zeros (count : Nat) : Option Nat := (List.replicate count 0).head?
def later (task : Task Nat) : Task Nat := task.map (· + 1)
def keep (test : Nat → Bool) (change : Nat → Int → Nat) (items : List Nat) : List Nat := (items.filter test).map (change · (-2))
def allMembers (items : List Nat) (test : { n // n ∈ items } → Bool) : Bool := items.attach.all test
def order (compare : Char → Char → Ordering) (a b : Char) : Char := if (compare a b).isLE then a else b
def tally (table : Std.HashMap Nat Nat) (key : Nat) : Nat := (table.insert 3 key).getD key 0 + table.size
def least (table : Std.TreeMap Nat Bool) : Option Nat := table.minKey?
end Data

namespace Indexed
inductive Chain (α : Type) : Nat → Type where
  | nil : Chain α 0
  | cons (head : α) (rest : Chain α n) : Chain α (n + 1)
def Chain.zip : Chain α n → Chain β n → Chain (α × β) n
  | .nil, .nil => .nil
  | .cons a as, .cons b bs => .cons (a, b) (as.zip bs)
inductive Kind where
  | number | truth
abbrev Kind.type : Kind → Type
  | .number => Nat
  | .truth => Bool
inductive Term : Kind → Type where
  | literal (n : Nat) : Term .number
  | less (a b : Term .number) : Term .truth
  | choose (test : Term .truth) (yes no : Term kind) : Term kind
def Term.eval : Term kind → kind.type
  | .literal n => n
  | .less a b => Nat.blt a.eval b.eval
  | .choose test yes no => bif test.eval then yes.eval else no.eval
def pack (n : Nat) : (kind : Kind) × kind.type := if n % 2 = 0 then ⟨.number, n⟩ else ⟨.truth, n > 9⟩
def dot (a b : Vector Nat n) : Nat := (a.zipWith (· * ·) b).toList.sum
end Indexed

namespace Instances
class Shaped (α : Type) where
  area : α → Nat
structure Square where
  side : Nat
instance : Shaped Square := ⟨fun square => square.side * square.side⟩
def totalArea [Shaped α] (shapes : List α) : Nat := (shapes.map Shaped.area).sum
def largest [Ord α] (first : α) (rest : Array α) : α := rest.foldl (fun a b => if (compare a b).isLT then b else a) first
end Instances

namespace Rare
def nth (items : Array Int) (i : Nat) (h : i < items.size) : Int := items[i]
def split (a b : Nat) (_ : a + b = 1000003) (_ : 3 * a > 2000000) : Nat := a - b
def window (n : UInt32) (_ : 70000 ≤ n ∧ n ≤ 70010) : UInt32 := n * n
def residue (n : Nat) (_ : n % 977 = 123) : Nat := n / 977
def key (bytes : ByteArray) (_ : bytes.size = 32) : UInt8 := bytes[31]!
def median (items : List Nat) (_ : items.Pairwise (· < ·)) (_ : 5 ≤ items.length) : Nat := items[items.length / 2]!
def token (text : String) (_ : text = "open sesame") : Nat := text.utf8ByteSize
def root (n : Nat) (_ : ∃ k, k * k = n) : Nat := n + 1
end Rare

namespace Made
inductive Even : Nat → Prop where
  | zero : Even 0
  | step : Even n → Even (n + 2)
/-- Nothing can decide its invariant. -/
structure Stock where
  items : List Nat
  cap : Nat
  bounded : ∀ n, cap < n → n ∉ items
def Stock.empty (cap : Nat) : Stock := ⟨[], cap, by simp⟩
def Stock.add (stock : Stock) (item : Nat) : Stock :=
  ⟨min item stock.cap :: stock.items, stock.cap, fun n h => by have := stock.bounded n h; simp [this]; omega⟩
def Stock.count (stock : Stock) : Nat := stock.items.length
/-- Only its functions keep `low ≤ high`. -/
structure Span where
  private mk ::
  (low high : Nat)
def Span.width (span : Span) : Nat := span.high - span.low
def Span.of? (low high : Nat) : Option Span := if low ≤ high then some ⟨low, high⟩ else none
def half (n : Nat) (_ : Even n) : Nat := n / 2
end Made

namespace Codecs
structure Codec where (write : Nat → Nat) (read : Nat → Option Nat)
private def doubled : Codec := ⟨fun n => if n < 9 then 2 * n else 0, fun n => if n % 2 = 0 then some (n / 2) else none⟩
def write (n : Nat) : Nat := doubled.write n
def roundTrip (n : Nat) : Option Nat := match doubled with | ⟨write, read⟩ => read (write n)
end Codecs

namespace Partial
partial def spin (n : Nat) : Nat := if n > 9 then n else spin (n + 1)
def viaPartial (n : Nat) : Nat := spin n + 1
end Partial

namespace Never
partial def spin (n : Nat) : Nat := spin (n + 1)
opaque secret : Nat := 7
def viaOpaque (n : Nat) : Nat := n % secret
def scale (x : Float) : Float := x * 2
def now : BaseIO Nat := IO.monoMsNow
unsafe def raw (n : Nat) : Nat := unsafeCast n
def absurd (n : Nat) (_ : n < n) : Nat := n
def adders (n : Nat) : List (Nat → Nat) := [(· + n)]
def endless (n : Nat) : Nat := (List.range (60000 + n)).sum
end Never
