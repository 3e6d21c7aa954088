import Std.Internal.UV.Timer
import Std.Internal.UV.Loop
import Net.Basic

/-! Only lower bounds on time are printed, so a busy machine changes nothing. -/

open Std.Internal.UV

namespace Timers

def hour : UInt64 := 3600000

def fires (next : IO (IO.Promise Unit)) : IO Bool := Option.isSome <$> settled next

/-- Native Lean measures from its loop's last look at the clock, so allow it some slack. -/
def lasts (milliseconds : Nat) (action : IO Bool) : IO (Bool × Bool) := do
  let start ← IO.monoMsNow
  return (← action, (← IO.monoMsNow) - start ≥ milliseconds / 2)

def once : IO Unit := do
  let timer ← Timer.mk 60 false
  timer.reset *> timer.cancel *> timer.stop
  check "fires after its time" (lasts 60 (fires timer.next))
  timer.reset *> timer.cancel
  check "stays fired" do (← timer.next).isResolved
  timer.stop
  check "stopped after firing" (fires timer.next)
  check "no delay" (fires (Timer.mk 0 false >>= Timer.next))
  for delay in [hour, 0xffffffffffffffff] do
    let timer ← Timer.mk delay false
    let (first, second) := ((← timer.next).result?, (← timer.next).result?)
    timer.reset
    check "waits" (IO.hasFinished first)
    timer.cancel
    check "cancelled" do return (← IO.wait first, ← IO.wait second)
    let third := (← timer.next).result?
    check "starts again" (IO.hasFinished third)
    timer.stop
    check "stopped" (IO.wait third)
    check "stays stopped" (fires timer.next)
  let timer ← Timer.mk 1000 false
  let promise ← timer.next
  IO.sleep 100
  check "reset postpones" do
    let start ← IO.monoMsNow
    timer.reset
    return (← fires (pure promise), decide ((← IO.monoMsNow) - start ≥ 950))

def order : IO Unit := do
  let log ← IO.mkRef #[]
  let tasks ← [300, 100, 200].mapM fun (delay : UInt64) => do
    let promise ← (← Timer.mk delay false).next
    IO.mapTask (sync := true) (fun _ => log.modify (·.push delay)) promise.result?
  for task in tasks do discard (IO.wait task)
  check "order" log.get

def repeating : IO Unit := do
  let timer ← Timer.mk 20 true
  check "ticks" <| lasts 80 do (List.range 5).allM fun _ => fires timer.next
  timer.cancel
  check "ticks after cancelling" (fires timer.next)
  timer.stop
  check "no tick once stopped" (fires timer.next)
  let slow ← Timer.mk hour true
  check "first tick at once" (fires slow.next)
  let second := (← slow.next).result?
  slow.reset
  slow.cancel
  check "cancelled tick" (IO.wait second)
  let third := (← slow.next).result?
  check "still waits" (IO.hasFinished third)
  slow.stop
  check "stopped tick" (IO.wait third)
  let zero ← Timer.mk 0 true
  check "period of zero" (fires zero.next)
  let second ← zero.next
  IO.sleep 20
  check "does not repeat" second.isResolved
  zero.reset
  check "until reset" (fires (pure second))
  zero.stop

def run : IO Unit := do
  check "alive" Loop.alive
  Loop.configure { accumulateIdleTime := true, blockSigProfSignal := true }
  once
  order
  repeating
  check "still alive" Loop.alive

end Timers
