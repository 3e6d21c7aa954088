-- tags: os unix
import Effects.Basic

/-! Files, directories and streams, with each way in which they fail. -/

open IO.FS System

def bytesOf (path : FilePath) : IO (Array UInt8) := (·.data) <$> readBinFile path

def sizeOn (path : FilePath) : IO UInt64 := (·.byteSize) <$> path.metadata

def modes : IO Unit := do
  for (name, mode) in [("read", Mode.read), ("write", .write), ("writeNew", .writeNew),
      ("readWrite", .readWrite), ("append", .append)] do
    try! s!"{name} a new file" (discard (Handle.mk name mode))
    try! s!"{name} a directory" (discard (Handle.mk "." mode))
    writeFile "old" "first\nsecond\n"
    try! s!"{name}: getLine" do (← Handle.mk "old" mode).getLine
    try! s!"{name}: read" do return (← (← Handle.mk "old" mode).read 3).data
    try! s!"{name}: putStr" do (← Handle.mk "old" mode).putStr "α"
    try! s!"{name}: write nothing" do (← Handle.mk "old" mode).write .empty
    try! s!"{name}: contents" (readFile "old")
    try! s!"{name}: truncate" do (← Handle.mk "old" mode).truncate
    try! s!"{name}: contents" (readFile "old")

def buffering : IO Unit := do
  let file ← Handle.mk "held" .write
  for size in [10, 4000, 86, 1, 10000, 3] do
    file.write ⟨.replicate size 120⟩
    try! s!"on disk after {size} more" (sizeOn "held")
  file.flush
  try! "after flush" (sizeOn "held")
  file.putStr "tail"
  try! "after close" (sizeOn "held")

  writeFile "mixed" "one\ntwo\nthree\n"
  let file ← Handle.mk "mixed" .readWrite
  try! "line" file.getLine
  file.putStr "TWO"
  file.flush
  try! "the line after a write" file.getLine
  file.truncate
  file.rewind
  try! "nothing" do return (← file.read 0).data
  try! "more than there is" do return (← file.read 1000).data
  try! "at the end" file.getLine
  withFile "mixed" .append (·.putStr "grown")
  try! "past an earlier end" file.getLine
  try! "too much" do return (← file.read (0 - 1)).size
  try! "terminal" file.isTty

  for mode in [Mode.readWrite, .append] do
    writeFile "cut" "0123456789"
    withFile "cut" mode fun file => do
      file.putStr "abc"
      file.truncate
    try! "truncated with output held back" (readFile "cut")

  let large : ByteArray := ⟨.ofFn (n := 100000) fun i => (i.val % 251).toUInt8⟩
  writeBinFile "large" large
  try! "large" do return (← readBinFile "large") == large
  try! "a full device" do
    let full ← Handle.mk "/dev/full" .write
    full.putStr "x"
    full.flush

def encodings : IO Unit := do
  writeFile "nul" "a\x00b\nc\r\n\nlast"
  try! "NUL in a line" (lines "nul")
  for bad in [#[0xff], #[0xc3], #[0x80, 0x80, 0x41], #[0xe2, 0x82, 0x41], #[0xc0, 0xaf],
      #[0xed, 0xa0, 0x80], #[0xf4, 0x90, 0x80, 0x80], #[0xce, 0xb1, 0xb1, 0xff, 0xfe]] do
    writeBinFile "bad" ⟨#[0x3c] ++ bad⟩
    try! s!"getLine {bad}" do return (← (← Handle.mk "bad" .read).getLine).toList.map Char.toNat
  try! "readFile of invalid UTF-8" (readFile "bad")

def paths : IO Unit := do
  createDirAll "tree/inner"
  writeFile "tree/leaf" "12345"
  hardLink "tree/leaf" "tree/twin"
  discard <| IO.Process.run { cmd := "sh", args := #["-c",
    "ln -s leaf tree/link; ln -s loop loop; touch -d @-1.25 tree/leaf; touch tree/$(printf '\\377')"] }
  try! "entries" do return (← FilePath.readDir "tree").map (·.path.toString) |>.qsort
  try! "file" (FilePath.metadata "tree/link")
  for path in (["tree/link", "tree", "/dev/null"] : List FilePath) do
    try! s!"type of {path}" do return (← path.symlinkMetadata).type
  try! "real path" do return (← realPath "tree/inner/../link") == (← IO.currentDir) / "tree/leaf"
  rename "tree/twin" "moved"
  try! "moved" (bytesOf "moved")
  IO.setAccessRights "moved" { user := { read := true, execution := true }, other := { write := true } }
  try! "rights" (IO.Process.run { cmd := "stat", args := #["-c%a", "moved"] })
  let operations : List (String × (FilePath → IO Unit)) := [
    ("open", fun path => discard (Handle.mk path .read)),
    ("readFile", fun path => discard (readFile path)),
    ("metadata", fun path => discard path.metadata),
    ("symlinkMetadata", fun path => discard path.symlinkMetadata),
    ("readDir", fun path => discard path.readDir),
    ("realPath", fun path => discard (realPath path)),
    ("chmod", (IO.Prim.setAccessRights · 0o700)),
    ("link to", hardLink "moved"), ("link from", (hardLink · "moved")),
    ("rename from", (rename · "no/where")), ("removeDir", removeDir), ("removeFile", removeFile),
    ("createDir", createDir)]
  for (name, operation) in operations do
    for path in ["no/such", "", "tree", "moved/below", "loop/x", "a\x00b", "".pushn 'n' 256] do
      try! s!"{name} {repr (path.take 12).copy}" (operation path)
  try! "rename to NUL" (rename "moved" "a\x00b")
  try! "rename onto a directory" (rename "moved" "tree")
  removeFile "moved"
  removeDir "tree/inner"
  try! "removed" do return (← FilePath.pathExists "moved", ← FilePath.isDir "tree/inner")

def locks : IO Unit := do
  let first ← Handle.mk "lock" .write
  let second ← Handle.mk "lock" .read
  first.lock
  try! "shared beside exclusive" (second.tryLock false)
  first.unlock
  first.lock false
  try! "exclusive beside shared" second.tryLock
  try! "shared beside shared" (second.tryLock false)
  first.unlock
  try! "alone" second.tryLock

def temporaries : IO Unit := do
  let check (path : FilePath) : IO Unit := do
    try! "name" (pure (path.fileName.map fun name => (name.startsWith "tmp.", name.length)))
    try! "rights" (IO.Process.run { cmd := "stat", args := #["-c%a %F", path.toString] })
  withTempDir check
  withTempFile fun file path => do
    check path
    file.putStr "kept"
    file.rewind
    try! "read back" file.getLine

def streams : IO Unit := do
  let stdin ← IO.getStdin
  try! "stdin" do return (← stdin.getLine, (← stdin.read 4).data, ← stdin.getLine, ← stdin.getLine)
  try! "terminal" stdin.isTty
  try! "reading stdout" do return (← (← IO.getStdout).read 1).data
  try! "writing stdin" (stdin.putStr "x")
  let buffer ← IO.mkRef { data := "typed\n".toUTF8 : Stream.Buffer }
  try! "redirected input" (IO.withStdin (.ofBuffer buffer) do (← IO.getStdin).getLine)
  try! "isolated" <| withIsolatedStreams do
    IO.print "out "
    IO.eprint "err "
    allocprof "profile" (pure ())
    let task ← IO.asTask (prio := .dedicated) (IO.println "another thread is not redirected")
    IO.ofExcept task.get

def main : IO Unit := do
  modes; buffering; encodings; paths; locks; temporaries; streams
