import Std.Net

/-! What the network cases share. -/

open Std.Net

def loopback (port : UInt16 := 0) : SocketAddress := .v4 ⟨.ofParts 127 0 0 1, port⟩

def loopback6 (port : UInt16 := 0) : SocketAddress := .v6 ⟨.ofParts 0 0 0 0 0 0 0 1, port⟩

/-- Prints the text that an action gives, or what it throws. -/
@[noinline] def report (label : String) (action : IO String) : IO Unit := do
  match ← action.toBaseIO with
  | .ok text => IO.println s!"{label}: {text}"
  | .error error => IO.println s!"{label} throws: {error}"

@[noinline] def check [ToString α] (label : String) (action : IO α) : IO Unit :=
  report label (toString <$> action)

/-- Waits for a promise, and tells a failure in it from one that was thrown at once. -/
@[noinline] def outcome [ToString α] (promise : IO.Promise (Except IO.Error α)) : IO String := do
  return match ← IO.wait promise.result? with
  | some (.ok value) => toString value
  | some (.error error) => s!"fails later: {error}"
  | none => "dropped"

@[noinline] def await [ToString α] (label : String)
    (start : IO (IO.Promise (Except IO.Error α))) : IO Unit :=
  report label (start >>= outcome)

/-- Waits for a promise that must succeed. -/
@[noinline] def value (start : IO (IO.Promise (Except IO.Error α))) : IO α := do
  let some result ← IO.wait (← start).result? | throw (.userError "dropped")
  IO.ofExcept result

/-- Waits for a promise without holding it, so that `none` shows that its maker let it go. -/
@[noinline] def settled (start : IO (IO.Promise α)) : IO (Option α) := do
  let task ← IO.mkRef (← start).result?
  IO.wait (← task.get)
