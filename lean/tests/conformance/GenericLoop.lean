-- tags: slow large
import Language.Basic

/-! In a monad that is not known, each turn of a `for` is a call deeper. A debug build must have room too. -/

@[noinline, nospecialize] def total [Monad m] (items : List Nat) (note : Nat → m Unit) : m Nat := do
  let mut sum := 0
  for item in items do
    if item % 100000 == 0 then note item
    sum := sum + item
  for item in items.toArray, index in [:items.length] do
    sum := sum + item * index % 7
  return sum

abbrev Stack : Type → Type := ReaderT Nat (StateT Nat (ExceptT String IO))

def main : IO Unit := do
  let items := List.range (hide 500000)
  report "IO" (← @total IO (hide inferInstance) items IO.println)
  let counted := @total Stack (hide inferInstance) items fun item => modify (· + item)
  report "transformers" (← counted.run 0 |>.run 0 |>.run)
