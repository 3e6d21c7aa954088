import Std.Internal.UV.System
import Net.Basic

/-! What differs between two runs is compared with another source, or with itself. -/

open Std.Internal.UV.System

namespace Queries

def shell (script : String) : IO String := IO.Process.run { cmd := "sh", args := #["-c", script] }

def machine : IO Unit := do
  check "host" osGetHostname
  report "uname" (reprStr <$> osUname)
  report "user" (reprStr <$> osGetPasswd)
  for group in [0, 1, 54321] do report s!"group {group}" (reprStr <$> osGetGroup group)
  check "processors" do
    return (← cpuInfo).map fun (cpu : CPUInfo) => (cpu.model, cpu.times.idle != 0, cpu.times.user % 10)
  check "uptime" do
    let listed := ((← IO.FS.readFile "/proc/uptime").takeWhile Char.isDigit).toNat!
    let seconds := (← uptime).toNat
    return listed ≤ seconds && seconds < listed + 60
  let total ← totalMemory
  check "memory" do return (total, ← constrainedMemory)
  for (label, query) in [("free", freeMemory), ("available", availableMemory)] do
    check label do return total / 1024 < (← query) && (← query) < total
  for interface in ← Std.Net.interfaceAddresses do
    let { name, physicalAddress, isLoopback, address, netMask } := interface
    IO.println s!"{name} {physicalAddress.octets.toList} {isLoopback} {address} {netMask}"

def process : IO Unit := do
  let pid ← osGetPid
  check "pid" do return pid == (← IO.Process.getPID).toUInt64
  check "parent" osGetPpid
  check "executable" do return (← exePath) == (← IO.appPath).toString
  check "title" do return (← IO.FS.realPath (← getProcessTitle)) == (← IO.appPath)
  for title in ["tïtle", "", "a\x00b"] do check "set title" (setProcessTitle title *> getProcessTitle)
  check "priority" do return (← osGetPriority 0, ← osGetPriority pid)
  for priority in [19, 20, -21] do
    check s!"set priority {priority}" (osSetPriority pid priority *> osGetPriority pid)
  check (α := Bool) "clock" do
    let start ← hrtime
    IO.sleep 20
    return (← hrtime) - start ≥ 20000000
  check (α := List Bool) "usage" do
    let usage ← getrusage
    return [usage.userTime + usage.systemTime < 1000000, usage.maxRSS > 1000, usage.maxRSS < 10000000,
      usage.ixRSS == 0, usage.minFlt > 0, usage.nSwap == 0, usage.signals == 0, usage.voluntaryCS > 0]
  for size in [0, 1, 10000] do
    check s!"random {size}" do
      let bytes ← value (random size)
      let seen := bytes.foldl (fun seen byte => seen ||| 1 <<< byte.toNat) 0
      return (bytes.size, seen == 2 ^ 256 - 1)
  await "too much randomness" (random 0x80000000)

def directories : IO Unit := do
  let start ← cwd
  IO.FS.createDir "inner"
  IO.FS.writeFile "file" ""
  for path in ["missing", "file", "", "a\x00b", "inner"] do
    check s!"enter {repr path}" do
      chdir path
      return ((← cwd) == start ++ "/inner", (← cwd) == (← IO.currentDir).toString)
  chdir start

def environment : IO Unit := do
  let name := "LUNGO_CASE"
  let views : IO String := do
    let listed := (← osEnviron).filter (·.1 == name)
    return s!"{← osGetenv name} {← IO.getEnv name} {listed} {← shell ("printf %s ${" ++ name ++ "-unset}")}"
  report "inherited" views
  for text in ["a=é", "", "".pushn 'x' 2000] do report "set" (osSetenv name text *> views)
  report "unset" (osUnsetenv name *> views)
  for bad in ["", "A=B", "A\x00B"] do
    check s!"get {repr bad}" (osGetenv bad)
    check s!"set {repr bad}" (osSetenv bad "x")
    check s!"unset {repr bad}" (osUnsetenv bad)
  check "NUL in a value" (osSetenv name "a\x00b")
  for home in ["/some/where/", ""] do check "home" (osSetenv "HOME" home *> osHomedir)
  check "home from the user database" (osUnsetenv "HOME" *> osHomedir)
  let names := ["TEMPDIR", "TEMP", "TMP", "TMPDIR"]
  names.forM osUnsetenv
  check "temporary" osTmpdir
  for name in names do check name (osSetenv name s!"/{name}/" *> osTmpdir)
  for path in ["/", "/a//", ""] do check "temporary" (osSetenv "TMPDIR" path *> osTmpdir)

def run : IO Unit := machine *> directories *> environment *> process

end Queries
