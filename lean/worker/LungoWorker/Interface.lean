module
public import LungoWorker.Interface.Comparisons
public import LungoWorker.Interface.Exports
public import LungoWorker.Interface.Finish
public import LungoWorker.Interface.Instances.Gather
public import LungoWorker.Interface.Members

/-! What a module offers to Rust. -/

public section
namespace LungoWorker.Interface
open Lean Meta
open Bridge (Function)

/-- What the Rust API needs from the rest of the dump. -/
structure Plan where
  interface : Bridge.Interface
  /-- The IR declarations that it calls. -/
  roots : Array Name
  /-- The functions, types, constructors and projections that it shows. -/
  documented : Array Name
  /-- For a function or constructor, the constants that the checks of its arguments and its instances use. -/
  checks : NameMap (Array Name)
  /-- What the interface was built in. -/
  context : Context
  state : State

/--
Describes the type that `info` declares, so that it is exported even if nothing mentions it.
Gives an alias if it is another name for some type.
-/
private def declareType (info : ConstantInfo) : BuildM (Option Bridge.Alias) := withCallOf info fun _ type => do
  let shape ← describe type
  if let (true, .Named id _) := (shape.head == info.name, ← tyAt shape.ty) then
    modifyDef id ({ · with description.declared := true })
    return none
  unless info.isDefinition do return none
  -- Only a type with its indices fixed can have instances. To name one is to ask for it.
  if shape.packing.any (!·.indices.isEmpty) && !(← isOpen type) && !shape.head.isAnonymous && !(← instancesMentioning shape.head).isEmpty then
    if let some (.Named id _) ← (← exactly? type).mapM tyAt then modifyDef id ({ · with description.declared := true })
  return some { name := ← itemName info.name, generics := (← read).generics.size, ty := shape.ty }

/-- Gives the class `info` a trait even if no export takes it, so that the modules that import it can share that. -/
private def declareClass (info : ConstantInfo) : BuildM Unit := withCallOf info fun _ type => do
  let id := (← boundOf exactly? type).class
  guard (← get).classes[id]!.description.module.isSome
  modify fun s => { s with classes := s.classes.modify id ({ · with description.declared := true }) }

/-- What a declaration adds to the interface, beside the types that it mentions. -/
private inductive Offer where
  | nothing
  | function (function : Function)
  | alias (alias : Bridge.Alias)

private def offer (info : ConstantInfo) : BuildM Offer := do
  let env ← getEnv
  if ← isProp info.type then return .nothing
  unless ← isTypeFormerType info.type do return .function (← describeDefinition info)
  if isMarkedMeta env info.name then return .nothing
  if isClass env info.name then return ← attempt? (declareClass info) *> pure .nothing
  if ← isPropFormerType info.type then return .nothing
  return (← declareType info).elim .nothing .alias

private def externsOf (scope : Scope) : BuildM (Array Bridge.Extern) := do
  let env ← getEnv
  let modules := scope.order.filter (!scope.isToolchain ·)
  (constantsOf env modules (isExtern env)).mapM fun info =>
    return { decl := info.name, signature := .ofExcept (← isolated (externSignature info)) }

/-- How many times the types that a type's members mention get members of their own. -/
private def memberRounds : Nat := 3

/-- The functions that come with the definitions from `first` on, and with those that these mention. -/
private partial def completeTypes (first : Bridge.DefId) (rounds : Nat) : BuildM (Array Function) := do
  let membersOf (describe : Bridge.DefId → BuildM (Array Function)) (id : Bridge.DefId) : BuildM (Array Function) :=
    return (← isolated (describe id)).toOption.getD #[]
  let mut functions := #[]
  let mut next := first
  while next < (← get).defs.size do
    functions := functions ++ (← membersOf describeConstructors next)
    functions := functions ++ (← membersOf describeReaders next)
    next := next + 1
  unless first < next do return functions
  spreadHandles first
  if rounds == 0 then return functions
  for id in first...next do functions := functions ++ (← membersOf describeMembers id)
  return functions ++ (← completeTypes next (rounds - 1))

/-- A class of Lean's library that `function` needs and that has no instance for Rust to pick. -/
private def unmetClass? (instances : Array Bridge.Instance) (function : Function) : BuildM (Option String) :=
  (function.signature.params.filterMap (·.instance)).findSomeM? fun bound => do
    let cls := (← get).classes[bound.class]!
    return if (← inToolchain cls.head) && !instances.any (·.bound.class == bound.class) then cls.description.name.text else none

/-- The declarations that the root offers. -/
private def candidates (scope : Scope) : MetaM (Array ConstantInfo) := do
  let env ← getEnv
  (constantsOf env (exportedModules scope env) isPublic).filterM fun info => do
    unless info matches .defnInfo _ | .opaqueInfo _ | .inductInfo _ do return false
    return !(info.name == `main || (← isIncidental info))

/--
For each of `infos` that rests on a declaration in which Lean reported an error, that declaration. A module builds
with one if it expects the error, as under `#guard_msgs`, and Lean then fills the gap with a `sorry` of its own.
-/
private def brokenBy (scope : Scope) (infos : Array ConstantInfo) : CoreM (NameMap Name) := do
  let env ← getEnv
  let own := constantsOf env ((exportedModules scope env).filter (!scope.isToolchain ·)) fun _ => true
  let broken := own.filter fun info =>
    info.type.hasSyntheticSorry || (info.value? (allowOpaque := true)).any (·.hasSyntheticSorry)
  if broken.isEmpty then return {}
  let graph ← Graph.explore scope (infos.map (·.name))
  return broken.foldl (init := {}) fun found culprit =>
    (graph.above #[culprit.name]).foldl (·.insert · (writtenName culprit.name)) found

private def build (infos : Array ConstantInfo) : BuildM Bridge.Interface := do
  let broken ← brokenBy (← read).scope infos
  let offer (info : ConstantInfo) : BuildM Offer := do
    let some culprit := broken.find? info.name | offer info
    throwError "Lean reported an error in `{toString culprit}`, and put `sorry` in its place"
  let mut functions := #[]
  let mut aliases := #[]
  let mut omitted : Array Bridge.Omitted := #[]
  for info in infos do
    match ← isolated (offer info) with
    | .ok (.function function) => functions := functions.push function
    | .ok (.alias alias) => aliases := aliases.push alias
    | .ok .nothing => pure ()
    | .error reason =>
      let kind := if info.type.getForallBody.isSort then .Type else .Definition
      omitted := omitted.push { kind, name := toString info.name, reason }
  functions := functions ++ (← comparisonsFor functions)
  let externs ← externsOf (← read).scope
  functions := functions ++ (← completeTypes 0 memberRounds)
  let lacking ← searchInstances functions
  let (defs, classes, instances) ← finish
  let mut callable := #[]
  for function in functions do
    match ← unmetClass? instances function, function.role with
    | some cls, .Export =>
      let reason := s!"it needs an instance of `{cls}`, which no type that Rust has provides"
      omitted := omitted.push { name := toString function.name.constant, reason }
    | _, _ => callable := callable.push function
  return { types := (← get).types.toArray, defs, functions := callable, classes, instances, aliases, externs, omitted := omitted ++ lacking }

/-- Describes the exports of the root, and compiles the checks and wrappers that they need. -/
def plan (scope : Scope) : MetaM Plan := do
  let context : Context := { scope, compiled := ← IO.mkRef {}, mentions := ← IO.mkRef none, endless := ← IO.mkRef {} }
  let (interface, state) ← (build (← candidates scope) context).run {}
  return {
    interface, context, state, roots := state.roots.toArray.reverse
    documented := state.documented.toArray.qsort Name.lt, checks := state.checks }

end LungoWorker.Interface
