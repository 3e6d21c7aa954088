-- tags: os unix respawns

/-! A script without `#!` is given to the shell. -/

def main : IO Unit := do
  IO.FS.writeFile "script" "echo \"hello, $1\"\nexit 3\n"
  IO.setAccessRights "script" { user := { read := true, execution := true } }
  let output ← IO.Process.output { cmd := "./script", args := #["world"] }
  IO.println (repr (output.exitCode, output.stdout, output.stderr))
