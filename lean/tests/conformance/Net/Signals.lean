import Std.Internal.UV.Signal
import Net.Basic

open Std.Internal.UV

namespace Signals

/-- Sends a signal to this process. -/
def raise (name : String) : IO Unit := do
  discard <| IO.Process.run { cmd := "sh", args := #["-c", s!"kill -s {name} {← IO.Process.getPID}"] }

def run : IO Unit := do
  for number in List.range 34 ++ [64, 1000] do
    let signal ← Signal.mk (.ofNat number) (number % 2 == 0)
    check s!"listen for {number}" (signal.next *> signal.stop)
  let (once, twin, always) := (← Signal.mk 10 false, ← Signal.mk 10 false, ← Signal.mk 12 true)
  once.cancel *> once.stop
  let cancelled := (← once.next).result?
  once.cancel
  check "cancelled" (IO.wait cancelled)
  let tasks := [(← once.next).result?, (← once.next).result?, (← twin.next).result?]
  let other := (← always.next).result?
  raise "USR1"
  check "all hear it" (tasks.mapM (IO.wait ·))
  check "another signal does not" (IO.hasFinished other)
  once.cancel *> once.stop
  check "stays received" (settled once.next)
  for _ in [0:3] do
    let next ← always.next
    raise "USR2"
    check "repeats" (IO.wait next.result?)
  let cancelled := (← always.next).result?
  always.cancel
  check "cancelled repeat" (IO.wait cancelled)
  let witness ← (← Signal.mk 12 false).next
  raise "USR2"
  check "nobody is killed" (IO.wait witness.result?)
  IO.sleep 20
  let stopped := (← always.next).result?
  always.stop
  check "stopped" (IO.wait stopped)
  check "stays stopped" (settled always.next)

/-- Once nobody listens, a signal does what it did before. -/
def unheard : IO Unit := do
  let signal ← Signal.mk 15 true
  let next ← signal.next
  raise "TERM"
  check "heard" (IO.wait next.result?)
  signal.stop
  (← IO.getStdout).flush
  raise "TERM"
  IO.sleep 5000
  IO.println "survived"

end Signals
