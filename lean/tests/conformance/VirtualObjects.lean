/-! Values that the optimiser keeps out of the heap, in the situations where that could go wrong. -/

/-- The identity, which neither Lean's optimiser nor ours sees through. -/
@[noinline, never_extract] def hide (a : α) : α := (Thunk.pure a).get

structure Narrow where
  name : String
  small : UInt8
  deriving Repr

structure Wide where
  name : String
  large : UInt32
  deriving Repr

/-- One result holds values of several types, some with the same tag and size. -/
abbrev Varying : Nat → Type
  | 0 => Nat × Nat
  | 1 => Array Nat
  | 2 => Narrow
  | 3 => Wide
  | 4 => Float
  | _ => Nat × Nat × Nat

@[noinline] def varying : (kind : Nat) → Nat → Varying kind
  | 0, n => (n, n + 1)
  | 1, n => #[n, n]
  | 2, n => ⟨toString n, n.toUInt8⟩
  | 3, n => hide ⟨toString n, 0x01020304 + n.toUInt32⟩
  | 4, n => n.toFloat * 1e300
  | _ + 5, n => hide (n, n, n)

@[noinline] def showVarying (kind n : Nat) : String :=
  match kind, varying kind n with
  | 0, (a, b) => s!"{a} {b}"
  | 1, values => toString (α := Array Nat) values
  | 2, value => s!"{value.name} {value.small}"
  | 3, value => s!"{value.name} {value.large}"
  | 4, value => toString value.log10
  | _ + 5, (a, b, c) => s!"{a} {b} {c}"

/-- A result that is new, constant, shared with the caller, or from a closure. -/
@[noinline] def pick (old : Except String (Nat × String)) (other : Nat → Except String (Nat × String)) :
    Nat → Except String (Nat × String)
  | 0 => .ok (0, "constant")
  | 1 => old
  | 2 => other 2
  | 3 => .error "three"
  | n => .ok (n + 2 ^ 80, toString n)

/-- The same new object is passed twice, and kept. -/
@[noinline] def both (owned : Nat × Array Nat) (lent : @& (Nat × Array Nat)) : Array Nat × Nat :=
  (owned.2.push lent.1, lent.2.size)

@[noinline] def twice (n : Nat) : Nat :=
  let pair := (n, Array.range n)
  let (values, size) := both pair pair
  values.size + size + pair.2.size

/-- An array inside loop state is still updated in place. -/
@[noinline] def inPlace (n : Nat) : Option Nat × Array Nat × Float × UInt64 := Id.run do
  let mut (best, values, sum, bits) : Option Nat × Array Nat × Float × UInt64 := (none, Array.range n, 0, 1)
  for i in [:n] do
    values := (dbgTraceIfShared "values" values).modify i (· * 2)
    if i % 3 == 1 then best := some i
    sum := sum * 1e100 + 1
    bits := bits * 0x9E3779B97F4A7C15
  return (best, values, sum, bits)

/-- A cell of the list is reused for a result, on one path only. -/
@[noinline] def firstLong : List String → Option (String × List String)
  | [] => none
  | word :: rest => if word.length > 1 then some (word, rest) else firstLong rest

/-- Paths meet with different constructors, and one of them is stored. -/
@[noinline] def meet (n : Nat) (log : Array (Option (Nat × Nat))) : Nat × Array (Option (Nat × Nat)) :=
  let found := if n % 3 == 0 then none else if n % 3 == 1 then some (n, 2 ^ 70 + n) else some (1, 2)
  let log := if n > 3 then log.push found else log
  match found with
  | none => (0, log)
  | some (a, b) => (a + b, log)

inductive Path where
  | stop (rest : List Nat)
  | left (next : Path) (weight : UInt64)
  | right (label : String) (next : Path)
  | fork (first second : Path)
  deriving Repr

/-- Recursion under constructors, in different fields, beside a tail call and an ordinary one. -/
@[noinline] def Path.of : List Nat → Path
  | 0 :: rest => of rest
  | 1 :: rest => .left (of rest) rest.length.toUInt64
  | 2 :: rest => .right (toString rest) (of rest)
  | 3 :: rest => .fork (of rest) (of rest)
  | rest => .stop rest

mutual
/-- Lean lends `n - 1` to the other function, and releases it after the call. -/
def isEven : Nat → Bool
  | 0 => true
  | n + 1 => isOdd n
def isOdd : Nat → Bool
  | 0 => false
  | n + 1 => isEven n
end

/-- A state of more variables than are passed in parts. Its words start small, and the loop has three ways out. -/
@[noinline] def crowded (count limit : Nat) : Except String (List String) := do
  let mut (a, b, c, d) : UInt64 × UInt64 × UInt64 × UInt64 := (0, 1, 2, 0x8000000000000004)
  let mut (e, f, size, level) : UInt64 × UInt32 × USize × Float := (3, 4, 0, 0)
  let mut (text, items, last, total) : String × Array UInt64 × Option UInt64 × Nat := ("", #[0], none, 0)
  for i in [:count] do
    (a, b, c, d, e) := (e * 0x9E3779B97F4A7C14 + i.toUInt64, a, b ^^^ d, c, last.getD d)
    (f, size, level) := (f * 4 + a.toUInt32, size + 1, level / 2 + b.toFloat)
    if i == limit then throw s!"{text} {a} {items}"
    if i == 2 * limit - 9 then return [text, toString c]
    if i % 3 == 0 then (text, items, last) := (text.push 'x', items.push a, some b)
    total := total + d.toNat
  return [s!"{a} {b} {c} {d} {e} {f} {size} {level.toBits}", s!"{text} {items} {last} {total}"]

inductive Unary where
  | zero
  | next (before : Unary)
  deriving Repr

/-- Here the layouts that repeat are of one type. -/
@[noinline] def Unary.grow (number : Unary) : Nat → Unary
  | 0 => number
  | n + 1 => match number with
    | .next (.next rest) => grow (if n % 3 == 0 then rest else .next (.next number)) n
    | _ => grow (.next number) n

def main (args : List String) : IO Unit := do
  let start := args.length
  let old := hide (.ok (2 ^ 90 + start, toString start))
  for n in [start:7] do
    IO.println (showVarying n (n + 1))
    match pick old (hide fun n => .ok (n, toString n)) n with
    | .ok (number, text) => IO.println s!"{number} {text}"
    | .error text => IO.println text
    let (best, values, sum, bits) := inPlace n
    IO.println s!"{twice n} {best} {values} {sum.toBits} {bits} {meet n #[]}"
    let words := (List.range n).map fun i => toString (i * 4)
    for list in [words, words.reverse] do
      if let some (word, rest) := firstLong list then IO.println s!"{word} {rest}"
  IO.println s!"{repr old} {isEven (start + 100001)}"
  for steps in [[], [7], [2, 0, 2, 9, 1], [1, 2, 3, 0, 2, 1]] do IO.println (repr (Path.of steps))
  for (count, limit) in hide [(0, 99), (1, 99), (40, 99), (40, 7), (40, 12)] do
    IO.println s!"{repr (crowded count limit)} {repr (Unary.zero.grow count)}"
  -- Quotients that the leading bits decide, and ones that they do not.
  let long := 3 ^ (start + 2000)
  for extra in [0, 1, long - 1, long / 2] do
    for factor in [0, 1, 9, 2 ^ 64, 5 ^ 90] do
      let n := long * factor + extra
      IO.println s!"{n / long} {(n : Int) / long} {(n : Int).tdiv long} {-(n : Int) / long}"
