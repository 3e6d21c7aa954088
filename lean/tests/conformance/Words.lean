import Language.Basic

/-! Loops that run on machine words, at the places where they must stop doing so. -/

/-- Just below each size at which a `Nat` needs an object, or a word wraps, on some target. -/
def borders : List Nat := [0, 30, 31, 32, 62, 63, 64, 70].map (2 ^ · - 3)

/-- The variable that holds the number of a `some` is taken for an object where there is `none`. -/
def varint : List UInt8 → Option Nat
  | [] => none
  | byte :: rest =>
    if byte < 128 then some byte.toNat
    else (varint rest).bind fun high => if high = 0 then some 0 else some (byte.toNat - 128 + 128 * high)

/-- Runs `step` on every pair of a few numbers around two borders, in a loop of its own. -/
@[specialize] def around (step : Nat → Nat → Nat) (first second : Nat) : Nat := Id.run do
  let mut sum := 0
  for a in [first:first + 6] do
    let mut b := second
    while b < second + 6 do
      sum := (sum * 31 + step a b % 1000003) % 1000000007
      b := b + 1
  return sum

@[noinline] def operations (x y : Nat) : List Nat := [
  around (· + ·) x y, around (· - ·) x y, around (· * ·) x y, around (· / ·) x y, around (· % ·) x y,
  around (· &&& ·) x y, around (· ||| ·) x y, around (· ^^^ ·) x y, around (· >>> ·) x y,
  around (fun a b => a <<< (b % 70)) x y, around (fun a b => (a % 5) <<< (b % 70)) x y,
  around (fun a b => (a % 5 * 2 ^ 29) * b) x y, around (fun a b => (a % 3) <<< (b % 6 + 60) + (a % 3) <<< (b % 6 + 28)) x y,
  around (fun a b => (a % 5) ^ (b % 70)) x y, around (fun a b => a.log2 + b.pred) x y,
  around (fun a b => if a < b then 1 else if a ≤ b then 2 else if a = b + 1 then 3 else 4) x y,
  around (fun a b => a.toUInt8.toNat + b.toUInt16.toNat) x y,
  around (fun a b => (a.toUInt32 - b.toUInt32).toNat) x y,
  around (fun a b => (a.toUInt64 - b.toUInt64).toNat) x y]

/-- The same for `Int`. The results are kept whole, so that a wrong sign or form shows. -/
@[specialize] def aroundInt (step : Int → Int → Int) (first second : Int) : UInt64 := Id.run do
  let mut (results, a) := (#[], first)
  while a < first + 7 do
    for offset in [:7] do
      results := results.push (step a (second + offset))
    a := a + 1
  return hash (toString results)

@[noinline] def intOperations (x y : Int) : List UInt64 := [
  aroundInt (· + ·) x y, aroundInt (· - ·) x y, aroundInt (· * ·) x y, aroundInt (· / ·) x y,
  aroundInt (· % ·) x y, aroundInt .tdiv x y, aroundInt .tmod x y, aroundInt (fun a b => -a + b * -1 - -5) x y,
  aroundInt (fun a b => a.natAbs + b.toNat) x y, aroundInt (fun a b => Int.ofNat (a.natAbs + b.natAbs)) x y,
  aroundInt (fun a b => if (Int.decNonneg a).decide then b else 1) x y,
  aroundInt (fun a b => if a < b then -1 else if a ≤ b then 2 else if a = b + 1 then a else max b (-2)) x y]

/-- It is no loop, but a loop calls it. An index may be big or out of range, and the array shared. -/
@[noinline] def stir (state : Array Nat) (a b : Nat) : Array Nat :=
  let state := state.set! a (state[a]! + state[b]!)
  let state := state.set! b (state[b]! * 2 ^^^ state[a]!)
  let state := state.set! (a + 1) (state[a + 1]! + state[b]! / 3)
  state.set! a (state[a]! % (state[b]! + 1))

@[noinline] def stirs (seed : Nat) : Array (Array Nat) := Id.run do
  let mut (state, kept) := (#[1, seed, 3, 4], #[])
  for turn in [:7] do
    state := stir state (turn % 3) (if turn == 5 then seed else (turn + 1) % 4)
    if turn % 3 == 0 then kept := kept.push state
  return kept

/-- The sum grows big and shrinks again, after the array has been updated in the same turn. -/
@[noinline] def swings (items : Array Nat) (step : Nat) : Array Nat × Nat := Id.run do
  let mut (items, sum) := (items, 0)
  for i in [:3 * items.size] do
    let old := items[i % items.size]!
    items := items.set! (i % items.size) sum
    sum := if i % 4 < 2 then sum + step + old else sum / (step + 1)
    if i % 5 == 0 then items := items.push (sum - old)
  return (items, sum)

/-- Each update finds the arrays shared in some turns, and its index out of range in others. -/
@[noinline] def snapshots (size : Nat) : List (Array UInt32 × List UInt8 × Array String) := Id.run do
  let mut words : Array UInt32 := .replicate size 7
  let mut bytes : ByteArray := ⟨.replicate size 9⟩
  let mut texts := Array.replicate size "text"
  let mut kept := #[]
  for i in [:2 * size] do
    words := words.set! (i - 2) (words[i - 3]! * 0x9E3779BC + i.toUInt32)
    bytes := (bytes.set! (2 * i) (bytes[i - 1]! + 1)).push i.toUInt8
    texts := texts.setIfInBounds i (texts[i / 2]!.push 'x')
    if i % 3 == 0 then kept := kept.push (words, bytes, texts)
  return kept.toList.map fun (words, bytes, texts) => (words, bytes.toList, texts)

/-- The state is boxed, and on a 32-bit target some of the boxes are objects. -/
@[noinline] def narrow (seeds : Array UInt32) : UInt32 × UInt32 × UInt8 := Id.run do
  let mut (a, b, c) := (seeds[0]!, seeds[1]!, (3 : UInt8))
  for i in [:40] do
    (a, b, c) := (b, a * 0x9E3779BC + c.toUInt32 * 4, c + i.toUInt8)
  return (a, b, c)

@[noinline] def positions (text : String) (start : Nat) : List Nat := Id.run do
  let mut (position, text, found) := (String.Pos.Raw.mk start, text, [])
  for _ in [:8] do
    found := (position.get text).toNat :: position.byteIdx :: found
    unless position.atEnd text do text := position.set text (if start % 2 == 0 then 'é' else 'e')
    position := position.next text
  return found

@[noinline] def ackermann : Nat → Nat → Nat → Nat
  | base, 0, n => n + 1 + base - base
  | base, m + 1, 0 => ackermann base m 1
  | base, m + 1, n + 1 => ackermann base m (ackermann base (m + 1) n)

def squares : Array Nat := (Array.range 9).map (2 ^ · * 2 ^ 58)

/-- A constant and a literal float that every turn reads, and that none has read before the first. -/
@[noinline] def constants (count : Nat) : Nat × Float := Id.run do
  let mut (sum, level) := (0, 0.0)
  for i in [:count] do
    sum := sum / 2 + squares[i % 9]!
    level := level * 0.75 + i.toFloat
  return (sum, level)

/-- Only some iterations add to the count, which may have no room to grow. -/
@[noinline] def tally (count step : Nat) : List Nat → Nat
  | [] => count
  | item :: rest => tally (if item % 3 == 0 then count + step else count) step rest

def main : IO Unit := do
  for x in hide borders do
    for y in hide borders do
      IO.println (operations x y)
    report "tally" (tally x 1 (hide (List.range 20)), tally (x / 2) (x / 4 + 1) (hide (List.range 20)))
    report "stirs" (stirs x)
    report "swings" (swings (hide #[1, x, 2]) x)
    report "ackermann" (ackermann x 2 3)
  let signed := hide ([0, 2 ^ 30, -2 ^ 30, 2 ^ 31, -2 ^ 31, 2 ^ 62, -2 ^ 62, 2 ^ 63].map (· - 3 : Int → Int))
  for x in signed do
    for y in signed do
      IO.println (intOperations x y)
  report "snapshots" (snapshots (hide 4))
  report "narrow" (narrow (hide #[0xFFFFFFFC, 5]))
  for start in hide ([0, 1, 2, 3] ++ borders) do
    report "positions" (positions (hide "añb€c") start)
  report "constants" (constants (hide 0), constants (hide 20))
  report "filled" (ByteArray.toList ⟨.replicate (hide 3) (hide 200)⟩, FloatArray.toList ⟨.replicate (hide 2) (hide (-1e80))⟩ |>.map (·.toBits))
  report "static" (("añ".toUTF8.push (hide 1)).toList, ((⟨#[1, 255]⟩ : ByteArray).set! (hide 0) 9).toList)
  IO.println ([[], [5], [200, 0], [200, 3], [255], .replicate 12 255 ++ [1]].map varint)
