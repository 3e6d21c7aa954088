-- tags: net tasks os
-- run: tcp
-- run: udp
-- run: ipv6
-- run: lookup
-- run: timers
-- run: signals
-- run: limits
-- run: LUNGO_CASE=outer system
import Net.Lookup
import Net.Signals
import Net.System
import Net.Tcp
import Net.Timers
import Net.Udp

/-! The primitives of the `net` feature. Sockets stay on loopback, and signals in this process. -/

/-- Runs a part in another process of this program, after the shell command `setup`. -/
def inChild (setup part : String) : IO Unit := do
  let args := #["-c", s!"{setup} && exec \"$0\" {part}", (← IO.appPath).toString]
  let child ← IO.Process.output { cmd := "sh", args }
  IO.println s!"{child.stdout}{child.stderr}exit code {child.exitCode}"

def main : List String → IO Unit
  | ["tcp"] => Tcp.run
  | ["udp"] => Udp.run
  | ["ipv6"] => Tcp.exchange loopback6 *> Udp.exchange loopback6
  | ["lookup"] => Lookup.run
  | ["timers"] => Timers.run
  | ["signals"] => Signals.run *> inChild "true" "unheard"
  | ["unheard"] => Signals.unheard
  | ["system"] => Queries.run
  | ["limits"] => inChild "ulimit -n 64 && ulimit -d 1000000000000" "limited"
  | ["limited"] => check "memory limit" Std.Internal.UV.System.constrainedMemory *> Tcp.exhaustion
  | _ => throw (.userError "no such part")
