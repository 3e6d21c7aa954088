-- tags: tasks
-- run: 12
import Common.Basic

/-! Tasks: counts placements of queens, with a task for each way to fill the first three rows. -/

def safe (queens : List Nat) (column : Nat) : Bool :=
  go queens 1
where
  go : List Nat → Nat → Bool
    | [], _ => true
    | other :: rest, distance =>
      other != column && other + distance != column && column + distance != other &&
        go rest (distance + 1)

def extensions (size : Nat) (queens : List Nat) : List (List Nat) :=
  (List.range size).filter (safe queens) |>.map (· :: queens)

def solutions (size : Nat) (queens : List Nat) : Nat → Nat
  | 0 => 1
  | rows + 1 => ((extensions size queens).map (solutions size · rows)).sum

def main (args : List String) : IO Unit := do
  let size ← sizeFrom args
  let starts := Nat.repeat (·.flatMap (extensions size)) 3 [[]]
  let tasks := starts.map fun queens => Task.spawn fun _ => solutions size queens (size - 3)
  IO.println s!"{tasks.length} tasks, {(tasks.map Task.get).sum} solutions"
