import Language.Basic

/-!
Reference counts, as a program can see them: `dbgTraceIfShared` reports each value that is not
unique, so a count that is too high or too low changes what is printed.
-/

@[noinline] def fresh (n : Nat) : Array Nat := Array.range (hide n)

@[noinline] def bump (label : String) (values : Array Nat) : Array Nat :=
  (dbgTraceIfShared label values).modify 0 (· + 1)

structure State where
  (left right : Array Nat)

@[noinline] def State.bumpLeft (label : String) (s : State) : State :=
  { s with left := bump label s.left }

@[noinline] def bumpAll (label : String) : List (Array Nat) → List (Array Nat)
  | [] => []
  | values :: rest => bump label values :: bumpAll label rest

@[noinline] def split (values : Array Nat) : Except String (Array Nat × Nat) :=
  if values.isEmpty then .error "empty" else .ok (values, values.size)

def main (args : List String) : IO Unit := do
  let n := args.length + 2
  report "unique" (bump "unique" (bump "unique" (fresh n)))
  let kept := fresh (n + 1)
  report "kept" (bump "copy" (bump "kept" kept), kept)
  let state := State.mk (fresh (n + 2)) (fresh (n + 3))
  report "field" ((hide state).bumpLeft "field").left
  let state := hide (State.mk (fresh (n + 4)) #[])
  report "field of shared" ((state.bumpLeft "field of shared").left, state.left)
  let twice := fresh (n + 5)
  report "list" (bumpAll "list" [fresh (n + 6), twice, twice])
  report "nested" ((hide #[fresh (n + 7)]).modify 0 (bump "nested"))
  report "mapped" ((hide #[fresh (n + 8)]).map (bump "mapped"))
  report "through a result" ((split (fresh (n + 9))).map (bump "through a result" ·.1))
  let captured := fresh (n + 10)
  let closure := hide fun label => bump label captured
  report "closure" (closure "closure, kept", closure "closure, last use")
  let cell ← IO.mkRef (fresh (n + 11))
  cell.modify (bump "modify")
  cell.set (bump "get and set" (← cell.get))
  report "reference" (← cell.get)
  let mut looped := fresh (n + 12)
  for _ in [:3] do
    looped := bump "loop" looped
  report "loop" looped
