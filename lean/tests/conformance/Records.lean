import Language.Basic

/-!
Arrays whose items the pass `records` holds by value, and arrays that only look as if it could.
Lean shares one loop between equal closures, and then one array can keep the others boxed. So their constants differ.
-/

@[noinline] def onSizes [ToString α] (label : String) (run : Nat → α) : IO Unit :=
  (hide [0, 1, 2, 3, 9]).forM fun n => report label (hide run n)

/-- Every third is an object, and one has the word that marks a flat record, at 64 or at 32 bits. -/
@[inline] def number (n : Nat) : Nat :=
  if n % 3 == 2 then 2 ^ 70 + n else if n == 4 then 2 ^ 63 + 1 else if n == 7 then 2 ^ 31 + 1 else n

structure Point where
  (x y : Int)
  deriving Inhabited

structure Account where
  balance : Nat
  isOpen : Bool
  rate : Float
  branch : UInt16
  deriving Inhabited

structure Span where
  (start stop : UInt32)
  weight : UInt64
  deriving Inhabited

inductive Slot where
  | free | reserved
  | taken (key : BitVec 64) (value : Nat)
  | moved (to : Nat)
  deriving Inhabited

/-- Each primitive, in and out of bounds, on an array that is shared at one turn and on one that is not. -/
@[inline] def exercise [Inhabited α] (make : Nat → α) (weigh : α → Nat) (n : Nat) : Nat := Id.run do
  let mut a := Array.replicate n (make n)
  let mut earlier := a
  let mut sum := 0
  for i in [:2 * n + 2] do
    if i % 4 == 2 then earlier := a
    a := match i % 7 with
      | 0 => a.pop
      | 1 => a.push (make i)
      | 2 => a.swapIfInBounds 0 (i / 2)
      | 3 => a.set! (i / 2 + 2) (make (i + 1))
      | 4 => if h : 1 < a.size then a.swap 0 1 else a
      | 5 => a.modify 1 fun old => make (weigh old % 11)
      | _ => a.setIfInBounds 0 earlier[i]!
    let index : Nat := if i == 5 then 2 ^ 64 else 0
    sum := sum * 31 + weigh a[index]! + weigh (a.getD i (make 1))
  return a.foldl (· * 31 + weigh ·) sum + earlier.foldr (weigh · + · * 33) 0

/-- The array holds numbers until `map` has replaced them. -/
@[noinline] def ofNumbers (n : Nat) : Nat := Id.run do
  let mut points : Array Point := (hide ((Array.range n).map number)).map fun (i : Nat) => ⟨i, -3 * i⟩
  for i in [:n] do points := points.modify i fun p => { p with y := p.y + points[i / 2]!.x }
  return points.foldl (fun sum p => sum * 5 + (p.x - p.y).natAbs) 0

/-- It holds structures of another layout, with arrays in them. -/
@[noinline] def ofOthers (n : Nat) : Nat := Id.run do
  let rows : Array (Array Nat × Nat) := hide ((Array.range n).map fun i => (Array.range i, number i))
  let mut accounts : Array Account := rows.map fun (row, i) => ⟨(row.push i).sum, i % 2 == 0, 0.25, .ofNat row.size⟩
  for i in [:n + 1] do accounts := accounts.modify i fun it => { it with isOpen := !it.isOpen, rate := it.rate * 3 }
  return accounts.foldl (fun sum it => sum * 7 + it.balance + it.isOpen.toNat + it.rate.toUInt8.toNat + it.branch.toNat) rows.size

/-- Each turn maps an array that it also reads, and the first is a constant. -/
@[noinline] def stencil (n : Nat) : Nat :=
  let step (row : Array (Option Nat)) : Array (Option Nat) :=
    row.mapIdx fun i cell => if i % 5 == n then cell else do return (← cell) * (← row.getD (i + 1) (some 9)) + 2 ^ 20
  (n.repeat step ((Array.range 40).map fun i => if i == 10 then none else some i)).foldl (fun sum it => (sum * 3 + it.getD 1) % 1000003) 0

@[noinline] def nearer (a b : Point) : Point := if a.x.natAbs < b.x.natAbs then a else if a.y < 0 then b else ⟨a.y, b.x⟩

@[noinline] def deepest (points : Array Point) (i : Nat) : Nat → Point
  | 0 => points.getD i ⟨1, 2⟩
  | depth + 1 => nearer (deepest points (i + 1) depth) (deepest points (i / 2) depth)

/-- Records are arguments and results, also of a recursion and beside ordinary objects. -/
@[noinline] def passed (n : Nat) : Int := Id.run do
  let mut points : Array Point := #[]
  for i in [:n] do
    points := points.push (nearer (deepest points i (i % 4)) (if i % 2 == 0 then ⟨number i, 7 - i⟩ else hide ⟨i, -i⟩))
  return points.foldl (fun sum p => sum * 9 + p.x - p.y) 0

structure Table where
  slots : Array (Option Nat)
  spare : List (Option Nat)

/-- The array and some of its items leave the variables, once. -/
@[noinline] def leaving (n : Nat) : Table × Nat := Id.run do
  let mut slots : Array (Option Nat) := .replicate (n + 1) none
  for i in [:2 * n] do slots := slots.set! (i * i % (n + 1)) (slots[i / 2]!.map (· + 1) <|> some (number i))
  return (hide ⟨slots, [slots[0]!, slots[n]!]⟩, slots.size)

/-- The search boxes what it finds. -/
@[noinline] def found (n : Nat) : Option (Nat × Nat) := Id.run do
  let mut pairs : Array (Nat × Nat) := .replicate n (0, 1)
  for i in [:n] do pairs := pairs.set! i (number (i + 2), pairs[i / 2]!.2 * 3)
  return hide (pairs.find? (·.2 > 3))

/-- Unboxed numbers become the fields of records. -/
@[noinline] def zipped (n : Nat) : UInt64 := Id.run do
  let mut words : Array UInt64 := .replicate n 0x8000000000000004
  for i in [:n] do words := words.modify (i / 2) (· * 3)
  return (words.zip words.pop).foldl (fun (sum : UInt64) ((a, b) : UInt64 × UInt64) => sum * (19 : UInt64) + a + b / 8) 0

/-- The type of an item depends on a value, so one loop sees numbers and records. -/
@[noinline] def dependent (isPair : Bool) (n : Nat) : Nat := Id.run do
  let make : (isPair : Bool) → Nat → cond isPair (Nat × Nat) Nat
    | true, i => ((i, number i) : Nat × Nat)
    | false, i => (number i : Nat)
  let weigh : (isPair : Bool) → cond isPair (Nat × Nat) Nat → Nat
    | true, (a, b) => a + 2 * b
    | false, (a : Nat) => a
  let mut items : Array (cond isPair (Nat × Nat) Nat) := #[]
  for i in [:n] do items := items.push (make isPair i)
  return items.foldl (fun sum it => sum * 21 + weigh isPair it) 0

def Phase : Bool → Type
  | true => Array Point
  | false => String

/-- The loop starts from a constant that is no array. -/
@[noinline] def phases : Nat → (isRunning : Bool) → Phase isRunning → Int
  | 0, true, (a : Array Point) => a[0]!.x + a[1]!.y
  | 0, false, _ => -1
  | n + 1, true, (a : Array Point) => phases n true (a.set! (n % 2) ⟨a[0]!.x + n, a[1]!.y - n⟩)
  | n + 1, false, _ => phases n true (.replicate (n + 2) (⟨n, 2⟩ : Point))

@[noinline] def spelt (n : Nat) : String := s!"nothing has started in {n} turns"

@[noinline] def exchanged (x y : α) : Nat → α × α
  | 0 => (x, y)
  | n + 1 => exchanged y x n

/-- One generic loop gets arrays of records, and constants of other types. -/
@[noinline] def generic (n : Nat) : Int × Nat × Option Nat := Id.run do
  let mut a : Array Point := .replicate n ⟨n, 1⟩
  for i in [:n] do a := a.set! i ⟨a[i / 2]!.x + i, a[i]!.y - 3⟩
  let (b, c) := exchanged a (a.set! 0 ⟨7, n⟩) n
  return (b[0]!.x + c[n - 1]!.y, (exchanged (spelt 1) (spelt 22) n).1.length, (exchanged (spelt 3).toNat? (spelt 4).toNat? n).2)

def Point.meet (a b : Point) : Point := ⟨max a.x b.x, min a.y b.y⟩

def Point.weight (p : Point) : Int := max 0 (p.x - p.y) * max 1 p.y

/-- Lean builds what `meet` gives in the memory of an argument, and then only reads it. -/
@[noinline] def crowded (n : Nat) : Int :=
  let points : Array Point := (Array.range (3 * n)).map fun (i : Nat) => ⟨number i, 5 - i⟩
  let kept := points.foldl (init := #[]) fun (kept : Array Point) p =>
    if kept.any fun q => (p.meet q).weight % 3 == 1 then kept else kept.push p
  kept.foldl (fun sum p => sum * 27 + p.weight) 0

/-- The two arms pass the old element and the new one to different places. -/
@[noinline] def sift (tree : Array Point) (p : Point) (node : Nat) : Nat → Array Point
  | 0 => tree
  | height + 1 =>
    let old := tree[node]!
    let (winner, loser) := if p.x * height + p.y > old.x * height + old.y then (p, old) else (old, p)
    sift (tree.set! node winner) loser ((2 * node + (loser.x * 3 + winner.y).toNat % 2) % tree.size) height

/-- The first state of the loop is a constant, with a table in it. -/
@[noinline] def sifted (n : Nat) : Int := Id.run do
  let mut (tree, sum) := (Array.replicate 2000 (Point.meet ⟨1, 2⟩ ⟨-3, 4⟩), (0 : Int))
  for i in [:3 * n] do
    tree := sift tree ⟨number i, 5 - i⟩ 1 4
    sum := sum * 3 + tree[i % 9]!.x
  return sum

def main : IO Unit := do
  onSizes "Option" (exercise (fun n => if n % 4 == 0 then none else some (number n)) (·.getD 77))
  onSizes "Point" (exercise (fun n => (⟨number n, 5 - n⟩ : Point)) fun p => (p.x + 3 * p.y).natAbs)
  onSizes "Account" (exercise (fun n => (⟨number n, n % 2 == 0, n.toFloat * -1e90, .ofNat (n * 9999)⟩ : Account))
    fun it => it.balance + it.isOpen.toNat + it.rate.toBits.toNat + it.branch.toNat)
  onSizes "Span" (exercise (fun n => (⟨.ofNat n, .ofNat (n * 0x9E3779B8), .ofNat (number n)⟩ : Span))
    fun it => it.start.toNat + it.stop.toNat + it.weight.toNat)
  onSizes "Slot" (exercise
    (fun n => match n % 5 with | 0 => Slot.free | 1 => .reserved | 2 => .moved 8 | _ => .taken (.ofNat 64 (2 ^ 63 + 4 * n)) (number n))
    fun | .free => 0 | .reserved => 1 | .moved to => to | .taken key value => key.toNat + value)
  onSizes "numbers" ofNumbers
  onSizes "others" ofOthers
  onSizes "passed" passed
  onSizes "crowded" crowded
  onSizes "found" found
  onSizes "zipped" zipped
  onSizes "dependent" fun n => (dependent (hide true) n, dependent (hide false) n)
  -- Only code that no loop and no closure leads to may convert a long array.
  report "stencil" (stencil (hide 0), stencil (hide 1), stencil (hide 3))
  report "phases" (phases (hide 0) false "idle", phases (hide 9) false "idle", phases (hide 4) false (spelt 5))
  report "sifted" (sifted (hide 0), sifted (hide 9), sifted (hide 2))
  report "generic" (generic (hide 9))
  let (table, size) := leaving (hide 9)
  report "leaving" (table.slots.push none, table.spare, size)
