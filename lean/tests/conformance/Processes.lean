-- tags: os unix respawns slow
-- run: GREETING=χαῖρε
import Std.Time.DateTime.Timestamp
import Std.Time.Zoned.Database
import Effects.Basic

/-! Child processes, the environment, clocks and randomness, and what is flushed at exit. -/

open IO.Process

def shell (script : String) : SpawnArgs := { cmd := "sh", args := #["-c", script] }

def outcome (arguments : SpawnArgs) (input : Option String := none) : IO (UInt32 × String × String) := do
  let { exitCode, stdout, stderr } ← output arguments input
  return (exitCode, stdout, stderr)

/-- Runs this program with an argument. -/
def again (part : String) : IO Unit := do
  try! part (outcome { cmd := (← IO.appPath).toString, args := #[part] })

/-- It has a process of its own, as Valgrind hides from its guest that a child could not start. -/
def unstartable : IO Unit := do
  try! "no such program" (outcome { cmd := "./missing" })
  try! "not on the path" (outcome { cmd := "sh", env := #[("PATH", "below")] })
  try! "not executable" (outcome { cmd := "below/plain", setsid := true })
  try! "no such directory" (outcome { cmd := "ls", cwd := "missing" })
  try! "a file as directory" (outcome { cmd := "ls", cwd := "below/plain" })
  try! "complaint on our stderr" do (← spawn { cmd := "./missing" }).wait

def starting : IO Unit := do
  try! "streams and code" (outcome (shell "echo out; echo err >&2; exit 3"))
  try! "input" (outcome { cmd := "tr", args := #["a-z", "A-Z"] } "shout α")
  try! "more than a pipe holds" do
    let (_, out, err) ← outcome (shell "seq 50000 >&2; seq 60000")
    return (out.length, err.length)
  try! "signal" (outcome (shell "kill -TERM $$"))
  try! "run" (run (shell "echo no >&2; exit 1"))
  let variables := shell "echo \"$GREETING|$ADDED\""
  try! "added" (outcome { variables with env := #[("ADDED", "1"), ("ADDED", "2"), ("A=B", "3"), ("", "4")] })
  try! "removed" (outcome { variables with env := #[("GREETING", none)] })
  try! "cleared" (outcome { cmd := "env", inheritEnv := false, env := #[("ONLY", "this")] })
  IO.FS.createDir "below"
  IO.FS.writeFile "below/plain" ""
  try! "directory" (outcome { cmd := "ls", cwd := "below" })
  again "unstartable"
  try! "inherited streams" do (← spawn (shell "echo from the child")).wait
  try! "no streams" do (← spawn { shell "cat; echo lost" with stdin := .null, stdout := .null }).wait

def controlling : IO Unit := do
  -- Native Lean leaks a child whose `pid` is read, so its pipes never close.
  let child ← spawn { shell "echo $$" with stdout := .piped }
  try! "pid" do return ((← child.stdout.getLine) == s!"{child.pid}\n", ← child.wait)

  let child ← spawn { cmd := "cat", stdin := .piped, stdout := .piped }
  child.stdin.putStrLn "echo"
  child.stdin.flush
  try! "dialogue" child.stdout.getLine
  try! "running" child.tryWait
  try! "rewinding a pipe" child.stdout.rewind
  let (stdin, child) ← child.takeStdin
  stdin.putStr "written as it closes"
  try! "rest" child.stdout.readToEnd
  try! "wait" child.wait
  try! "wait again" child.wait
  try! "tryWait again" child.tryWait
  try! "kill when gone" child.kill

  let child ← spawn { cmd := "true", stdin := .piped }
  let code ← IO.mkRef none
  await do
    code.set ((← child.tryWait.toBaseIO).toOption.bind id)
    return (← code.get).isSome
  try! "polled" code.get
  try! "closed pipe" (child.stdin.putStr "x" *> child.stdin.flush)

  let child ← spawn { cmd := "sleep", args := #["60"] }
  let waiter ← IO.asTask (prio := .dedicated) child.wait
  IO.sleep 20
  child.kill
  try! "killed during a wait" (IO.ofExcept waiter.get)

  let leader ← spawn { shell "sleep 200 & echo started; wait" with stdout := .piped, setsid := true }
  try! "leader" leader.stdout.getLine
  leader.kill
  try! "its whole group is killed" do return (← leader.stdout.readToEnd, ← leader.wait)

def surroundings : IO Unit := do
  for name in ["GREETING", "ABSENT", "", "GREETING\x00", "GREETING="] do
    try! s!"variable {repr name}" (IO.getEnv name)
  let start ← getCurrentDir
  setCurrentDir "below"
  try! "moved" do return (← IO.currentDir) == start / "below"
  try! "into a file" (setCurrentDir "plain")
  IO.FS.removeFile "plain"
  IO.FS.removeDir (start / "below")
  try! "in a removed directory" IO.currentDir
  setCurrentDir start
  try! "parent" do return (← run (shell "echo $PPID")) == s!"{← getPID}\n"
  try! "threads differ" do return (← IO.getTID) != (← BaseIO.asTask IO.getTID .dedicated).get
  try! "initializing" IO.initializing
  try! "random" do
    let sizes ← [0, 1, 5000].mapM fun size => (·.size) <$> IO.getRandomBytes size
    return (sizes, (← IO.getRandomBytes 16) == (← IO.getRandomBytes 16))
  try! "too random" do return (← IO.getRandomBytes (0 - 1)).size
  try! "heartbeats" do
    IO.setNumHeartbeats 5000000
    IO.addHeartbeats 2000000
    return (← IO.getNumHeartbeats) / 1000000

def clocks : IO Unit := do
  let (milliseconds, nanoseconds) := (← IO.monoMsNow, ← IO.monoNanosNow)
  let (line, _) ← IO.FS.withIsolatedStreams (timeit "nap" (IO.sleep 20))
  try! "timeit" (pure (line.startsWith "nap ", line.endsWith "s\n"))
  let passed := [(← IO.monoMsNow) - milliseconds, ((← IO.monoNanosNow) - nanoseconds) / 1000000]
  try! "monotonic" (pure (passed.map fun time => 20 ≤ time && time < 20000))
  let date := (← run { cmd := "date", args := #["+%s"] }).trimAscii.toInt!
  try! "wall" do return decide (((← Std.Time.Timestamp.now).val.second.val - date).natAbs < 20)
  try! "zone database" do
    let rules ← Std.Time.Database.defaultGetZoneRules "Europe/Paris"
    return (rules.transitions.size, rules.transitions.back?)
  try! "Windows transition" (discard (Std.Time.Database.Windows.getNextTransition "UTC" 0 true))
  try! "Windows zone" (Std.Time.Database.Windows.getLocalTimeZoneIdentifierAt 0)

/-- Each way to end with a file still open. -/
def endings : IO Unit := do
  for ending in ["return", "exit", "force", "fatal"] do
    again ending
    try! "left in the file" (IO.FS.readFile ending)

def main : List String → IO Unit
  | ["unstartable"] => unstartable
  | [ending] => do
    let file ← IO.FS.Handle.mk ending .write
    file.putStr "held back"
    Runtime.forget file
    IO.print "no line end"
    if ending == "exit" then exit 4
    if ending == "force" then forceExit 5
    if ending == "fatal" then
      let promise ← IO.Promise.new
      discard <| BaseIO.asTask do promise.resolve (2 ^ (2 ^ 32 + (← IO.monoMsNow)))
      IO.println (← IO.wait (promise.resultD 0))
  | _ => do starting; controlling; surroundings; clocks; endings
