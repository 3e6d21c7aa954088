module
public import LungoWorker.Initializers

/-!
Imports the root with notation, instances and the compiler's tables loaded.

Lean would run every `initialize` block on the way. A program's own blocks may fail, write files or call
an extern that exists only in Rust, so only those that the elaborator needs are run.
-/

public section
namespace LungoWorker
open Lean

private unsafe def runElaboratorInitializers (scope : Scope) (env : Environment) : IO Unit := do
  let modules := env.header.moduleNames.filter (!scope.isToolchain ·)
  interpretedModInits.modify (modules.foldl NameSet.insert ·)
  let all := modules.flatMap (initializersIn env regularInitAttr)
  let roots := all.filter (·.servesElaborator scope env) |>.map (·.name)
  let needed := scope.search (α := Empty) env roots (fun _ _ => none) (scope.inToolchain env)
  let needed := NameSet.ofArray (needed.toOption.getD #[])
  for init in all do
    unless needed.contains init.name do continue
    match init.constant with
    | some constant => runInit env {} constant init.action
    | none => (← IO.ofExcept (env.evalConst (checkMeta := false) (IO Unit) {} init.action))

/-- The modules that `module` sees, each with whether it sees what is private there too. -/
private partial def visit (env : Environment) (module : Name) (seesAll : Bool) : StateM (NameMap Bool) Unit := do
  if ((← get).find? module).any (· || !seesAll) then return
  modify (·.insert module seesAll)
  let some index := env.getModuleIdx? module | return
  for i in env.header.moduleData[index.toNat]!.imports do
    if seesAll || i.isExported then visit env i.module (seesAll && i.importAll)

/--
The worker imports all that is private. So that Lean's search answers as it does in the root, this hides the project's
instances that the root cannot see. A decision procedure stays, since all give the same answer.
-/
private def hideUnseenInstances (scope : Scope) (env : Environment) : Environment := Id.run do
  unless (env.getModuleIdx? scope.root).any (env.header.moduleData[·.toNat]!.isModule) do return env
  let (_, seen) := (visit env scope.root true).run {}
  let mut env := env
  for module in env.header.moduleNames, data in env.header.moduleData do
    if scope.isToolchain module then continue
    for name in data.constNames do
      let some entry := (Meta.instanceExtension.getState env).instanceNames.find? name | continue
      if (seen.find? module).any (· || !isPrivateName name) || entry.keys[0]? == some (.const ``Decidable 1) then continue
      env := Meta.instanceExtension.modifyState env (·.eraseCore name)
  return env

/-- The environment that holds `root` and `Init`. Lake has given `arts` for modules that are in its cache. -/
unsafe def importRoot (root : Name) (arts : NameMap ImportArtifacts) : IO (Environment × Scope) := do
  enableInitializersExecution
  withImporting do
    let imports : Array Import := #[{ module := `Init }, { module := root }]
    let (_, state) ← importModulesCore imports (arts := arts) |>.run
    let bare ← finalizeImport state imports {} (leakEnv := false) (loadExts := false)
    let scope ← Scope.survey bare root
    runElaboratorInitializers scope bare
    let env ← finalizeImport state imports {} (leakEnv := false) (loadExts := true)
    return ((hideUnseenInstances scope env).setMainModule root, scope)

end LungoWorker
