import LungoWorker.Facts
import LungoWorker.Import
import LungoWorker.Interface
import LungoWorker.Program

/-! Reads one compiled module and writes what `cargo lungo dump` stores, as JSON. -/

namespace LungoWorker
open Lean

/-- Changes with the arguments or the shape of the reply. -/
def protocolVersion : Nat := 1

/-- The fields of `lungo_dump::worker::Reply`. -/
def reply (scope : Scope) : MetaM Json := do
  let plan ← Interface.plan scope
  let program ← Program.collect scope plan.roots
  let modules := (← getEnv).header.moduleNames.filter (!scope.isToolchain ·)
  return .mkObj [
    ("adapter", toJson adapterVersion),
    ("code", ← program.toJson scope),
    ("interface", plan.json program.id),
    ("facts", ← factsJson scope (plan.documented ++ program.entryPoints) plan.checks),
    ("modules", toJson (modules.map (·.components.map (·.getString!)))),
    ("warnings", toJson program.warnings)]

/--
The arguments are the protocol's version, the file for the reply, and each component of the module's
name. The reply stays off standard output, where the project's own meta code may print.
-/
unsafe def run (args : List String) : IO UInt32 := do
  let version :: output :: components := args
    | throw <| .userError "usage: PROTOCOL OUTPUT COMPONENT..."
  unless version == toString protocolVersion do
    throw <| .userError s!"this worker speaks protocol {protocolVersion}, not {version}"
  let (env, scope) ← importRoot (components.foldl .str .anonymous)
  let options := ({} : Options).set `maxRecDepth (100000 : Nat) |>.set `maxHeartbeats (0 : Nat)
  let context : Core.Context := { fileName := "lungo", fileMap := default, options }
  let (json, _) ← (reply scope).run'.toIO context { env }
  IO.FS.writeFile output json.compress
  return 0

end LungoWorker
