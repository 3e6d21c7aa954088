import Language.Basic

/-! Recursion under `+`, which the pass `accumulate` makes a loop of, and sums that it must not reorder. -/

inductive Tree where
  | leaf
  | node (left : Tree) (item : Int) (right : Tree)

def Tree.grow (item : Int) : Nat → Tree
  | 0 => .leaf
  | n + 1 => .node (grow (-2 * item) n) item (grow (item + 1) (n / 2))

@[noinline] def Tree.sum : Tree → Int
  | .leaf => -1
  | .node left item right => left.sum + item + right.sum

/-- The call is on the left, on the right, in the middle, alone, and under other operations. -/
@[noinline] def mixed (bias : Nat) : List Nat → Nat
  | [] => bias
  | n :: rest =>
    match n % 7 with
    | 0 => mixed bias rest + n
    | 1 => n + mixed (bias + n) rest
    | 2 => n + (mixed bias rest + bias) + n * n
    | 3 => mixed n rest
    | 4 => mixed bias rest * 2 + 1
    | 5 => let sum := mixed bias rest; sum + sum
    | _ => let sum := mixed bias rest; sum + 1 + sum % 3

/-- It only borrows its lists, and they change places. -/
@[noinline] def alternating : Nat → @& List Nat → @& List Nat → Nat
  | fuel + 1, n :: rest, other => n + alternating fuel other (if n % 2 == 0 then rest else (n + 1) :: rest)
  | _, _, other => other.length

@[specialize] def total [Add α] (last : α) (term : Nat → α) : Nat → α
  | 0 => last
  | n + 1 => term n + total last term n

abbrev Result : Nat → Type
  | 0 => Nat
  | 1 => Int
  | 2 => String
  | 3 => Nat × Nat
  | _ => Float

/-- Its result is a `Nat` only for some of its callers. -/
@[noinline] def dependent (start : Nat) : (kind : Nat) → Nat → Result kind
  | 0, 0 => start
  | 0, n + 1 => Nat.add (dependent start 2 n).length (dependent start 0 n)
  | 1, 0 => (-5 : Int)
  | 1, n + 1 => Int.add (dependent start 1 n) (.negSucc start)
  | 2, 0 => "text"
  | 2, n + 1 => dependent (start + 1) 2 n
  | 3, n => (start, n)
  | _ + 4, _ => (0.5 : Float)

/-- The same, with an `Int` as the sum that comes first. -/
@[noinline] def signed (start : Nat) : (isInt : Bool) → Nat → cond isInt Int Nat
  | false, 0 => (2 ^ 63 - 1 : Nat)
  | true, 0 => (-2 ^ 62 : Int)
  | false, n + 1 => Nat.add (signed start false n) start
  | true, n + 1 => Int.add (signed start true n) (.negSucc (signed start false n))

@[noinline] def panicsBefore (items : Array Nat) : Nat → Nat
  | 0 => panic! "the end"
  | n + 1 => (if n < items.size then n else panic! s!"before {n}") + panicsBefore items n

@[noinline] def panicsAfter (items : Array Nat) : Nat → Nat
  | 0 => panic! "the end"
  | n + 1 => panicsAfter items n + items[n]!

/-- An action that cannot fail returns its number bare. -/
@[noinline] def counted (cell : IO.Ref Nat) : Nat → BaseIO Nat
  | 0 => cell.get
  | n + 1 => do
    let old ← cell.modifyGet fun old => (old, old * 3 + n)
    if n % 2 == 0 then return old + (← counted cell n) else return (← counted cell n) + (← cell.get)

def main : IO Unit := do
  for n in hide [0, 1, 2, 9] do
    for big in hide [0, 2 ^ 30, 2 ^ 62 - 2, 2 ^ 63 - 3, 2 ^ 64 - 4, 3 ^ 50] do
      let items := hide ((List.range n).map (· + big))
      report "lists" (mixed big items, alternating 12 items (hide [1, big]), items.sum, (items.map (7 - Int.ofNat ·)).sum)
      report "types" ((Tree.grow big n).sum, total big (· * big) n, total (-big : Int) (fun i => (-1) ^ i * big) n,
        total (.ofNat big) (UInt8.ofNat · * 99) n, total 1 (fun i => UInt64.ofNat (i * big)) n, total (-1) (fun i => Int32.ofNat (i + big)) n)
      report "floats" (total 0.1 (fun i => if i % 3 == 0 then big.toFloat else if i % 3 == 1 then 0.7 else -big.toFloat) n).toBits
      report (α := Nat × Int × String × (Nat × Nat) × Float) "dependent"
        (dependent big 0 n, dependent big 1 n, dependent big 2 n, dependent big 3 n, dependent big 4 n)
      report "signed" (Nat.repr (signed big false n), Int.repr (signed big true n))
    report "panics" (panicsBefore (.range 7) n, panicsAfter (.range 7) n, ← counted (← IO.mkRef n) n)
