/-!
Numbers that the pass `limbs` holds in machine words: wide bit vectors, great moduli, and plain `Nat`s that look
like those and then turn out greater.
-/

/-- Around each border of a tagged number and of a limb, and far beyond the widest. -/
def edges : List Nat :=
  [0, 1, 2, 77, 3 ^ 40, 2 ^ 63 + 5, 2 ^ 64 - 4, 7 ^ 90, 5 ^ 700] ++
    [31, 32, 62, 63, 64, 128, 256, 512].flatMap fun bits => [2 ^ bits - 1, 2 ^ bits]

def digest (numbers : List Nat) : Nat := numbers.foldl (fun sum n => (sum * 1000003 + n) % (2 ^ 127 - 1)) 0

def onPairs (name : String) (operation : Nat → Nat → List Nat) : IO Unit :=
  IO.println s!"{name} {edges.map fun a => digest (edges.flatMap (operation a))}"

@[inline] def bitVectors (width : Nat) (a b : Nat) : List Nat :=
  let (x, y, by_) := (BitVec.ofNat width a, BitVec.ofNat width b, b % 600)
  [x + y, x - y, x * y, x / y, x % y, -x, ~~~x, x &&& y, x ||| y, x ^^^ y, x <<< by_, x >>> by_, x <<< 7,
    x.rotateLeft by_, x.rotateRight 5, x.sshiftRight by_, x.sdiv y, if x * y < x + y then x else y,
    (x ++ y).extractLsb' 3 width, .ofNat width (UInt64.ofNat (x * y).toNat).toNat].map (·.toNat)

@[inline] def residues (modulus : Nat) [NeZero modulus] (a b : Nat) : List Nat :=
  let (x, y) := (Fin.ofNat modulus a, Fin.ofNat modulus b)
  [x + y, x - y, x * y, x / y, x * x * y + 3, if x * y == y then 1 else x].map (·.val)

/-- Its operands are taken to have 64 bits, and nothing makes them. -/
@[noinline] def unreduced (a b : Nat) : List Nat :=
  let mixed := a ^^^ (b >>> 3)
  [(a * b + mixed) % 2 ^ 64, mixed, (a <<< (b % 900)) % 2 ^ 64, (a - b) / (mixed % 2 ^ 64), a &&& (2 ^ 70 - 1)]

/-- The state starts as it is given, and goes in and out of limbs. -/
@[noinline] def wander (turns state key : Nat) : Nat :=
  match turns with
  | 0 => state
  | turns + 1 =>
    let next := if turns % 3 == 0 then key else (state * key + turns) % 2 ^ 64
    wander turns (next ^^^ (state >>> 1)) key

@[noinline] def product (a : @& Nat) (b : Nat) : Nat := a * b % (2 ^ 64 - 59)

@[noinline] def both (a b : Nat) : Nat × Nat := (product a a, product (product a b) b)

def power (base exponent : Nat) : Nat :=
  if exponent = 0 then 1 else
    let half := power (product base base) (exponent / 2)
    if exponent % 2 = 0 then half else product half base

/-- One number is stored twice, captured, and used after that. -/
@[noinline] def shared (a b : Nat) : List Nat :=
  let x := (a * b + 1) % 2 ^ 128
  let pair := (#[x, x], Thunk.mk fun _ => x + a)
  [pair.1[b % 3]?.getD x, pair.2.get, x * x % 2 ^ 128]

abbrev Either : Bool → Type
  | true => Nat
  | false => Int × String

/-- The state is a number on one path, and an object on the other. -/
@[noinline] def mixedState (isNumber : Bool) : Nat → Either isNumber → Either isNumber
  | 0, state => state
  | turns + 1, state => mixedState isNumber turns <| match isNumber, state with
    | true, n => (n * 6364136223846793005 + 1) % 2 ^ 64
    | false, other => other

/-- A loop that leaves early with some of its state, which is optional. -/
@[noinline] def search (a b : Nat) : Option Nat := Id.run do
  let mut x : BitVec 64 := .ofNat 64 a
  let mut best : Option (BitVec 64) := none
  for i in [:20] do
    x := x * 0xD1342543DE82EF95#64 + .ofNat 64 (b + i)
    if x.toNat % 11 == 0 then return best.map (·.toNat)
    if best.all (· < x) then best := some x
  return some x.toNat

@[noinline] def grow (items : Array Nat) (n : Nat) : Array Nat := (dbgTraceIfShared "a copy" items).push n

/-- The array shares a variable with a wide number, and must still be updated in place. -/
@[noinline] def feed : Nat → Array Nat ⊕ Nat → Array Nat ⊕ Nat
  | 0, state => state
  | n + 1, .inl items =>
    feed n (if items.size > 50 then .inr items.size else .inl (grow items n))
  | n + 1, .inr hash => feed n (.inr ((hash * 1099511628211 + n) % 2 ^ 64))

@[noinline] def feedOnce (n : Nat) : Array Nat ⊕ Nat → Array Nat ⊕ Nat
  | .inl items => .inl (grow items n)
  | .inr hash => .inr ((hash * 1099511628211 + n) % 2 ^ 64)

mutual
def ping : Nat → Nat → Nat
  | 0, x => x
  | n + 1, x => pong n (x * x % (2 ^ 89 - 1))
def pong : Nat → Nat → Nat
  | 0, x => x + 1
  | n + 1, x => ping n ((x + 2 ^ 80) % (2 ^ 89 - 1))
end

/-- The result of each call stays in limbs, unless it is the start, which may be of any size. -/
@[noinline] def horner (start key : Nat) : Nat → Nat
  | 0 => start
  | n + 1 => (horner (start + n) key n * key + horner key (start % 2 ^ 128) (n / 2)) % (2 ^ 127 - 1)

/-- Only its callers, and the length of its shift, say how wide its operands are. -/
@[noinline] def folded (wide other : Nat) : Nat → Nat
  | 0 => wide ^^^ other
  | turns + 1 => folded (wide >>> 130 ^^^ other) ((wide ||| other) >>> 3) turns

/-- A formula that is too large for a helper, and is inlined into a loop all the same. -/
def scramble (a b : Nat) : Nat :=
  let round (x y : Nat) : Nat := ((x * 33 + y) % 2 ^ 32 ^^^ x >>> 7) + (y &&& 0xFFFF) / (x % 5) - (x ||| 9) % 1000
  round (round (round a b) (round b 1)) (round (round a 2) (round b a))

@[noinline] def scrambled (key : Nat) : Nat → Nat → Nat
  | 0, state => state
  | turns + 1, state => scrambled key turns (scramble state key)

/-- It has no wide modulus, but every caller passes a wide number. -/
@[noinline] def groups (x : Nat) : Nat → Nat
  | 0 => x
  | fuel + 1 => x % 1000000000 + groups (x / 1000000000) fuel

def main : IO Unit := do
  onPairs "groups" fun a b => [groups (a * b % 2 ^ 256) (b % 11)]
  onPairs "32" (bitVectors 32)
  onPairs "64" (bitVectors 64)
  onPairs "65" (bitVectors 65)
  onPairs "256" (bitVectors 256)
  onPairs "512" (bitVectors 512)
  onPairs "2^61-1" (residues (2 ^ 61 - 1))
  onPairs "2^64-59" (residues 18446744073709551557)
  onPairs "2^255-19" (residues (2 ^ 255 - 19))
  onPairs "3^150" (residues (3 ^ 150))
  onPairs "quotients" fun a b => [a % 2 ^ 128 / 10, a % 2 ^ 256 * (b % 2 ^ 64) / 3 ^ 50, a % 2 ^ 128 / 2 ^ 70, a % 2 ^ 128 % 2 ^ 64]
  onPairs "signs" fun a b => [((a : Int) - b).natAbs, ((a : Int) + b).toNat, (-(a : Int)).natAbs, (hash a).toNat, (a == (a : Int).toNat).toNat]
  onPairs "unreduced" unreduced
  onPairs "calls" fun a b => [wander 7 a b, (both a b).1, (both a b).2, power a (b % 50), ping (b % 5) a]
  onPairs "objects" fun a b => shared a b ++ (search a b).toList ++ [mixedState true 3 a]
  onPairs "recursion" fun a b => [horner a b (b % 5), folded (a * b % 2 ^ 256) (b % 2 ^ 192) 2, folded a b (b % 3), scrambled a 3 b]
  IO.println (mixedState false 3 (-2 ^ 63, "as it was"))
  for turns in [20, 80] do
    let state := turns.fold (fun n _ => feedOnce n) (feed turns (.inl (Array.range (turns % 7))))
    IO.println (state.elim (digest ·.toList) id)
  IO.println (wander 300000 1 (3 ^ 39), ping 300 3)
