-- tags: os
import Language.Basic

/-! The pass `fuse` must not keep a file open for longer, by taking it for a number. -/

abbrev Slot : Bool → Type
  | true => Nat
  | false => IO.FS.Handle

/-- It takes `slot` for a number on one path. On the other that is a file, which is written out when it is dropped. -/
@[noinline] def offsets (isNumber : Bool) (slot : Slot isNumber) : Nat → List Nat
  | 0 => []
  | n + 1 => (match isNumber, slot with | true, start => Nat.add start n | false, _ => n) :: offsets isNumber slot n

/-- Here the first turn is also the last, and never looks at the file. -/
@[noinline] def offsetsOnce (isNumber : Bool) (slot : Slot isNumber) (n : Nat) : List Nat :=
  match isNumber, slot, n with
  | false, _, n => [n]
  | true, _, 0 => []
  | true, start, n + 1 => Nat.add start n :: offsetsOnce true start n

@[always_inline, inline] def readAfter (make : (isNumber : Bool) → Slot isNumber → Nat → List Nat) : IO Unit := do
  let (file, path) ← IO.FS.createTempFile
  file.putStr "written"
  let isNumber := hide false
  if h : isNumber = false then
    for offset in make isNumber (h ▸ file : Slot isNumber) (hide 2) do report "file" (offset, ← IO.FS.readFile path)
  IO.FS.removeFile path

def main : IO Unit := do
  readAfter offsets
  readAfter offsetsOnce
