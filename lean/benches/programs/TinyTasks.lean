-- tags: extreme
-- run: 300000
import Common.Basic

/-! Very many tasks that do almost nothing, all alive at once. -/

def main (args : List String) : IO Unit := do
  let size ← sizeFrom args
  let tasks := (List.range size).map fun i => Task.spawn fun _ => mix i size
  IO.println (tasks.foldl (mix · ·.get) 0)
