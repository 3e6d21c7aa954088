module
public import LungoWorker.Interface.Parts

/-! The instances that are declared: which mention a type, and which of Rust's types each is about. -/

public section
namespace LungoWorker.Interface
open Lean Meta
open Bridge (Bound TyId)

/-- The instances whose conclusion has `constant` among its arguments, each with the number of arguments that it has there. -/
def instancesMentioning (constant : Name) : BuildM (List (InstanceEntry × Nat)) := do
  let cache := (← read).mentions
  if let some index ← cache.get then return index.getD constant []
  let index := (instanceExtension.getState (← getEnv)).instanceNames.foldl (init := {}) fun (index : Std.HashMap _ _) _ entry =>
    let index := if entry.keys[1]? == some .star then index.alter .anonymous fun known => some ((entry, 0) :: known.getD []) else index
    entry.keys.foldl (start := 1) (init := index) fun
      | index, .const name arity => index.alter name fun known => some ((entry, arity) :: known.getD [])
      | index, _ => index
  cache.set (some index)
  return index.getD constant []

/-- The instances whose first argument can be anything. The index has them under no name. -/
def instancesForAnyType : BuildM (List InstanceEntry) := return (← instancesMentioning .anonymous).map (·.1)

/-- Whether any two instances of the class `goal` are equal, so that it does not matter which one Lean finds. -/
def hasOneInstance (goal : Expr) : MetaM Bool :=
  forallTelescopeReducing goal fun _ conclusion => pure (conclusion.isAppOf ``Decidable) <||> isProp conclusion

private def classOf (goal : Expr) : Name := goal.headBeta.getForallBody.getAppFn.constName

/-- It names only the class, since `goal` may have grown huge. -/
def throwEndless {α : Type} (goal : Expr) : BuildM α :=
  throwError "the search for an instance of `{privateToUserName (classOf goal)}` does not end"

/-- The `synthInstance.maxHeartbeats` for a class on which Lean has given up before. It is a twentieth of the default. -/
private def reducedBudget : Nat := 1000

/--
Runs Lean's `search` for `goal`. A class with one endless search tends to have one for each type, and each takes about a
second. So after the first, the searches for that class get less. The budget counts allocations, not time.
-/
def budgeted {α : Type} (goal : Expr) (search : Expr → MetaM α) : BuildM α := do
  let (endless, options) := ((← read).endless, ← getOptions)
  let budget := if (← endless.get).contains (classOf goal) then reducedBudget else synthInstance.maxHeartbeats.get options
  let start ← IO.getNumHeartbeats
  try
    withOptions (synthInstance.maxHeartbeats.set · budget) (search goal)
  catch error =>
    -- Lean reports the end of its budget as an ordinary error.
    if (← IO.getNumHeartbeats) - start < budget * 1000 then throw error
    endless.modify (·.insert (classOf goal))
    throwEndless goal

/-- The conclusion of the instance `candidate` and its parameters, with a metavariable for each. -/
def openInstance (candidate : Expr) : MetaM (Array Expr × Expr) := do
  let (params, _, conclusion) ← forallMetaTelescopeReducing (← inferType candidate)
  return (params, conclusion)

/-- Whether the instance `candidate` fits `goal`. If so, the metavariables of both are assigned. -/
def fits (candidate goal : Expr) : MetaM Bool := withReducibleAndInstances <|
  forallTelescopeReducing goal fun _ conclusion => do isDefEq (← openInstance candidate).2 conclusion

/-- `type` among the types that the interface has, with a type parameter for each metavariable. The state lists those. -/
private partial def patternOfType (type : Expr) : StateT (Array Expr) BuildM TyId := do
  let type ← whnfR (← instantiateMVars type)
  if type.isMVar then
    modify fun holes => if holes.contains type then holes else holes.push type
    return ← intern (.Param ((← get).idxOf type))
  if let some builtin := builtins.lookup type.getAppFn.constName then return ← intern (.Builtin builtin)
  match_expr type with
  | List item => intern (.List (← patternOfType item))
  | Array item => intern (.Array (← patternOfType item))
  | Option item => intern (.Option (← patternOfType item))
  | Prod first second => intern (.Prod (← patternOfType first) (← patternOfType second))
  | Except error ok => intern (.Except (← patternOfType error) (← patternOfType ok))
  | _ =>
    for id in ((← getThe State).defsByHead.getD type.getAppFn.constName []).reverse do
      let { function, generics, forgotten, .. } ← defAt id
      let (params, _, body) ← lambdaMetaTelescope function
      if ← pure (forgotten == 0) <&&> withReducibleAndInstances (isDefEq body type) then
        return ← intern (.Named id (← (params.take generics).mapM patternOfType))
    failure

/-- Each instance that is declared for the class `id`, with its pattern if Rust has the types that it is about. -/
def declaredFor (id : Bridge.ClassId) : BuildM (Array (Name × Option Bound)) := do
  let key := (id, (← get).defs.size)
  if let some known := (← get).declared.find? key then return known
  let cls := (← get).classes[id]!
  if cls.isAgreement then return #[]
  let found ← inIsolation do
    let (params, _, goal) ← lambdaMetaTelescope cls.function
    (← SynthInstance.getInstances goal).filterMapM fun { val, .. } => withoutModifyingMCtx do
      unless ← fits val goal do return none
      return some (val.constName, ← attempt? do return ⟨id, ← ((params.take cls.generics).mapM patternOfType).run' #[]⟩)
  modifyGet fun s => (found, { s with declared := s.declared.insert key found })

end LungoWorker.Interface
