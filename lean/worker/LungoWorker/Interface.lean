module
public import LungoWorker.Interface.Exports
public import LungoWorker.Interface.Functions

/-! What a module offers to Rust. -/

public section
namespace LungoWorker.Interface
open Lean Meta

/-- What the Rust API needs from the rest of the dump. -/
structure Plan where
  interface : Bridge.Interface
  /-- The IR declarations that it calls. -/
  roots : Array Name
  /-- The functions, types, constructors and projections that it shows. -/
  documented : Array Name
  /-- For a function or constructor, the constants that the checks of its arguments use. -/
  checks : NameMap (Array Name)

/-- Describes the type that `info` declares, so that it is exported even if nothing mentions it. -/
private def declareType (info : ConstantInfo) : BuildM Unit := forallTelescopeReducing info.type fun params _ => do
  for param in params do
    let decl ← param.fvarId!.getDecl
    let isFamily := (← isTypeFormerType decl.type) && !(← isUniverse decl.type)
    if isFamily || decl.binderInfo.isInstImplicit then return
  withGenericsOf params do
    let shape ← describe (mkAppN (mkConst info.name (info.levelParams.map .param)) params)
    if shape.head != info.name then return
    let .Named id _ := (← get).types[shape.ty]! | return
    modify fun s => { s with defs := s.defs.modify id ({ · with description.declared := true }) }

private def externsOf (scope : Scope) : BuildM (Array Bridge.Extern) := do
  let env ← getEnv
  let modules := scope.order.filter (!scope.isToolchain ·)
  (constantsOf env modules (isExtern env)).mapM fun info =>
    return { decl := info.name, signature := .ofExcept (← attempt (externSignature info)) }

private def build (scope : Scope) : BuildM Plan := do
  let env ← getEnv
  let mut functions := #[]
  let mut omitted := #[]
  for info in constantsOf env (exportedModules scope env) isPublic do
    unless info matches .defnInfo _ | .opaqueInfo _ | .inductInfo _ do continue
    if info.name == `main || (← isIncidental info) || (← isProp info.type) then continue
    if ← isTypeFormerType info.type then
      unless isClass env info.name || isMarkedMeta env info.name || (← isPropFormerType info.type) do
        discard <| attempt (declareType info)
      continue
    match ← attempt (describeDefinition info) with
    | .ok function => functions := functions.push function
    | .error reason => omitted := omitted.push { name := info.name, reason }
  let externs ← externsOf scope
  let mut next := 0
  while next < (← get).defs.size do
    functions := functions ++ (← describeConstructors next)
    next := next + 1
  let state ← get
  let interface : Bridge.Interface := {
    types := state.types, defs := state.defs.map (·.description), maps := state.maps.map (·.2), functions, externs, omitted }
  let documented := (NameSet.ofArray state.documented).toArray.qsort Name.lt
  return { interface, roots := state.roots, documented, checks := state.checks }

/-- Describes the exports of the root, and compiles the checks and wrappers that they need. -/
def plan (scope : Scope) : MetaM Plan := (build scope { scope }).run' {}

end LungoWorker.Interface
