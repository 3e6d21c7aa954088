-- tags: tasks
import Std.Sync.Barrier
import Std.Sync.Channel
import Std.Sync.RecursiveMutex
import Std.Sync.SharedMutex
import Effects.Basic

/-! The locks and channels of `Std.Sync`, contended by threads. -/

open Std

def elsewhere {α : Type} (action : IO α) : IO α := do
  IO.ofExcept (← IO.asTask action .dedicated).get

def together (count : Nat) (action : Nat → IO Unit) : IO Unit := do
  let tasks ← (List.range count).mapM fun i => IO.asTask (action i) .dedicated
  tasks.forM (IO.ofExcept ·.get)

def mutexes : IO Unit := do
  let counter ← IO.mkRef 0
  -- It loses updates unless a lock keeps other threads out.
  let bump : IO Unit := do counter.set ((← counter.get) + 1)
  let plain ← Mutex.new ()
  let recursive ← RecursiveMutex.new ()
  let shared ← SharedMutex.new ()
  for (name, guard) in ([("plain", (plain.atomically ·)), ("shared", (shared.atomically ·)),
      ("recursive", fun action => recursive.atomically (recursive.atomically (m := IO) action))]
      : List (String × (IO Unit → IO Unit))) do
    counter.set 0
    together 4 fun _ => Nat.forM 3000 fun _ _ => guard bump
    try! name counter.get

  let tryPlain : IO (Option Unit) := plain.tryAtomically (pure ())
  try! "try" do return (← plain.atomically (elsewhere tryPlain), ← tryPlain)
  let tryRecursive : IO (Option Unit) := recursive.tryAtomically (pure ())
  try! "try recursive" <| recursive.atomically do return (← tryRecursive, ← elsewhere tryRecursive)
  let tryBoth : IO (Option Unit × Option Unit) := elsewhere do
    return (← shared.tryAtomicallyRead (pure ()), ← shared.tryAtomically (pure ()))
  try! "while reading" (shared.atomicallyRead tryBoth)
  try! "while writing" (shared.atomically tryBoth)
  try! "while free" tryBoth
  try! "an exception unlocks" do
    discard (plain.atomically (throw (.userError "") : AtomicT Unit IO Unit)).toBaseIO
    elsewhere tryPlain

def conditions : IO Unit := do
  let turns ← Mutex.new (#[] : Array Nat)
  let changed ← Condvar.new
  for (count, notify) in [(2, changed.notifyOne), (5, changed.notifyAll)] do
    turns.atomically (set (#[] : Array Nat))
    together count fun i => Nat.forM 3 fun _ _ =>
      turns.atomicallyOnce changed (return (← get).size % count == i) do
        modify (·.push i)
        notify
    try! "turns" (turns.atomically get)
  let barrier ← Barrier.new 4
  let leaders ← IO.mkRef 0
  together 4 fun _ => Nat.forM 50 fun _ _ => do if ← barrier.wait then leaders.modify (· + 1)
  try! "leaders" leaders.get

def channels : IO Unit := do
  for capacity in [none, some 0, some 1, some 16] do
    let channel : CloseableChannel.Sync Nat ← CloseableChannel.Sync.new capacity
    let consumers ← [0, 1].mapM fun prio => IO.asTask (prio := prio) do
      let mut total := 0
      for value in channel do total := total + value
      return total
    together 3 fun i => Nat.forM 500 fun n _ => channel.send (i * 2 ^ 64 + n)
    channel.close
    try! s!"capacity {capacity}" do return (← consumers.mapM (IO.ofExcept ·.get)).sum
    try! "send when closed" (channel.send 0)
    try! "receive when closed" channel.recv

def main : IO Unit := do
  mutexes; conditions; channels
