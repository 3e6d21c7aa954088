/-!
What the compiler does not allocate: small arrays with constant indices, closures that are only applied, the array of
some bytes, and ranges. And lists that it builds forwards.
-/

@[noinline, never_extract] def hide (a : α) : α := (Thunk.pure a).get

@[noinline] def grow (items : Array Nat) (n : Nat) : Array Nat := (dbgTraceIfShared "a copy" items).push n

def quarter (s : Vector α 4) (mix : α → α → α) (a b : Fin 4) : Vector α 4 := (s.set a (mix s[a] s[b])).set b s[a]

@[specialize] def stir (mix : α → α → α) (turns : Nat) (seed : Fin 4 → α) : List α := Id.run do
  let mut s := Vector.ofFn seed
  let mut earlier := s
  for turn in [:turns] do
    -- One turn keeps the old vector, so that the update must not be in place.
    if turn == 2 then earlier := s
    s := quarter (quarter s mix 0 3) mix 2 1
    for i in List.finRange 4 do s := s.set i (mix s[i] s[i + 1])
    s := (Vector.ofFn fun i : Fin 4 => s[i * 3 + 1]).map fun x => mix x earlier[1]
  return s.toList ++ earlier.toList

/-- Some indices are constants and some are not, and some are out of bounds. -/
@[noinline] def stray (index : Nat) (text : String) : String := Id.run do
  let mut a := #[text, text ++ "b", "c"]
  for i in [:5] do
    a := a.set! i (a[(i + 1) % 3]! ++ a[index % 3]!)
    if a[0]!.length > 30 then break
  return s!"{a[3]!}{a.size}{if index > 1 then a else a.push "d"}"

/-- An element is an array, and is still updated in place. -/
@[noinline] def inner (turns : Nat) : List Nat := Id.run do
  let mut both := #[Array.range (turns % 3), Array.range (turns % 2)]
  for turn in [:turns] do
    for i in [:2] do both := both.modify i (grow · turn)
  return (both.map (·.size)).toList

@[noinline] def square (m : Vector (Vector Int 2) 2) (turns : Nat) : Vector (Vector Int 2) 2 :=
  turns.fold (init := m) fun _ _ a => .ofFn fun i => .ofFn fun j => (List.finRange 2).foldl (fun s k => s + a[i][k] * m[k][j]) 0

@[noinline] def counts (items : List Nat) (start : Nat) : Array Nat × Array UInt64 × Array Float :=
  items.foldl (init := (.replicate 3 start, .replicate 3 (.ofNat start), .replicate 40 0)) fun (a, b, c) n =>
    (a.modify (n % 4) (· + n), (b.modify (n % 4) (· + 4)).map (· * 5), c.modify n (· + 0.5))

@[noinline] def times (turns : Nat) (step : α → α) (a : α) : α := if turns = 0 then a else times (turns - 1) step (step a)
@[noinline] def once (action : Unit → α) : α := action ()
@[noinline] def partly (f : Nat → Nat → String) : Nat → String := f 1
@[noinline] def either (flag : Bool) (f g : Nat → String) : String := if flag then f 0 ++ g 1 else g 2
@[noinline] def swapping : Nat → (Nat → String) → (Nat → String) → String
  | 0, f, _ => f 0
  | n + 1, f, g => swapping n g f

@[noinline] def closures (text : String) (items : Array Nat) (n : Nat) : List String :=
  [times n (· ++ text) "", partly (fun a b => s!"{text}{a}{b}") n, either (n > 2) (fun a => text.push (.ofNat (65 + a))) (fun a => s!"{n + a}"),
    swapping (100000 + n) (fun _ => text) (fun a => s!"{a + n}"), toString (once fun _ => grow items n)]

@[noinline] def views (bytes : ByteArray) (index : Nat) : List Nat :=
  let data := bytes.data
  let longer := data.foldl (fun more byte => more.push (byte + 1)) bytes
  [data.foldl (fun sum byte => sum * 31 + byte.toNat) 0, data.foldr (fun byte sum => sum * 3 + byte.toNat) 0, data.size,
    data[index]!.toNat, (data.any (· > 100)).toNat, (data[index]?.getD 7).toNat, longer.size, (bytes.data.push 1).size]

@[noinline] def repeated (bytes : ByteArray) (start stop : Nat) : ByteArray := bytes ++ bytes.extract start stop

@[noinline] def pairs : List Nat → List (Nat × Nat)
  | a :: rest@(b :: _) => (a, b) :: pairs rest
  | _ => []

@[noinline] def ranges (n : Nat) : IO Unit := do
  for i in List.range n do
    if i == 3 then break
    IO.print i
  IO.println ((List.range n).map (· * 2 ^ 62), (List.range n).filter (· % 2 == 0), (List.range n).length, pairs (List.range n))
  IO.println ((List.range n).zip (List.range 3), (List.finRange n).all (·.val < 4), (List.range n).drop 2, (List.range n).head?, (List.range n).sum)

/-- It may fail, and drop what it has gathered. -/
@[noinline] def checked (limit : Nat) (items : List String) : Except String (List String) :=
  items.mapM fun item => if item.length > limit then throw item else pure (item ++ "?")

@[noinline] def gather : List Nat → List Nat → List Nat
  | [], done => done.reverseAux [0]
  | a :: rest, done => if a % 2 == 0 then gather rest (a :: (a + 1) :: done) else gather rest done

/-- Its second closure grows at each turn, beside one that is only applied. -/
@[noinline] def continued (g k : Nat → Nat) : Nat → Nat
  | 0 => k (g 0)
  | n + 1 => continued g (fun x => k (x + 1)) n

-- The only call makes a constant of `again`, which ends the way back into the loop.
mutual
partial def halve (again : Bool) (n : Nat) : Nat := if n % 2 == 0 then resume again (n / 2) else halve again (n - 1)
partial def resume (again : Bool) (n : Nat) : Nat := if again && n > 0 then halve again (n - 1) else n
end

/-- Its `map` and its fold are unrolled for four elements, which is a wrong guess for some of its callers. -/
@[noinline] def guessed (turns : Nat) (items : Array UInt32) : UInt32 := Id.run do
  let mut a := items
  for turn in [:turns] do
    a := a.map (· * 0x9E3779B8 + a.foldl (· * 3 + ·) (.ofNat turn))
    if turn == 1 then a := a.pop
    if turn == 3 then a := (a.push 1).push 2
  return a.foldl (· * 5 + ·) 0

/-- Each turn writes to a copy of a static array, and reads what it has written and what it has not. -/
@[noinline] def patched (turns big : Nat) : List Nat := Id.run do
  let mut (sum, last) := (0, #[])
  for turn in [:turns] do
    let copy := (#[1, 2 ^ 64, 3, 4].set! 1 (big + turn)).set! 3 sum
    let other := if turn % 2 == 0 then copy.set! 0 turn else if turn == 1 then copy.set! 4 0 else copy.set! (turn % 3) 9
    sum := (other.map (· + copy[0]!)).foldl (· * 3 + ·) (other[0]! + other[2]! + copy[1]!)
    if turn == 2 then last := other
  return sum :: last.toList

structure Row where
  items : Array Nat
  count : Nat

/-- Each row is taken out of the array before it is opened. That must not change a row that is shared. -/
@[noinline] def bumped (rows : Array Row) (n : Nat) : Array Row :=
  (rows.modify (n % 3) fun row => { row with items := grow row.items n }).map fun row => { row with count := row.count + 2 ^ 62 }

abbrev Cell : Bool → Type
  | true => Nat
  | false => Array Nat

/-- An element is a number on one path. On the other it is an array, which must be taken out to be updated in place. -/
@[noinline] def bumpCell (isNumber : Bool) (cells : Array (Cell isNumber)) (n : Nat) : Array (Cell isNumber) :=
  cells.map fun cell => match isNumber, cell with
    | true, count => Nat.add count n
    | false, items => grow items n

inductive Holds : Type → Type 1 where
  | numbers : Holds (Array Nat)
  | other {α : Type} : Holds α

@[inline] def churn (cells : Array Nat) : Array Nat :=
  let cells := cells.set! 0 (cells[1]! + cells[2]!)
  let cells := cells.set! 1 (cells[0]! * cells[2]!)
  cells.set! 2 (cells[0]! + cells[1]!)

@[inline] def churnIfArray {α : Type} : Holds α → α → α
  | .numbers, cells => churn (churn (churn cells))
  | .other, value => value

/-- One path treats the pair as an array, and no call takes that path. -/
@[noinline] def churnPair (holds : Holds (Nat × Nat)) (pair : Nat × Nat) : Nat × Nat := churnIfArray holds pair

/-- The length is guessed through a pair, and is wrong after the second turn of some callers. One state is kept. -/
@[noinline] def shuffled (turns : Nat) (grows : Bool) (state : Array UInt64 × Nat) : List UInt64 := Id.run do
  let mut (a, sum) := state
  let mut old := a
  for turn in [:turns] do
    let moved := ((a.extract 1).push (a[0]! * 8 + 0x100000008)).reverse
    a := (if turn % 2 == 0 then moved.swapIfInBounds 0 2 else moved.swapIfInBounds 1 5).zipWith (· * 3 + ·) old
    if turn == 1 then old := a
    if turn == 2 && grows then a := a.pop
    sum := a.foldl (· + ·.toNat) sum
  return .ofNat sum :: a.toList ++ old.toList

/-- Its elements are objects, which a swap of a shared vector must count. -/
@[noinline] def dealt (turns : Nat) (text : String) : List String := Id.run do
  let mut (hand, first) := (#v[text, text ++ "b", "c"], #v["x", "y", "z"].swap 0 2)
  for turn in [:turns] do
    if turn == 1 then first := hand
    hand := (hand.swap 0 1).swap 1 2 |>.swap 2 2
    hand := hand.set 0 (hand[0] ++ first[1])
  return hand.toList ++ first.toList

/-- The array still holds a row when it is opened, so the new row needs memory of its own. -/
@[noinline] def replaced (rows : Array Row) (n : Nat) : Array Row :=
  n.fold (init := rows) fun i _ rows =>
    match rows[i % 2]? with
    | some row => rows.set! (i / 2) (if i == 1 then row else { row with count := row.count + 2 ^ 62 })
    | none => rows

@[noinline] def braid (s : Array Nat) : Array Nat :=
  let mix (s : Array Nat) (i j : Nat) : Array Nat := s.set! i ((s[i]! * 3 + s[j]!) % 2 ^ 70)
  mix (mix (mix (mix (mix (mix s 0 1) 1 2) 2 0) 0 2) 1 0) 2 1

/-- A loop takes apart an array that its caller still needs, and that may have any length. -/
@[noinline] def braided (start : Array Nat) (n : Nat) : Array Nat := (Nat.repeat braid n start).zipWith (· + ·) start

/-- All three arrays start from one empty one. The last is not filled to its capacity. -/
@[noinline] def literals (a b : Nat) : Array (Array Nat) :=
  let first := #[a + b, a * b, a]
  let second := #[first[1]! + 1, b, first[a % 4]!]
  #[second, first, (hide b).fold (fun i _ it => it.push i) (.mkEmpty 3)]

def main : IO Unit := do
  IO.println (literals (hide (2 ^ 70)) (hide 2), literals (hide 3) (hide 5))
  IO.println ((hide [(3, 0), (3, 1), (3, 40), (4, 9), (2, 1)]).map fun (size, n) => braided (.range size) n)
  -- The word of the number 1 is 3, and lies where an array has its length.
  IO.println (churnPair (hide .other) (hide (1, 7)))
  for n in hide [0, 1, 2, 5] do
    IO.println (stir (fun (a b : UInt64) => a * (0x9E3779B97F4A7C15 : UInt64) + (b <<< (63 : UInt64))) n fun i => .ofNat (4 * (i + n)))
    IO.println ((stir (fun (a b : BitVec 64) => (a + 2 ^ 63).rotateLeft 1 ^^^ b) n fun i => .ofNat 64 (2 ^ 62 + i * n)).map (·.toNat))
    IO.println ((stir (fun (a b : Fin (2 ^ 255 - 19)) => a * b + 3) n fun i => Fin.ofNat _ (7 ^ 80 + i)).map (·.val))
    IO.println (stir (fun (a b : String) => (a ++ b).take 9 |>.copy) n fun i => toString (i + n), stir (fun (a b : Float) => a - b / 3) n (·.val.toFloat))
    IO.println (stray n (toString n), inner n, (square #v[#v[1, -2], #v[3, n]] n).toList.map (·.toList))
    IO.println (counts (List.range (3 * n)) (2 ^ 63 - 2) |>.map id (Prod.map id (·.foldl (· + ·) 0)))
    IO.println (closures (toString n) (Array.range n) n, views (toString (7 ^ (3 * n))).toUTF8 n)
    IO.println (continued (· + n) id n, halve false n)
    let bytes := (toString (7 ^ n)).toUTF8
    IO.println ([(0, 1), (1, 9), (3, 2), (9, 12), (0, 2 ^ 62), (2 ^ 62, 2 ^ 62 + 1)].map fun (a, b) => (repeated (repeated bytes a b) 0 n).toList)
    IO.println (guessed n #[1, 2, .ofNat n, 4], guessed n (hide (.replicate n 7)), patched n (2 ^ 63 - 2))
    let rows := hide (Array.ofFn (n := n) fun i => Row.mk (.range i) n)
    IO.println ((bumped (bumped rows 1) n ++ rows).map fun row => (row.items, row.count))
    IO.println (bumpCell true (hide #[n]) n |>.map Nat.repr, bumpCell false (hide #[Array.range n]) n |>.map Array.size)
    IO.println (shuffled n (hide false) (#[1, 2, .ofNat n, 4], n), shuffled n true (#[1, 2, .ofNat n, 4], 0), shuffled n true (hide (.replicate n 7, 0)))
    IO.println (dealt n (toString n), (replaced (replaced rows n) n ++ rows).map fun row => (row.items, row.count))
    ranges n
    let items := (List.range n).map fun i => toString (10 ^ i)
    IO.println (checked 3 items, gather (List.range n) [], gather (hide (List.range n)) [9, 8], items.filter (· != "10"), items)
  IO.println ((List.range (hide 300000)).map (· + 1)).length
