-- tags: os
import Language.Basic

/-!
The files of a structure that is dropped close in one order, whether or not the structure is allocated.
A file that is lent to a call stays open until that returns.
-/

open IO.FS

structure Three where
  (first second third : Handle)

structure Logged where
  files : Three
  (before after : Handle)
  note : String

/-- A handle that writes `text` to the log only when it is closed. -/
@[noinline] def pending (text : String) : IO Handle := do
  let handle ← Handle.mk "log" .append
  handle.putStr text
  return handle

@[noinline] def three : IO Three := return ⟨← pending "1", ← pending "2", ← pending "3"⟩

@[noinline] def logged : IO Logged := return ⟨← three, ← pending "b", ← pending "a", hide "note"⟩

@[noinline] def touch (files : @& Three) : IO Unit := files.second.putStr "!"

@[noinline] def noteOf (it : Logged) : String := it.note.push '.'

/-- Recursion under a sum, which as a loop would close the outer files first. -/
@[noinline] def nested (outer : @& Option Handle) : Nat → BaseIO Nat
  | 0 => return outer.isSome.toNat
  | n + 1 => do
    let handle ← (pending (toString n)).toBaseIO
    return (← nested handle.toOption n) + n

/-- It gives what a `for` loop with a `return` does, and would be quicker without the second field. -/
@[noinline] def scan (file : Handle) (items : Array Nat) : Nat → Option (Array Nat) × Array Nat × Handle
  | 0 => (none, items, file)
  | n + 1 => if items[n]! == 7 then (some (items.set! n 0), items, file) else scan file (items.set! n 1) n

/-- The file is still open when the log is read. -/
@[noinline] def scanned (count : Nat) : IO Unit := do
  let result := scan (← pending "s") (.replicate count 7) count
  let text ← readFile (if hide result.1.isSome then "log" else "none")
  match result with
  | (some items, _) => report "scanned" (text, items)
  | (none, _, file) => file.putStr text

def showLog (label : String) : IO Unit := do
  report label (← readFile "log")
  removeFile "log"

def main : IO Unit := do
  touch (← three)
  showLog "in parts"
  touch (hide (← three))
  showLog "allocated"
  IO.println (noteOf (← logged))
  showLog "nested, in parts"
  IO.println (noteOf (hide (← logged)))
  showLog "nested, allocated"
  IO.println (← nested none (hide 4))
  showLog "under a sum"
  scanned (hide 3)
  showLog "after an early return"
