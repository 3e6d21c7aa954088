-- tags: tasks os linux
-- run: LEAN_NUM_THREADS=2
import Std.Sync

/-! Many tasks that want one lock, or one thunk, do not get a thread each. -/

def threads : IO Nat := return (← System.FilePath.readDir "/proc/self/task").size

def crowd (name : String) (exclusively : IO Nat → IO Nat) : IO Unit := do
  let tasks ← (List.range 500).mapM fun _ => IO.asTask <| exclusively do
    IO.sleep 1
    threads
  let most ← tasks.foldlM (init := 0) fun most task => max most <$> IO.ofExcept task.get
  IO.println s!"{name}: {if most ≤ 16 then "a few" else toString most} threads"

def main (args : List String) : IO Unit := do
  let mutex ← Std.Mutex.new ()
  crowd "mutex" (mutex.atomically ·)
  let recursive ← Std.RecursiveMutex.new ()
  crowd "recursive mutex" (recursive.atomically ·)
  let shared ← Std.SharedMutex.new ()
  crowd "shared mutex" (shared.atomically ·)
  let slow ← IO.mkRef <| Thunk.mk fun _ => dbgSleep 200 fun _ => args.length
  crowd "thunk" fun count => do
    if (← slow.get).get == 0 then count else return 0
