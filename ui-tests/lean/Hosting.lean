import Std.Sync.Mutex

/-! Work for the tests of threads, stacks, memory, tasks and errors in a host process. -/

/-! ## Stack -/

/-- Recurses `n` deep, and returns `n`. -/
def descend : Nat → Nat
  | 0 => 0
  | n + 1 => (descend n * 3 + 3) / 3

mutual
partial def isEven (n : UInt32) : Bool := if n == 0 then true else isOdd (n - 1)
private partial def isOdd (n : UInt32) : Bool := if n == 0 then false else isEven (n - 1)
end

inductive Chain where
  | stop
  | link (rest : Chain)

def chainOf (length : Nat) : Chain := length.repeat .link .stop

def Chain.length : Chain → Nat
  | .stop => 0
  | .link rest => rest.length + 1

/-! ## Memory -/

/-- Stays on Lean's heap. -/
structure Ledger where private mk ::
  private entries : List String

def ledgerOf (size : Nat) : Ledger := ⟨(List.range size).map toString⟩

def Ledger.size (ledger : Ledger) : Nat := ledger.entries.length

def parse (text : String) : Except String Nat :=
  text.toNat?.elim (.error s!"not a number: {text}") .ok

def demand (text : String) : IO Nat := IO.ofExcept (parse text)

def pick (words : Array String) (index : Nat) (h : index < words.size) : String := words[index]

/-! ## Tasks -/

/-- A promise. -/
structure Gate where private mk ::
  private promise : IO.Promise String

def Gate.new : BaseIO Gate := .mk <$> IO.Promise.new

def Gate.release (gate : Gate) (word : String) : BaseIO Unit := gate.promise.resolve word

/-- The word, twice, computed in the pool. -/
def Gate.echo (gate : Gate) : Task (Option String) :=
  gate.promise.result?.map (·.map fun word => word ++ word)

def Gate.word (gate : Gate) : Task String := gate.promise.result!

def descendLater (n : Nat) : Task Nat := .spawn fun _ => descend n

def add (first second : Task Nat) : Task Nat := first.bind fun a => second.map (a + ·)

def inPool (action : BaseIO Nat) : BaseIO (Task Nat) := action.asTask

def untilCancelled : BaseIO (Task Bool) := BaseIO.asTask do
  while !(← IO.checkCanceled) do IO.sleep 1
  return true

/-- A number behind a mutex. -/
structure Tally where private mk ::
  private mutex : Std.Mutex Nat

def Tally.new : BaseIO Tally := .mk <$> Std.Mutex.new 0

/-- Runs `amount` with the mutex locked. -/
def Tally.add (tally : Tally) (amount : BaseIO Nat) : BaseIO Nat :=
  tally.mutex.atomically do
    let more ← amount
    modifyGet fun total => (total + more, total + more)

/-- A constant that waits for a task, while other tasks wait for the constant. -/
@[noinline] private def awaited : Nat := (dbgSleep 50 fun _ => Task.spawn fun _ => descend 5).get

def crowd (size : Nat) : Nat :=
  ((List.range size).map fun i => Task.spawn fun _ => awaited + i).map Task.get |>.sum

/-- Each of `size` tasks takes one mutex, and waits inside it for a task of its own. -/
def nestedWaits (size : Nat) : BaseIO Nat := do
  let mutex ← Std.Mutex.new 0
  let tasks ← (List.range size).mapM fun i => BaseIO.asTask <| mutex.atomically do
    let more ← IO.wait (← BaseIO.asTask (pure i))
    modify (· + more)
  for task in tasks do IO.wait task
  mutex.atomically get

/-- Holds a mutex that `size` tasks want, until a task that is queued after them has run. -/
def rescue (size : Nat) (polling : Bool) : BaseIO Nat := do
  let mutex ← Std.Mutex.new 0
  let tasks ← mutex.atomically do
    let tasks ← (List.range size).mapM fun _ => BaseIO.asTask (mutex.atomically (modify (· + 1)))
    let done ← IO.Promise.new (α := Unit)
    discard <| BaseIO.asTask (done.resolve ())
    if polling then
      while !(← done.isResolved) do IO.sleep 1
    else
      discard <| IO.wait done.result?
    return tasks
  for task in tasks do IO.wait task
  mutex.atomically get

/-- The word's length plus `length`, through so many tasks. -/
def Gate.relay (gate : Gate) (length : Nat) (sync : Bool) : Task Nat :=
  length.repeat (·.map (· + 1) (sync := sync)) (gate.promise.result?.map (·.getD "" |>.length))

/-- The first of `length` gates, each of which is dropped when the one before it is. -/
def Gate.dominoes (last : Gate) (length : Nat) : BaseIO Gate :=
  length.foldM (init := last) fun _ _ next => do
    let gate ← Gate.new
    discard <| BaseIO.mapTask (·.forM next.release) gate.promise.result? (sync := true)
    return gate

def ledgerLater (size : Nat) : Task Ledger := .spawn fun _ => ledgerOf size

def power (base exponent : Nat) : Nat := base ^ exponent

/-! ## Output and errors -/

def firstWord (words : Array String) : String := words[0]!

def readLine : IO String := do (← IO.getStdin).getLine

@[noinline] private def noisy : Nat := dbgTrace "computed" fun _ => 5

def plusNoisy (n : Nat) : Nat := n + noisy

def childEnvironment : IO String :=
  IO.Process.run { cmd := "/usr/bin/env", inheritEnv := false, env := #[("Z", "1"), ("A", "2")] }

def clock : BaseIO Nat := IO.monoMsNow

def temporaryFolder : IO String := toString <$> IO.FS.createTempDir

def say (text : String) : IO Unit := IO.print text

def sayAround (action : BaseIO Unit) : IO Unit := do
  IO.print "<"
  action
  IO.println ">"

def readText (path : String) : IO String := IO.FS.readFile path

def openFile (path : String) : IO Unit := discard (IO.FS.Handle.mk path .read)

private def errors : Array IO.Error :=
  let plain : Array (UInt32 → String → IO.Error) := #[.otherError, .resourceBusy, .resourceVanished,
    .unsupportedOperation, .hardwareFault, .unsatisfiedConstraints, .illegalOperation, .protocolError,
    .timeExpired, .interrupted "file", .noFileOrDirectory "file"]
  let named : Array (Option String → UInt32 → String → IO.Error) := #[.alreadyExists,
    .invalidArgument, .permissionDenied, .resourceExhausted, .inappropriateType, .noSuchThing]
  let makers := plain ++ named.map (· none) ++ named.map (· "file")
  makers.flatMap (fun make => #[make 7 "Some Details", make (0 - 7) "Émile", make 0 ""]) ++
    #[.unexpectedEof, .userError "Mine"]

/-- How Lean prints each kind of error. -/
def wordings : Array String := errors.map toString

/-- Throws the error that `wordings` has at `index`. -/
def raise (index : Nat) : IO Unit := errors[index]?.forM throw

/-- How Lean prints what `action` throws. -/
def caught (action : IO Unit) : BaseIO (Option String) := do
  let .error error ← action.toBaseIO | return none
  return toString error
