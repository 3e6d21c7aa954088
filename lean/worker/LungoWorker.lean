module
public import LungoWorker.Bridge.Sections
public import LungoWorker.Facts
public import LungoWorker.Import
public import LungoWorker.Interface
public import LungoWorker.Program

/-! Reads one compiled module and writes what `cargo lungo dump` stores, as JSON. -/

public section
namespace LungoWorker
open Lean

/-- Changes with the arguments or the shape of the reply. -/
def protocolVersion : Nat := 1

/-- `lungo_dump::worker::Reply`. -/
structure Reply where
  adapter : Nat
  code : Bridge.Code
  interface : Bridge.Interface
  facts : Bridge.Facts
  sections : Bridge.Sections
  modules : Array (List String)
  warnings : Array String

variable [Bridge.Numbering] in
deriving instance ToJson for Reply

def reply (scope : Scope) : MetaM Json := do
  let plan ← Interface.plan scope
  let program ← Program.collect scope plan.roots
  let modules := (← getEnv).header.moduleNames.filter (!scope.isToolchain ·)
  let _ : Bridge.Numbering := ⟨program.id⟩
  return toJson {
    adapter := adapterVersion
    code := ← program.code scope
    interface := plan.interface
    facts := ← factsOf scope (plan.documented ++ program.entryPoints) plan.checks
    sections := {}
    modules := modules.map (·.components.map (·.getString!))
    warnings := program.warnings : Reply }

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
