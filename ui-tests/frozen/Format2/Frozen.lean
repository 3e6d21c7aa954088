import Std.Data.HashMap
import Std.Data.HashSet

/-! The source of `Frozen.bir` and `Frozen.samples`. It has each kind of type, and each role of a function. -/

class Weight (α : Type) where
  weight : α → Nat

inductive Method where
  | get | put
  deriving DecidableEq, Hashable

instance : Weight Method := ⟨fun | .get => 1 | .put => 10⟩
instance {α : Type} [Weight α] : Weight (Option α) := ⟨(·.elim 100 Weight.weight)⟩

def total {α : Type} [Weight α] (items : List α) : Nat := (items.map Weight.weight).sum

abbrev Port := BitVec 16

structure Packet where
  port : Port
  vlan : BitVec 12 := 7
  priority : Fin 8 := 3

def Packet.next (packet : Packet) : Packet := ⟨packet.port + 1, packet.vlan + 1, packet.priority + 1⟩

structure Even where
  value : Nat
  even : value % 2 = 0
  deriving Repr, DecidableEq, Hashable, Ord

instance : ToString Even := ⟨(s!"even {·.value}")⟩

def Even.half (n : Even) : Nat := n.value / 2

def histogram {κ : Type} [BEq κ] [Hashable κ] (keys : List κ) : Std.HashMap κ Nat :=
  keys.foldl (fun counts key => counts.insert key (counts.getD key 0 + 1)) {}

def distinct (methods : List Method) : Std.HashSet Method := .ofList methods

structure Scanner (text : String) where
  position : text.Pos

def Scanner.atStart (text : String) : Scanner text := ⟨text.startPos⟩

def Scanner.step {text : String} (scanner : Scanner text) : Option (Char × Scanner text) :=
  if h : scanner.position = text.endPos then none else some (scanner.position.get h, ⟨scanner.position.next h⟩)

structure Row (size : Nat) where
  cells : Array Nat
  full : cells.size = size

def Row.zero (size : Nat) : Row size := ⟨.replicate size 0, by simp⟩

def second (row : Row 2) : Nat := row.cells[1]'(by simp [row.full]) + 5

def rest (text : String) : String.Slice := text.drop 1

def walk (items : List Nat) : Std.Iter (α := Std.Iterators.Types.ListIterator Nat) Nat := items.iter

private opaque Counter.pointed : NonemptyType
def Counter : Type := Counter.pointed.type
instance : Nonempty Counter := Counter.pointed.property

@[extern "counter_new"] opaque Counter.start (first : UInt64) : BaseIO Counter
@[extern "counter_read"] opaque Counter.read (counter : @& Counter) : BaseIO UInt64

@[extern "frozen_slot"] private def slot : BaseIO Nat := pure 0

def chosen : BaseIO String := do
  let ⟨n, h⟩ ← MonadAttach.attach slot
  return #["only"][n]'(by obtain ⟨_, _, h⟩ := h; cases h; decide)

def shift (word : USize) : USize := word <<< 31 <<< 1
