-- run: 600000
import Std.Data.TreeMap
import Common.Basic

/-! An ordered map under inserts, erasures and look-ups, with old versions kept for undoing. -/

abbrev Store := Std.TreeMap Nat Nat

def main (args : List String) : IO Unit := do
  let steps ← sizeFrom args
  let mut store : Store := {}
  let mut history : Array Store := .replicate 64 {}
  let mut rng : Rng := {}
  let mut checksum := 0
  for step in [:steps] do
    rng := rng.next
    let key := rng.below 50000
    if step % 4 == 3 then
      store := store.erase key
    else
      store := store.insert key step
    if step % 10 == 0 then
      history := history.set! (step / 10 % history.size) store
    if step % 5000 == 0 then
      store := history[rng.below history.size]!
    checksum := mix checksum (history[step % history.size]!.getD (key / 2) 0)
  IO.println (store.foldl (fun sum key value => mix sum (key + value)) checksum)
