/-! Externs that use Lean's own memory, that are generic, and that keep Rust values. -/

@[extern "address"] opaque address (bytes : @& ByteArray) : BaseIO USize

@[extern "invert"] opaque invert (bytes : ByteArray) : BaseIO ByteArray

@[extern "scale"] opaque scale (floats : FloatArray) (by_ : Float) : Except String (FloatArray × Nat)

@[extern "count_words"] opaque countWords (text : @& String) : IO UInt64

/-- Whether inverting the bytes moved them, and the result. -/
def invertFresh (size : Nat) : BaseIO (Bool × ByteArray) := do
  let bytes := ByteArray.mk (.replicate size 1)
  let before ← address bytes
  let bytes ← invert bytes
  return (before != (← address bytes), bytes)

def invertShared (bytes : ByteArray) : BaseIO (ByteArray × ByteArray) := return (← invert bytes, bytes)

@[extern "rotate"] opaque rotate {α : Type} (items : Array α) : BaseIO (Array α)

@[extern "pick"] def pick {α β : Type} (key : α → β) (item : α) : β × α := (key item, item)

def rotateBoth (words : Array String) (numbers : Array UInt64) : BaseIO (Array String × Array UInt64) :=
  return (← rotate words, ← rotate numbers)

def pickLength (word : String) : Nat × String := pick String.length word

private opaque Summer.pointed : NonemptyType

/-- A running sum. -/
def Summer : Type := Summer.pointed.type

instance : Nonempty Summer := Summer.pointed.property

@[extern "summer_new"] opaque Summer.start (first : UInt64) : IO Summer

@[extern "summer_add"] opaque Summer.add (summer : Summer) (n : UInt64) : Summer

@[extern "summer_total"] opaque Summer.total (summer : @& Summer) : UInt64

def sumTwice (numbers : List UInt64) : IO (UInt64 × UInt64) := do
  let start ← Summer.start 100
  let all := numbers.foldl Summer.add start
  return (start.total, all.total)

def totalElsewhere (summer : Summer) : UInt64 := (Task.spawn (prio := .dedicated) fun _ => (summer.add 1).total).get
