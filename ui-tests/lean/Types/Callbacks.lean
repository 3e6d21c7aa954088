/-! Functions that cross in both directions. -/

def applyTwice (f : Nat → Nat) (n : Nat) : Nat := f (f n)

def foldWith {α β : Type} (f : β → α → β) (start : β) (xs : List α) : β := xs.foldl f start

def tabulate (n : Nat) (f : Fin n → String) : Array String := Array.ofFn f

def forEach (xs : List String) (visit : Nat → String → IO Unit) : IO Nat := do
  for x in xs, i in [0:xs.length] do visit i x
  return xs.length

def recovering (action : IO UInt64) : BaseIO String := do
  match ← action.toBaseIO with
  | .ok n => return s!"ok {n}"
  | .error e => return s!"failed: {e}"

def inTask (action : List Nat → EIO String Float) : EIO String Float := do
  let task ← (action [1, 2]).asTask
  MonadExcept.ofExcept task.get

def adders (n : Nat) : List (Nat → Nat) := (List.range n).map fun i => (· + i)

def newCounter : IO (UInt64 → IO UInt64) := do
  let total ← IO.mkRef 0
  return fun n => do
    if n = 0 then throw (.userError "zero")
    total.modifyGet fun sum => (sum + n, sum + n)

structure Parser (α : Type) where
  run : String → Option α

def Parser.number : Parser Nat := ⟨String.toNat?⟩

def Parser.prefixed {α : Type} (start : String) (p : Parser α) : Parser α :=
  ⟨fun text => if text.startsWith start then p.run (text.drop start.length).copy else none⟩
