import LungoWorker.Interface.Exports
import LungoWorker.Interface.Functions

/-! What a module offers to Rust. -/

namespace LungoWorker.Interface
open Lean Meta

/-- Describes the type that `info` declares, so that it is exported even if nothing mentions it. -/
private def declareType (info : ConstantInfo) : BuildM Unit := forallTelescopeReducing info.type fun params _ => do
  for param in params do
    let decl ← param.fvarId!.getDecl
    let isFamily := (← isTypeFormerType decl.type) && !(← isUniverse decl.type)
    if isFamily || decl.binderInfo.isInstImplicit then return
  withGenericsOf params do
    let shape ← describe (mkAppN (mkConst info.name (info.levelParams.map .param)) params)
    if shape.head != info.name then return
    let id ← ofExcept <| (← get).types[shape.ty]!.getObjValD "Named" |>.getObjValAs? Nat "def"
    modify fun s => { s with defs := s.defs.modify id ({ · with declared := true }) }

private def externsOf (scope : Scope) : BuildM (Array Json) := do
  let env ← getEnv
  let modules := scope.order.filter (!scope.isToolchain ·)
  (constantsOf env modules (isExtern env)).mapM fun info => do
    let signature := match ← attempt (externSignature info) with
      | .ok signature => variant "Ok" signature
      | .error reason => variant "Err" reason
    return .mkObj [("decl", toString info.name), ("signature", signature)]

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
    | .error reason => omitted := omitted.push (Json.mkObj [("name", toString info.name), ("reason", reason)])
  let externs ← externsOf scope
  let mut next := 0
  while next < (← get).defs.size do
    functions := functions ++ (← describeConstructors next)
    next := next + 1
  let state ← get
  let json := Json.mkObj [
    ("types", .arr state.types),
    ("defs", .arr (state.defs.map fun d => .mkObj (("declared", d.declared) :: d.fields))),
    ("maps", .arr (state.maps.map (·.2))),
    ("functions", .arr functions), ("externs", .arr externs), ("omitted", .arr omitted)]
  let documented := (NameSet.ofArray state.documented).toArray.qsort Name.lt
  return { roots := state.roots, documented, checks := state.checks, json := (resolve state.roots · json) }

/-- Describes the exports of the root, and compiles the checks and wrappers that they need. -/
def plan (scope : Scope) : MetaM Plan := (build scope { scope }).run' {}

end LungoWorker.Interface
