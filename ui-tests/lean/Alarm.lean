import Std.Internal.UV.Timer
import Std.Net

/-- Needs the `net` feature. -/
def snooze (milliseconds : UInt64) : IO Unit := do
  let timer ← Std.Internal.UV.Timer.mk milliseconds false
  discard (IO.wait (← timer.next).result?)

/-- Does not. -/
def tidyAddress (text : String) : Option String :=
  (Std.Net.IPv6Addr.ofString text).map toString
