/-! Tables of edge values, and the loops that print a function's result for each of them. The loops
take the function as a closure, so that Lean can neither fold a call nor copy the loop. -/

namespace Sweep

/-- Zero to three, and the neighbours of each power of two at which some representation changes. -/
def nats : List Nat :=
  [0, 1, 2, 3, 10, 10 ^ 50] ++
    [8, 30, 31, 32, 62, 63, 64, 128].flatMap fun bits => [2 ^ bits - 1, 2 ^ bits, 2 ^ bits + 1]

def ints : List Int :=
  nats.map Int.ofNat ++ nats.tail.map fun n => -Int.ofNat n

/-- SplitMix64's output for this position in its sequence. -/
def random (position : Nat) : UInt64 :=
  let mix (z : UInt64) (shift factor : UInt64) : UInt64 := (z ^^^ (z >>> shift)) * factor
  mix (mix (mix (position.toUInt64 * 0x9e3779b97f4a7c15) 30 0xbf58476d1ce4e5b9) 27 0x94d049bb133111eb) 31 1

/-- A number at a random distance, itself of random size, from a power of two that matters. -/
def randomNat (seed : Nat) : Nat :=
  let powers := #[0, 15, 16, 30, 31, 32, 62, 63, 64, 128, 192]
  let centre := 2 ^ powers[(random (3 * seed)).toNat % powers.size]!
  let distance := (random (3 * seed + 1) >>> random (3 * seed + 2)).toNat
  if random (3 * seed) >>> 63 == 0 then centre + distance else centre - distance

def randomInt (seed : Nat) : Int :=
  if random (seed + 1000000) % 2 == 0 then randomNat seed else -(randomNat seed : Int)

@[noinline, nospecialize]
def unary {α β : Type} [ToString β] (name : String) (values : List α) (f : α → β) : IO Unit :=
  IO.println s!"{name}: {values.map f}"

@[noinline, nospecialize]
def binary {α β γ : Type} [ToString α] [ToString γ] (name : String) (lefts : List α) (rights : List β)
    (f : α → β → γ) : IO Unit :=
  lefts.forM fun a => unary s!"{name} {a}" rights (f a)

/-- Hides a value from the optimiser. -/
@[noinline, nospecialize]
def opaqueId {α : Type} (value : α) : IO α := pure value

/-- The operations that every integer type of fixed width has. -/
@[noinline, nospecialize]
def integer {α : Type} [ToString α] [Add α] [Sub α] [Mul α] [Div α] [Mod α] [Neg α] [AndOp α] [OrOp α]
    [XorOp α] [Complement α] [ShiftLeft α] [ShiftRight α] [DecidableEq α] [LT α] [DecidableLT α] [LE α]
    [DecidableLE α] (name : String) (bits : Nat) (ofNat : Nat → α) (ofBool : Bool → α)
    (conversions : α → List String) : IO Unit := do
  let half := 2 ^ (bits - 1)
  let values := [0, 1, 2, 7, bits - 1, bits, bits + 1, half / 2, half - 1, half, half + 1,
    2 * half - bits, 2 * half - 2, 2 * half - 1, (random bits).toNat].map ofNat
  unary s!"{name} ofNat" nats ofNat
  unary s!"{name} ofBool" [false, true] ofBool
  unary s!"{name} unary" values fun a => [-a, ~~~a]
  unary s!"{name} conversions" values conversions
  binary s!"{name} arithmetic" values values fun a b => [a + b, a - b, a * b, a / b, a % b]
  binary s!"{name} bits" values values fun a b => [a &&& b, a ||| b, a ^^^ b, a <<< b, a >>> b]
  binary s!"{name} order" values values fun a b => [decide (a = b), decide (a < b), decide (a ≤ b)]

/-- A list of values of different types, as text. -/
macro "shown[" values:term,* "]" : term => do
  `([$(← values.getElems.mapM fun value => `(toString $value)),*])

/-- Values on both sides of every range that an integer type or a boxed float has. -/
def floats : List Float :=
  let magnitudes := [0, 0.0000005, 0.0000015, 0.1, 0.5, 0.9999995, 1, 1.5, 2.5, 3.141592653589793, 27,
      127.9, 128, 255.5, 256, 32768, 65536, 16777217, 1e22, 1e39, 1e-39, 1e-46] ++
    [31, 32, 53, 63, 64, 256, 257, -255, -256].map (Float.scaleB 1) ++
    [1, 0x000fffffffffffff, 0x43dfffffffffffff, 0x7fefffffffffffff, 0x7ff0000000000000].map Float.ofBits
  magnitudes ++ magnitudes.map (-·) ++ [.ofBits 0x7ff8000000000000]

end Sweep
