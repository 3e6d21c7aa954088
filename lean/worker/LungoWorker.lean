module
public import LungoWorker.Bridge.Samples
public import LungoWorker.Facts
public import LungoWorker.Import
public import LungoWorker.Interface
public import LungoWorker.Program

/-! Reads one compiled module and writes what `cargo lungo dump` stores, as JSON. -/

public section
namespace LungoWorker
open Lean

/-- Changes with the form of the request or the reply. -/
def protocolVersion : Nat := 3

/-- `lungo_dump::worker::Request`. -/
structure Request where
  module : List String
  artifacts : List (List String × ImportArtifacts)
  primitives : List (String × String)
  samples : Option Bridge.Samples.Request
  deriving FromJson

/-- `lungo_dump::worker::Reply`. -/
structure Reply where
  adapter : Nat
  code : Bridge.Code
  interface : Bridge.Interface
  facts : Bridge.Facts
  promises : Array Bridge.Promise
  modules : Array (List String)
  warnings : Array String
  samples : Option Bridge.Samples.Found

variable [Bridge.Numbering] in
deriving instance ToJson for Reply

/-- What answers a request for samples. Only the program that is asked for those has one, so a dump need not build it. -/
abbrev Sampler := Scope → Interface.Plan → Findings → Bridge.Samples.Request → MetaM (Option Bridge.Samples.Found)

def reply (scope : Scope) (request : Request) (sampler : Sampler) : MetaM Json := do
  let plan ← Interface.plan scope
  let program ← Program.collect scope plan.roots
  let modules := (← getEnv).header.moduleNames.filter (!scope.isToolchain ·)
  let findings ← findingsOf scope (plan.documented ++ program.entryPoints) plan.checks
  let _ : Bridge.Numbering := ⟨program.id⟩
  return toJson {
    adapter := adapterVersion
    code := ← program.code scope
    interface := findings.markUnsafe plan.interface
    facts := findings.facts
    promises := findings.promises
    modules := modules.map (·.components.map (·.getString!))
    warnings := program.warnings
    samples := ← request.samples.bindM (sampler scope plan findings) : Reply }

/--
The argument is the protocol's version, and the request is on standard input. The reply is the last line
of standard output, where the project's own meta code may print first.
-/
unsafe def run (args : List String) (sampler : Sampler := fun _ _ _ _ => pure none) : IO UInt32 := do
  unless args == [toString protocolVersion] do
    throw <| .userError s!"this worker speaks protocol {protocolVersion}, not {args}"
  let request : Request ← IO.ofExcept (Json.parse (← (← IO.getStdin).getLine) >>= fromJson?)
  let stdout ← IO.getStdout
  let nameOf (parts : List String) : Name := parts.foldl .str .anonymous
  let arts := request.artifacts.foldl (fun all (module, arts) => all.insert (nameOf module) arts) {}
  let (env, scope) ← importRoot (nameOf request.module) arts
  let scope := { scope with primitives := .ofList request.primitives }
  let options := ({} : Options).set `maxRecDepth (100000 : Nat) |>.set `maxHeartbeats (0 : Nat)
  let context : Core.Context := { fileName := "lungo", fileMap := default, options }
  let (json, _) ← (reply scope request sampler).run'.toIO context { env }
  stdout.putStr ("\n" ++ json.compress)
  stdout.flush
  -- To return would be to free the environment first, and to wait for any task that an initialiser began.
  IO.Process.forceExit 0

end LungoWorker
