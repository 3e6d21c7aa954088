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
