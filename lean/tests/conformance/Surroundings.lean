-- tags: os linux respawns
import Effects.Basic

/-! This program in unusual surroundings, which a shell sets up. -/

def inShell (label script : String) : IO Unit := try! label do
  let env := #[("APP", some (← IO.appPath).toString), ("SHELL", some "/bin/sh")]
  let { exitCode, stdout, stderr } ← IO.Process.output { cmd := "sh", args := #["-c", script], env }
  return (exitCode, stdout, stderr)

def main : List String → IO Unit
  | ["line"] => do IO.print (← (← IO.getStdin).getLine)
  | ["temporary"] => discard IO.FS.createTempDir
  | ["interleaved"] => do
    IO.print "a"; IO.eprint "b"; IO.print "c\nd"; IO.eprint "e"; IO.println "f"
    let terminal ← IO.FS.Handle.mk "/dev/stdout" .write
    terminal.putStr "g\nh"; IO.eprint "i"; terminal.flush
    IO.print "j"; IO.sleep 10; IO.eprint "k"
  | _ => do
    IO.FS.writeFile "lines" "one\ntwo\nthree\n"
    inShell "a terminal" "script -qec '\"$APP\" interleaved' /dev/null"
    inShell "a seekable input" "{ \"$APP\" line; echo and; cat; } < lines"
    inShell "a write-only input" "\"$APP\" line 0> sink"
    inShell "an empty TMPDIR" "TMPDIR= \"$APP\" temporary"
