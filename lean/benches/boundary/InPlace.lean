/-! Externs on a large buffer, and a handle that holds a large index. -/

@[extern "peek"] private opaque peek (bytes : @& ByteArray) (at_ : USize) : BaseIO UInt8

@[extern "poke"] private opaque poke (bytes : ByteArray) (at_ : USize) : BaseIO ByteArray

/-- The sum of the first `count` bytes. -/
def peekAll (bytes : ByteArray) (count : USize) : BaseIO UInt8 := do
  let mut (sum, at_) := (0, 0)
  while at_ < count do
    sum := sum + (← peek bytes at_)
    at_ := at_ + 1
  return sum

/-- Adds one to each of the first `count` bytes, and gives the last of those. -/
def pokeAll (bytes : ByteArray) (count : USize) : BaseIO UInt8 := do
  let mut (bytes, at_) := (bytes, 0)
  while at_ < count do
    bytes ← poke bytes at_
    at_ := at_ + 1
  return bytes[count.toNat - 1]!

structure Scanner (text : String) where
  position : text.Pos

def Scanner.atStart (text : String) : Scanner text := ⟨text.startPos⟩

def Scanner.step {text : String} (scanner : Scanner text) : Option (Char × Scanner text) :=
  if h : scanner.position = text.endPos then none else some (scanner.position.get h, ⟨scanner.position.next h⟩)

/-- Adds the next `steps` characters to `sum`. -/
def Scanner.walk {text : String} (scanner : Scanner text) (steps : Nat) (sum : UInt32) : UInt32 :=
  match steps, scanner.step with
  | steps + 1, some (letter, rest) => rest.walk steps (sum + letter.val)
  | _, _ => sum
