import Std.Data.ByteSlice
import Std.Data.HashMap
import Std.Data.HashSet

/-! Plain data, and handles with Rust's traits. -/

namespace Net

abbrev Port := BitVec 16

abbrev Table (α : Type) := List (String × α)

structure Packet where
  address : BitVec 128
  port : Port
  vlan : BitVec 12
  priority : Fin 8
  digest : BitVec 256

def Packet.next (p : Packet) : Packet :=
  { p with address := p.address + 1, port := p.port + 1, vlan := p.vlan + 1, priority := p.priority + 1, digest := p.digest - 1 }

def swapHalves (word : BitVec 64) : BitVec 64 := word.rotateLeft 32

def largest (words : Array (BitVec 128)) (pairs : List (BitVec 128 × Bool)) : BitVec 128 :=
  (words.toList ++ pairs.map (·.1)).foldl (fun a b => if a < b then b else a) 0

inductive Need (α : Type) where
  | optional
  | required (value : α)

inductive Shape where
  | leaf (size : Fin 10)
  | wrapped (inner : Need Shape)

def Shape.need : Shape → Need Shape
  | .leaf _ => .optional
  | .wrapped inner => inner

structure Config where
  host : String
  retries : Nat := 3
  backoff : Nat := retries * 100

structure Limits where
  depth : UInt8 := 7
  strict : Bool := true

inductive Meters where
  | mk : Float → Meters

inductive Span where
  | between (low high : Int)

inductive Event where
  | opened (port : Port)
  | closed

inductive Fault where
  | refused (port : Port)
  | timedOut

instance : ToString Fault := ⟨fun | .refused port => s!"port {port.toNat} refused" | .timedOut => "timed out"⟩

def connect (port : Port) : Except Fault Nat := if port == 0 then throw (.refused port) else pure port.toNat

inductive Silent where
  | noReason

def hangUp : EIO Silent Unit := throw .noReason

/-- Its instances look at `low` alone. -/
structure Range where
  low : Nat
  high : Nat
  ordered : low ≤ high

instance : BEq Range := ⟨(·.low == ·.low)⟩
instance : Hashable Range := ⟨(hash ·.low)⟩
instance : Ord Range := ⟨fun a b => compare b.low a.low⟩
instance : ToString Range := ⟨fun r => s!"{r.low}..{r.high}"⟩
instance : Repr Range := ⟨fun r _ => s!"Range {r.low} {r.high}"⟩
instance {m : Type → Type} [Monad m] : ForIn m Range Nat := ⟨fun r => forIn (List.range' r.low (r.high - r.low))⟩

inductive Rule where
  | any
  | ports (range : Range) (except : Std.HashSet Nat)

structure Firewall where
  name : String
  rules : List Rule
  hits : Std.HashMap String Nat

structure Stack (α : Type) where
  items : List α
  filled : items.length > 0

structure Secret where
  private mk ::
  owner : String
  private key : Nat

def Secret.issue (owner : String) : Secret := ⟨owner, 7⟩

structure Ledger where
  entries : List Int

def trimmed (text : String) : String.Slice := text.trimAscii

def sliceSize (slice : String.Slice) : Nat := slice.utf8ByteSize

def middle (items : Array Nat) : Subarray Nat := items[1...3]

def middleBytes (bytes : ByteArray) : ByteSlice := bytes.toByteSlice 1 3

def evenSquares (items : List Nat) := (items.iter.filter (· % 2 == 0)).map fun n => n * n

def pieces (text : String) := text.split ','

end Net
