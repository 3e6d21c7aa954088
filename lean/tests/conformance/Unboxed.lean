import Language.Basic

/-!
Arrays of machine numbers that the pass `unbox` keeps unboxed, and arrays that only look as if it could.
Lean shares one loop between equal closures, and then one array can keep the others boxed. So their constants differ.
-/

/-- An array may be boxed to leave only in a function that no loop calls, and this hides the loop. -/
@[noinline] def onSizes [ToString α] (label : String) (run : Nat → α) : IO Unit :=
  (hide [0, 1, 2, 3, 9]).forM fun n => report label (hide run n)

/-- Each primitive, in and out of bounds, on an array that is shared at one turn and on one that is not. -/
@[inline] def exercise (make : Nat → α) (bits : α → UInt64) (n : Nat) : UInt64 := Id.run do
  have : Inhabited α := ⟨make (n + 1)⟩
  let mut a := Array.replicate n (make n)
  let mut earlier := a
  let mut sum : UInt64 := 0
  for i in [:2 * n + 2] do
    if i % 4 == 2 then earlier := a
    a := match i % 7 with
      | 0 => a.pop
      | 1 => a.push (make i)
      | 2 => a.swapIfInBounds 0 (i / 2)
      | 3 => a.set! (i / 2 + 2) (make (i + 1))
      | 4 => if h : 1 < a.size then a.swap 0 1 else a
      | 5 => a.modify 1 fun old => make (bits old % 11).toNat
      | _ => a.setIfInBounds 0 earlier[i]!
    let index : Nat := if i == 5 then 2 ^ 64 else 0
    sum := sum * (31 : UInt64) + bits a[index]! + bits (a.getD i (make 1))
  return (a.foldl (· * 31 + bits ·) sum) ^^^ earlier.foldr (bits · + · * 33) 0

def floats (n : Nat) : Float :=
  match n % 5 with
  | 0 => .ofBits (0x7FF0000000000004 + .ofNat n)
  | 1 => -0.0
  | 2 => 1 / 0
  | 3 => .ofBits (.ofNat (8 * n))
  | _ => n.toFloat / 3

inductive Colour | red | green | blue deriving Inhabited

@[noinline] def sieve (n : Nat) : Array Bool := Id.run do
  let mut prime := Array.replicate (3 * n) (n != 1)
  for i in [2:3 * n] do
    for j in [2:n] do prime := prime.setIfInBounds (i * j) false
  return prime

/-- Each starts from a literal, which must be the same at the next call. -/
@[noinline] def literals (n : Nat) : UInt64 := Id.run do
  let mut (short, long, grown) := ((#[1, 0xFFFFFFFFFFFFFFFC, 8] : Array UInt64), Array.replicate 100 (7 : UInt32), (#[] : Array Float))
  for i in [:n] do
    short := short.set! (i % 3) (short[(i + 1) % 3]! * 5)
    long := long.modify (i * 20) (· * 0x9E3779B8)
    grown := grown.push (floats i)
  return short[n % 3]! + long.foldl (· * 11 + ·.toUInt64) 0 + grown.foldl (· * 11 + ·.toBits) 0

/-- A literal is also the next state of a loop, and its result. -/
@[noinline] def restart (items : Array UInt16) : Nat → Array UInt16
  | 0 => if items.size == 2 then #[9] else items
  | n + 1 => if n % 4 == 2 then restart #[65535, 2] n else restart (items.push (.ofNat n)) n

@[inline] def table (make : Nat → α) (n : Nat) : Array α :=
  n.fold (init := .replicate n (make n)) fun i _ items => items.setIfInBounds (i * i % n) (make i)

/-- `map` reuses the array for items of another type: wider, narrower, of the same width, literal, and no number. -/
@[noinline] def mapped (n : Nat) : List String :=
  [toString (((table (UInt8.ofNat · * 77) n).map (UInt8.toUInt64 · * 2 ^ 60)).foldl (· * 13 + ·) (0 : UInt64)),
    toString (((table (UInt64.ofNat · * 0x9E3779B97F4A7C14) n).map (·.toUInt8)).foldl (· * 15 + ·) 0),
    toString (((table floats n).map (·.toBits)).foldl (· * 17 + ·) 0),
    toString (((table (UInt8.ofNat · + 1) n).map fun a => if a > 2 then 256 else 255).foldl (· * 19 + ·) 0),
    toString (((table (UInt16.ofNat · + 1) n).map fun a => if a > 2 then 65535 else 7).foldl (· * 21 + ·) 0),
    toString (((table (UInt64.ofNat · + 1) n).map fun a => if a > 2 then 2 ^ 30 else 4).foldl (· * 23 + ·) 0),
    toString (((table (UInt32.ofNat · + 1) n).map fun a => if a > 2 then (5 : Int) else 0).foldl (· * 25 - ·) 0),
    toString ((table (Float32.ofNat · + 1) n).map fun a => if a > 2 then none else some a),
    toString ((table (UInt32.ofNat · * 4) n).map fun _ => (none : Option String)),
    toString (((table (UInt32.ofNat · * 0x9E3779B8) n).map (· + 4)).foldl (· * 27 + ·) 0)]

structure Tables where
  (first second : Array UInt64)
  count : Nat

/-- The array leaves twice into a structure, and is updated after that. -/
@[noinline] def leaving (n : Nat) : Tables × UInt64 :=
  let items := table (UInt64.ofNat · * 0x200000008) n
  (hide ⟨items, items, n⟩, (items.setIfInBounds 0 4).foldl (· * 5 + ·) 0)

@[noinline] def packed (n : Nat) : ByteArray × FloatArray × Array (Array Int16) :=
  (⟨table (UInt8.ofNat · * 99) n⟩, ⟨table (floats <| · + 1) n⟩, #[table (Int16.ofNat · * -9999) n])

/-- Items leave one by one: into an `Option`, a list and an array that is boxed. -/
@[noinline] def items (n : Nat) : Option UInt64 × List UInt64 × Array UInt64 :=
  let all := table (UInt64.ofNat · * 0x300000008) n
  (all[1]?, (List.range n).filterMap (all[·]?), (hide #[]).push (all.getD 0 16))

abbrev Item : Bool → Type
  | true => UInt8
  | false => Float

/-- One variable holds arrays of two types. -/
@[noinline] def either : (isByte : Bool) → Nat → Array (Item isByte) → Array (Item isByte)
  | _, 0, all => all
  | true, n + 1, all => either true n (all.push (UInt8.ofNat n))
  | false, n + 1, all => either false n (all.push (floats n))

@[noinline] def strike (cells : Array α) (item : α) (i : Nat) : Nat → Array α
  | 0 => cells
  | fuel + 1 => strike (cells.setIfInBounds i item) item (i + 2) fuel

@[noinline] def raise (cells : Array UInt32) (i : Nat) : Nat → Array UInt32
  | 0 => cells
  | fuel + 1 => raise (cells.modify i fun it => if it > 9 then 0 else it + 0x80000004) (i + 1) fuel

/-- Each helper gets an array that is unboxed, and one that is not. The results pass through `ByteArray` and `FloatArray`. -/
def sharedHelpers (n : Nat) : List UInt64 :=
  let bytes : ByteArray := ⟨(Array.replicate n 7).setIfInBounds 0 200⟩
  let floats : FloatArray := ⟨(Array.replicate (n + 1) 1.5).setIfInBounds 1 (-1e80)⟩
  [(raise (.replicate n 3) 1 n).foldl (· * 11 + ·.toUInt64) 0, (raise (hide (.replicate n 10)) 0 2).foldl (· * 11 + ·.toUInt64) 0,
    (strike (.replicate n 1) (2 : UInt8) 0 n).foldl (· * 13 + ·.toUInt64) 0, (strike (.replicate n "a") "bc" 1 n).foldl (· * 13 + hash ·) 0,
    hash (ByteArray.mk ((hide bytes).data.modify 1 (· + 99))), ((hide floats).data.modify 1 (· * 2)).foldl (· * 17 + ·.toBits) 0]

@[noinline] def halves (n : Nat) : UInt64 × UInt64 := hide (.ofNat (n * 2 ^ 62 + 4), .ofNat n)

/-- The items come boxed, and are seen to be numbers only because they are unboxed too. -/
@[noinline] def given (n : Nat) : UInt64 := Id.run do
  let mut words : Array UInt64 := .replicate (n + 1) (.ofNat n)
  for i in [:n] do
    let (a, b) := halves i
    words := words.set! (i / 2) (if a * 3 < b * 5 then a else b) |>.push a
  return words.foldl (fun sum it => sum * 23 + it) 0

def main : IO Unit := do
  onSizes "given" given
  onSizes "shared" sharedHelpers
  onSizes "UInt8" (exercise (UInt8.ofNat · * 77) (·.toUInt64))
  onSizes "Int16" (exercise (Int16.ofNat · * -9999) (·.toInt64.toUInt64))
  onSizes "UInt32" (exercise (UInt32.ofNat · * 0x9E3779B8) (·.toUInt64))
  onSizes "UInt64" (exercise (UInt64.ofNat · * 0x100000008) id)
  onSizes "Float32" (exercise (floats · |>.toFloat32) (·.toBits.toUInt64))
  onSizes "Float" (exercise floats (·.toBits))
  onSizes "Char" (exercise (Char.ofNat <| · * 9999) (·.val.toUInt64))
  onSizes "Colour" (exercise (fun n => if n % 2 == 0 then Colour.blue else .green) (.ofNat ·.ctorIdx))
  onSizes "sieve" sieve
  onSizes "literals" fun n => (literals n, (restart #[] n).foldl (· * 7 + ·) 1)
  onSizes "mapped" mapped
  onSizes "leaving" fun n => let (tables, sum) := leaving n; (tables.first.push 1, tables.second, sum)
  onSizes "packed" fun n => let (bytes, floats, rows) := packed n; (bytes.toList, floats.toList, rows)
  onSizes "items" items
  onSizes "either" fun n => ((either true n #[]).foldl (· * 9 + ·) 0, (either false n #[]).foldl (· * 9 + ·.toBits) (0 : UInt64))
