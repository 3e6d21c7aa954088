import Std.Internal.UV

/-! Prints what differs between releases, and calls the actions that only later ones have. -/

open Std.Internal.UV

@[extern "lean_system_platform_linux"] opaque isLinux : Unit → Bool
@[extern "lean_uv_event_loop_configure"] opaque configure (options : @& Loop.Options) : IO Unit
@[extern "lean_uv_tcp_wait_acceptable"]
opaque waitAcceptable (socket : @& TCP.Socket) : IO (IO.Promise (Except IO.Error Unit))

def report {α : Type} [ToString α] (label : String) (action : IO α) : IO Unit := do
  IO.println s!"{label}: {match ← action.toBaseIO with | .ok value => toString value | .error error => toString error}"

/-- Whether `promise` is resolved, waiting only if it should be. -/
def comes {α : Type} (promise : IO.Promise α) (should : Bool) : IO Bool := do
  if should then return (← IO.wait promise.result?).isSome
  IO.sleep 50
  promise.isResolved

def raise : IO Unit := do
  discard <| IO.Process.run { cmd := "sh", args := #["-c", s!"kill -s USR1 {← IO.Process.getPID}"] }

def differences (latest : Bool) : IO Unit := do
  report "from C" (IO.FS.createDir ".")
  report "from libuv" (IO.FS.removeFile "Cargo.toml/a")
  report "ticks again" do
    let timer ← Timer.mk 0 true
    discard <| comes (← timer.next) true
    comes (← timer.next) latest <* timer.stop
  report "keeps a signal" do
    let (listener, witness) := (← Signal.mk 10 false, ← Signal.mk 10 false)
    discard listener.next
    listener.cancel
    let heard ← witness.next
    raise
    discard <| comes heard true
    comes (← listener.next) latest <* listener.stop
  report "accept" (do return (← IO.ofExcept (← (← TCP.Socket.new).tryAccept)).isSome)

def additions : IO Unit := do
  report "linux" (pure (isLinux ()))
  report "configure" (configure {})
  let (server, client) := (← TCP.Socket.new, ← TCP.Socket.new)
  server.bind (.v4 ⟨.ofParts 127 0 0 1, 0⟩) *> server.listen 1
  let acceptable ← waitAcceptable server
  report "before a client" (comes acceptable false)
  discard <| comes (← client.connect (← server.getSockName)) true
  report "with a client" (comes acceptable true)
  for turn in ["first", "second"] do
    report turn (do return (← IO.ofExcept (← server.tryAccept)).isSome)
