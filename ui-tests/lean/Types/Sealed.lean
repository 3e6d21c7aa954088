/-! Invariants that are not in the type, for the option `constructors`. -/

/-- Its items are sorted and distinct. -/
inductive Set (α : Type) where
  | mk (items : List α)

def Set.make {α : Type} [Ord α] (items : List α) : Set α :=
  ⟨(items.mergeSort fun a b => (compare a b).isLE).eraseRepsBy fun a b => (compare a b).isEq⟩

structure Percent where
  value : UInt8

def Percent.ofByte (value : UInt8) : Option Percent := if value ≤ 100 then some ⟨value⟩ else none

structure Span where
  low : UInt32
  high : UInt32

def Span.between (low high : UInt32) : Except String Span :=
  if low ≤ high then .ok ⟨low, high⟩ else .error s!"{low} is above {high}"

def Span.ofWidth (width : UInt32) : Span := ⟨0, width⟩

inductive Value where
  | name (text : String)
  | share (part : Percent)
  | names (all : Set String)
  | both (first second : Value)

def Value.isAdmins : Value → Bool
  | .names ⟨items⟩ => items == ["a", "b"]
  | _ => false

abbrev Names := Set String

def Names.count (names : Names) : Nat := names.1.length

inductive Wide where
  | key (id : BitVec 128)
  | ping

def Span.reversed (high low : UInt32) : Span := ⟨min low high, high⟩

structure Tagged (α : Type) where
  tags : Set α
