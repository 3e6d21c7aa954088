import Language.Basic

/-! Effects that cannot fail have no branch between them, and still keep their order. -/

@[noinline] def note (log : IO.Ref (Array Nat)) (entry : Nat) : BaseIO Unit := log.modify (·.push entry)

/-- Each use is written out in its caller. -/
@[inline] def round (log : IO.Ref (Array Nat)) (cell : IO.Ref Nat) (n : Nat) : BaseIO Unit := do
  note log n
  note log (n + 1)
  let old ← cell.get
  cell.set (2 * n)
  let middle ← cell.swap (3 * n)
  cell.set (old + n)
  note log old
  note log middle

@[noinline] def rounds (log : IO.Ref (Array Nat)) (cell : IO.Ref Nat) (n : Nat) : BaseIO Unit := do
  round log cell n
  round log cell (n + 10)
  round log cell (n + 20)
  round log cell (n + 30)
  round log cell (n + 40)
  round log cell (n + 50)

def main : IO Unit := do
  let (log, cell) := (← IO.mkRef #[], ← IO.mkRef 1)
  rounds log cell (hide 2)
  report "log" (← log.get)
  report "cell" (← cell.get)
