-- tags: tasks
-- run: LEAN_NUM_THREADS=1 alone
-- run: LEAN_NUM_THREADS=4
import Effects.Basic

/-! Tasks and promises. Promises fix the order of events, so that the output never varies. -/

open IO (Promise)

initialize early : Bool × Bool ← do
  let task ← BaseIO.asTask IO.initializing
  return (← IO.hasFinished task, task.get)

/-- Each task waits for two more, so that far more wait than the pool has workers. -/
partial def fibonacci (n : Nat) : Nat :=
  if n < 2 then n else
    let tasks := [n - 1, n - 2].map fun k => Task.spawn fun _ => fibonacci k
    (tasks.map Task.get).sum

def values (n : Nat) : IO Unit := do
  try! "nested waits" (pure (fibonacci (n + 7)))
  for sync in [false, true] do
    for prio in [Task.Priority.default, .max, .dedicated] do
      let first := Task.spawn (prio := prio) fun _ => #[n, 2 ^ 70]
      let second := first.map (·.push 1) prio sync
      let third := second.bind (fun a => .spawn fun _ => a.reverse) prio sync
      let fourth ← BaseIO.mapTask (fun a => pure (a.size.toFloat / 2)) third prio sync
      let fifth ← BaseIO.bindTask fourth (fun x => BaseIO.asTask (pure (x, "x"))) prio sync
      try! s!"{prio} {sync}" do return (first.get, third.get, ← IO.wait fifth)
  try! "an exception" do IO.ofExcept (← IO.asTask (throw (.userError "thrown") : IO Nat)).get
  let source ← Promise.new (α := Nat)
  let chain (sync : Bool) : Task Nat := (n + 1000).fold (init := source.result!) fun i _ task =>
    if i % 2 == 0 then task.map (· + 1) (sync := sync) else task.bind (.pure <| · + i) (sync := sync)
  let chains := [chain false, chain true]
  try! "chains" do return (← chains.mapM (IO.hasFinished ·))
  source.resolve 0
  try! "chains" (pure (chains.map Task.get))
  let total ← IO.mkRef (#[] : Array Nat)
  let adders ← (List.range 8).mapM fun i => IO.asTask do
    for _ in [:500] do total.modify (·.push i)
  adders.forM (IO.ofExcept ·.get)
  try! "a shared reference" do return (← total.get).sum

def promises : IO Unit := do
  let promise ← Promise.new (α := String)
  let log ← IO.mkRef (#[] : Array String)
  for name in ["a", "b", "c"] do
    discard <| BaseIO.mapTask (t := promise.result!) (sync := true) fun value =>
      log.modify (·.push (name ++ value))
  let mapped := promise.result?.map (·.isSome)
  let states : IO (List IO.TaskState) := return [← IO.getTaskState promise.result?, ← IO.getTaskState mapped]
  try! "before" states
  promise.resolve "1"
  promise.resolve "2"
  try! "continuations ran at once" log.get
  try! "after" do discard (IO.wait mapped); states
  let dropped ← (·.result?) <$> Promise.new (α := Nat)
  try! "dropped" (IO.wait dropped)
  let never ← Promise.new (α := Nat)
  let late ← BaseIO.asTask (IO.sleep 10 *> pure 2)
  try! "waitAny" (IO.waitAny [never.result!, late])
  try! "the first that has finished" (IO.waitAny [never.result!, .pure 1, late])
  try! "waitAny'" do return (← IO.waitAny' [never.result!, late]).2.length
  let unwanted := never.result!.map (sync := true) fun n => dbgTrace "an unwanted task ran" fun _ => n
  try! "unwanted" (IO.getTaskState unwanted)
  never.resolve 0

def cancelling : IO Unit := do
  let (started, gate) := (← Promise.new (α := Unit), ← Promise.new (α := Unit))
  let task ← BaseIO.asTask do
    let before ← IO.checkCanceled
    started.resolve ()
    discard (IO.wait gate.result?)
    return (before, ← IO.checkCanceled)
  let heir ← BaseIO.mapTask (fun _ => IO.checkCanceled) task
  discard (IO.wait started.result?)
  try! "state" (IO.getTaskState task)
  IO.cancel task
  gate.resolve ()
  try! "cancelled" do return (task.get, heir.get, ← IO.checkCanceled)
  IO.cancel task
  try! "a later dependent" do return (← BaseIO.mapTask (fun _ => IO.checkCanceled) task).get

/-- While the only worker is busy, tasks queue up. -/
def priorities : IO Unit := do
  let (busy, go) := (← IO.mkRef false, ← IO.mkRef false)
  discard <| BaseIO.asTask (busy.set true *> await go.get)
  await busy.get
  let order ← IO.mkRef (#[] : Array (Nat × Nat))
  let tasks ← [0, 8, 3, 0, 8].zipIdx.mapM fun entry =>
    BaseIO.asTask (prio := entry.1) (order.modify (·.push entry))
  try! "queued" (tasks.mapM (IO.getTaskState ·))
  try! "dedicated passes them" do return (← BaseIO.asTask order.get .dedicated).get
  go.set true
  tasks.forM (discard <| IO.wait ·)
  try! "order" order.get

initialize kept : IO.Ref (Option (Promise Unit)) ← IO.mkRef none

/-- The end of `main` cancels running tasks, and waits for them. -/
def outliving : IO Unit := do
  let promise ← Promise.new (α := Unit)
  discard <| IO.mapTask (fun _ => IO.println "never") promise.result?
  kept.set promise
  discard <| IO.asTask do
    await IO.checkCanceled
    IO.println "a pool task outlives main"
  discard <| IO.asTask (prio := .dedicated) do
    await IO.checkCanceled
    IO.sleep 50
    IO.eprintln "so does a dedicated one"

def main (args : List String) : IO Unit := do
  try! "in an initialiser" (pure early)
  values args.length; promises; cancelling
  if args == ["alone"] then priorities
  outliving
