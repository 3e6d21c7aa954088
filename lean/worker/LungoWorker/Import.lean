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
    return (env.setMainModule root, scope)

end LungoWorker
