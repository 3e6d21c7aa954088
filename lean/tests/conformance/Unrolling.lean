import Language.Basic

/-! Loops over lists that were just made, and recursions whose base case is tested before the call. -/

/-- Leaves the inner loop early, skips turns, and keeps some of the elements. -/
@[noinline] def walk (start : Nat) : Array Nat × Nat := Id.run do
  let mut (seen, cell) := (#[], start)
  for turn in [:12] do
    for next in [cell + 1, cell * 2, cell - turn] do
      if next % 3 == 0 then continue
      if next % 7 == 0 then break
      seen := seen.push next
    cell := seen.back?.getD cell + 1
  return (seen, cell)

/-- The elements are objects, one of them twice, and the body has effects and may fail. -/
@[noinline] def shout (word : String) (limit : Nat) : IO String := do
  let mut all := word
  for turn in [:3] do
    for part in [all, toString turn, all] do
      if all.length > limit then throw (.userError part)
      IO.println part
      all := all ++ part
  return all

@[noinline] def after (wanted : Nat) : List Nat → List Nat
  | [] => []
  | item :: rest => if item == wanted then rest else after wanted rest

@[noinline] def strides (sum : Nat) : List Nat → Nat
  | [] => sum
  | [item] => sum + item
  | item :: next :: rest => if item % 2 == 0 then strides (sum + next) rest else strides (sum * 2) (next :: rest)

@[noinline] def lingers (fuel : Nat) : List Nat → Nat
  | [] => fuel
  | item :: rest => if fuel < item % 5 then lingers (fuel + 1) (item :: rest) else lingers fuel rest
termination_by items => (items.length, 5 - fuel)

/-- Part of the list outlives the loop, and the turns do not all take one step. -/
@[noinline] def uneven (base : Nat) : Nat → List (List Nat) → List (List Nat)
  | 0, kept => kept
  | n + 1, kept =>
    let items := [base + n, base + 1, base + 2]
    uneven base n ((strides n [n, base, n + 1] :: lingers 0 [n, base] :: after (base + 1) items) :: kept)

/-- What the caller owns is updated in place after the loop has read it. -/
@[noinline] def widest (rows : Array Nat) : Nat → Array Nat
  | 0 => rows
  | n + 1 => widest (rows.push ([rows, #[n]].foldl (fun most row => max most row.size) 0)) n

inductive Tree where
  | empty
  | leaf (label : String)
  | node (left right : Tree)

@[noinline] def Tree.grow (label : String) : Nat → Tree
  | 0 => .empty
  | 1 => .leaf label
  | depth + 2 => .node (grow (label ++ "l") depth) (grow label (depth + 1))

/-- One base case lends a field, and the other an argument. -/
@[noinline] def Tree.longest (default : String) : Tree → String
  | .empty => default
  | .leaf label => label
  | .node left right =>
    let (left, right) := (left.longest default, right.longest default)
    if left.length < right.length then right else left

structure Cursor where
  text : String
  position : Nat

/-- The base case hands the state back without a look at it. -/
@[noinline] def Cursor.take (cursor : Cursor) : Nat → Nat × Cursor
  | 0 => (0, cursor)
  | count + 1 =>
    let (sum, cursor) := cursor.take count
    (sum * 2 ^ 20 + cursor.position, { text := cursor.text.push '.', position := cursor.position + 1 })

def main : IO Unit := do
  for start in hide [0, 5, 2 ^ 30 - 2, 2 ^ 62 - 2, 2 ^ 70] do
    report "walk" (walk start)
    report "uneven" (uneven start 4 [])
    let first : Cursor := ⟨toString start, start⟩
    let (sum, second) := first.take (hide 5)
    report "take" (sum, second.text, (second.take (hide 0)).2.position, first.text)
  for limit in hide [0, 4, 1000] do
    report "shout" (← (shout (hide "é") limit).toBaseIO).toOption
  report "widest" (widest (hide #[]) 5)
  for depth in hide [0, 1, 2, 7] do
    report "longest" ((Tree.grow (hide "x") depth).longest (hide "no"))
