-- tags: tasks slow
-- run: 100000

/-! Long chains of unfinished tasks: dropped, resolved and cancelled. -/

def chain (length : Nat) (first : Task Nat) (link : Task Nat → Task Nat) : Task Nat :=
  length.repeat link first

def links : List (String × (Task Nat → Task Nat)) := [
  ("map", (·.map (· + 1))),
  ("sync map", (·.map (· + 1) (sync := true))),
  ("bind", (·.bind (.pure <| · + 1))),
  ("sync bind", (·.bind (.pure <| · + 1) (sync := true)))]

def main (args : List String) : IO Unit := do
  let length := args.head!.toNat!
  for (name, link) in links do
    let gate ← IO.Promise.new (α := Nat)
    IO.println s!"{name}, dropped: {← IO.hasFinished (chain length (gate.resultD 0) link)}"
    let last ← IO.mkRef (chain length (gate.resultD 0) link)
    gate.resolve 7
    IO.println s!"{name}, resolved: {← IO.wait (← last.get)}"

  let gate ← IO.Promise.new (α := Unit)
  let first ← BaseIO.mapTask (fun _ => IO.checkCanceled) gate.result?
  let last ← length.foldM (init := first) fun _ _ task =>
    (BaseIO.mapTask (fun _ => IO.checkCanceled) task).toIO
  IO.cancel first
  gate.resolve ()
  IO.println s!"cancelled: {← IO.wait last}"
