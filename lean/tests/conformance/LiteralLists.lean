import Language.Basic

/-! Loops over literal lists, small vectors that are appended, and tables whose elements are replaced. -/

def rotate (x k : UInt32) : UInt32 := x >>> k ||| x <<< (32 - k)

@[noinline] def stirred (turns : Nat) : UInt32 × UInt32 :=
  turns.repeat (a := (1, 2)) fun state =>
    ([(31, 24), (0, 17), (4000000000, 1)] : List (UInt32 × UInt32)).foldl (init := state) fun (x, y) (r, s) =>
      (x + rotate y r, y ^^^ rotate x s + r)

/-- The loop skips turns, ends early and panics, and its list has negative and wide numbers. -/
@[noinline] def steps (cells : Array Nat) (turns : Nat) : Int := Id.run do
  let mut sum : Int := 0
  for turn in [:turns] do
    for (index, change) in ([(0, -1), (2, 2 ^ 70), (40, 5), (1, -2 ^ 40)] : List (Nat × Int)) do
      if (turn + index) % 3 == 0 then continue
      if turn % 7 == index then break
      sum := sum * 3 + change + cells[index]!
  return sum

/-- The cells of the list are offered for reuse, and its tail is returned. -/
@[noinline] def searched (turns : Nat) : List (List Nat × List String) :=
  (List.range turns).map fun n =>
    ([2, 3, 5, 2 ^ 64].dropWhile (· < n) ++ [1, 4].map (· * n), if n % 12 ∈ [1, 5, 7] then ["a", "bc"].filter (·.length < n) else [])

/-- The count is one of a few literals, by which way each turn has gone. -/
@[noinline] def counted (turns : Nat) : Nat :=
  turns.fold (init := 0) fun n _ sum => sum * 5 + [2, 3, 5, 7].countP (n % · == 0)

def lifted (v : Vector UInt64 6) : Vector UInt64 6 :=
  let even : Vector UInt64 3 := .ofFn fun i => v[2 * i.val]
  let odd : Vector UInt64 3 := .ofFn fun i => v[2 * i.val + 1]
  even.mapFinIdx (fun i x _ => x * 0x9E3779B97F4A7C15 + odd[i]) ++ odd.map fun (x : UInt64) => x * (4 : UInt64) + even[0]

/-- The first array is needed again, and its elements are objects. -/
@[noinline] def extended (a b : String) : Array String × Array String :=
  let first := #[a, b, a].set! 1 (a ++ b)
  ((first.push b).push a, first.swapIfInBounds 0 1)

inductive Cell where
  | empty
  | one (a : Nat)
  | two (a b : Nat)
  | other (a b : Nat)
  | word (a : Nat) (b : UInt64)
  deriving Repr

/-- A new element takes the place of one of any layout, which may be shared, or hold a big number. -/
@[noinline] def replaced (turns : Nat) : Array Cell × Cell := Id.run do
  let mut (cells, kept) := (Array.replicate 5 (Cell.two turns 1), Cell.empty)
  for turn in [:turns] do
    let index := turn * turn % 7
    if turn % 11 == 0 then kept := cells.getD index .empty
    match turn / 3 % 5 with
    | 0 => cells := cells.setIfInBounds index (.two turn (2 ^ (turn % 2 * 70)))
    | 1 => cells := cells.setIfInBounds index (.other turn index)
    | 2 => cells := cells.setIfInBounds index (.word turn turn.toUInt64)
    | 3 => cells := cells.setIfInBounds index (.two index turn)
    | _ => cells := cells.setIfInBounds index (if turn % 2 == 0 then .one turn else .empty)
  return (cells, kept)

def times (a b : Nat) : Nat := if a = 0 then 0 else (a % 2 * b) ^^^ times (a / 2) (2 * b)

def gathered (a : UInt64) : Nat → UInt64
  | 0 => 1
  | n + 1 => if n % 5 == 0 then gathered (a + 3) n ^^^ a else a <<< 7 ||| gathered (a * 5) n

/-- Parts of every length around the 32 bytes that are copied at once, as the room runs out. -/
@[noinline] def repeated (turns : Nat) : UInt64 := Id.run do
  let mut (bytes, old) := ("seed".toUTF8, ByteArray.empty)
  for turn in [:turns] do
    let start := bytes.size - turn * 7 % 45
    bytes := (bytes ++ bytes.extract start (start + turn % 37)).push turn.toUInt8
    if turn % 29 == 0 then old := bytes
  return mixHash bytes.hash old.hash

def main : IO Unit := do
  for n in hide [0, 1, 9, 100] do
    report "stirred" (stirred n)
    report "steps" (steps (.range 41) n, steps (.range 2) (n % 5))
    report "searched" (searched (n % 13))
    report "counted" (counted n)
    report "lifted" (n.repeat lifted (.ofFn fun i => .ofNat (i + n))).toArray
    report "extended" (extended (toString n) (hide "b"))
    report "replaced" (repr (replaced n))
    report "sums" (times (3 ^ n) (n + 2 ^ 62), gathered n.toUInt64 (n % 12))
    report "repeated" (repeated (3 * n))
