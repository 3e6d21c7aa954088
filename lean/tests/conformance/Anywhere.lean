-- tags: os tasks respawns
-- run: GREETING=χαῖρε
import Effects.Basic

/-! Files and processes, as far as they are the same on Unix and on Windows. The children are this program. -/

open IO.FS IO.Process System

/-- The systems number and word their errors differently, so this shows only the constructor and the file. -/
def check {α : Type} [Repr α] (label : String) (action : IO α) : IO Unit :=
  try! label <| action.adapt fun
    | .alreadyExists file .. => .alreadyExists file 0 ""
    | .noFileOrDirectory file .. => .noFileOrDirectory file 0 ""
    | .unsatisfiedConstraints .. => .unsatisfiedConstraints 0 ""
    | error => error

def modes : IO Unit := do
  for (name, mode) in [("read", Mode.read), ("write", .write), ("writeNew", .writeNew),
      ("readWrite", .readWrite), ("append", .append)] do
    check s!"{name} a new file" (discard (Handle.mk name mode))
    writeFile "old" "first\r\nsecond\n"
    check s!"{name} an old file" do
      let file ← Handle.mk "old" mode
      if mode matches .read then file.getLine else file.putStr "α\n" *> pure ""
    check s!"{name}: contents" (readFile "old")
  for mode in [Mode.readWrite, .append] do
    writeFile "cut" "0123456789"
    check "truncated" do
      withFile "cut" mode fun file => do
        file.putStr "abc"
        file.flush
        file.truncate
      readFile "cut"
  let large : ByteArray := ⟨.ofFn (n := 100000) fun i => (i.val % 251).toUInt8⟩
  writeBinFile "large" large
  check "large" do return ((← readBinFile "large") == large, (← FilePath.metadata "large").byteSize)

def paths : IO Unit := do
  let leaf : FilePath := "tree" / "φύλλο"
  createDirAll ("tree" / "inner")
  writeFile leaf "12345"
  hardLink leaf ("tree" / "twin")
  check "entries" do return (← FilePath.readDir "tree").map (·.fileName) |>.qsort
  check "types" ([leaf, "tree"].mapM fun path => return (← path.metadata).type)
  check "real path" do return (← realPath ("tree" / "inner" / ".." / "φύλλο")) == (← IO.currentDir) / leaf
  check "rename over a file" (rename ("tree" / "twin") "old" *> readFile "old")
  check "remove a read-only file" do
    IO.setAccessRights "old" { user := { read := true } }
    removeFile "old"
    FilePath.pathExists "old"
  check "create again" (createDir "tree")
  check "remove what is not empty" (removeDir "tree")
  check "remove all" (removeDirAll "tree" *> FilePath.pathExists "tree")
  for operation in [removeFile, removeDir, (discard ·.metadata), (discard ·.readDir), (discard <| realPath ·)] do
    check "missing" (operation "absent")
  check "temporary" <| withTempFile fun file _ => file.putStr "kept" *> file.rewind *> file.getLine
  check "temporary folder" (withTempDir (·.isDir))

def locks : IO Unit := do
  let first ← Handle.mk "lock" .write
  let second ← Handle.mk "lock" .append
  first.lock
  check "beside an exclusive lock" (second.tryLock false)
  first.unlock
  check "alone" second.tryLock

def children : IO Unit := do
  let cmd := (← IO.appPath).toString
  let outcome (arguments : SpawnArgs) (input : Option String := none) := do
    let { exitCode, stdout, stderr } ← output arguments input
    return (exitCode, stdout, stderr)
  check "arguments" (outcome { cmd, args := #["echo", "two words", "", "\"quoted\"", "back\\", "α"] })
  check "input" do
    return (← outcome { cmd, args := #["copy"] } ("".pushn 'x' 3000)).2.1.length
  for env in [#[], #[("GREETING", some "hello")], #[("GREETING", none)]] do
    check "variable" (outcome { cmd, args := #["greet"], env })
  createDir "below"
  check "directory" (outcome { cmd, args := #["where"], cwd := "below" })
  check "inherited streams" do (← spawn { cmd, args := #["echo"] }).wait

  let child ← spawn { cmd, args := #["copy"], stdin := .piped, stdout := .piped }
  check "dialogue" (child.stdin.putStrLn "hello" *> child.stdin.flush *> child.stdout.getLine)
  check "running" child.tryWait
  let (stdin, child) ← child.takeStdin
  stdin.putStr "written as it closes"
  check "rest" do return (← child.stdout.readToEnd, ← child.wait)

  let child ← spawn { cmd, args := #["sleep"] }
  let waiter ← IO.asTask (prio := .dedicated) child.wait
  child.kill
  check "killed" do return (← IO.ofExcept waiter.get) != 0

def main : List String → IO UInt32
  | "echo" :: words => IO.println (repr words) *> IO.eprint "to the error stream\n" *> pure 3
  | ["greet"] => do IO.print (← IO.getEnv "GREETING"); exit 4
  | ["where"] => do IO.print (← IO.currentDir).fileName; return 0
  | ["sleep"] => IO.sleep 100000 *> pure 0
  | ["copy"] => do
    repeat
      let line ← (← IO.getStdin).getLine
      if line.isEmpty then break
      IO.print line
      (← IO.getStdout).flush
    return 0
  | _ => do modes; paths; locks; children; return 0
