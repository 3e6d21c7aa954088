module
public import LungoWorker.Interface.Instances.Shadow
public import LungoWorker.Interface.Pattern

/-!
Whether Lean has one answer to a goal for all values of the type parameters, and what that answer needs of them.

Nothing here chooses an instance. It finds the premises under which Lean's own search is then run, and refuses a goal
for which that search could end otherwise once the type parameters are known.
-/

public section
namespace LungoWorker.Interface
open Lean Meta

/-- What stands in the way of an instance. -/
inductive Need where
  | nothing
  /-- An instance of this type, which Rust must supply. -/
  | premise (type : Expr)
  /-- Lean finds no instance, whatever the type parameters are. -/
  | impossible
  /-- What Lean finds depends on the type parameters. -/
  | ambiguous

/-- Whether the first type that the class `goal` is about is a type parameter. -/
def isAboutGeneric (goal : Expr) : BuildM Bool := do
  let subject ← goal.getAppArgs.findM? fun arg => do isUniverse (← inferType arg)
  return subject.any (← read).generics.contains

private def hasGenerics (e : Expr) : BuildM Bool := do
  let generics := (← read).generics
  return e.hasAnyFVar (generics.contains <| .fvar ·)

/-- `goal` with a metavariable for each type parameter and each instance of one. -/
private def loosened (goal : Expr) : BuildM Expr := do
  let known ← staticParams
  -- To bind them in `goal` would make each of its metavariables a function of them, which unifies with little.
  let (holes, _, _) ← lambdaMetaTelescope (← mkLambdaFVars known (mkConst ``Unit)) known.size
  return (← instantiateMVars goal).replaceFVars known holes

private structure Walk where
  /-- Whether to pass over the instances for particular types, as if they were not declared. -/
  isGeneral : Bool
  /-- Whether the answer to the outermost goal need only be right where its premises hold. -/
  isPartial : Bool
  /-- The goals that have failed or are being tried. Lean does not try one twice either. -/
  closed : Std.HashSet Expr := {}
  steps : Nat := 2000

mutual

/-- What `goal` needs if one of the declared instances is to answer it. -/
private partial def needOfGoal (goal : Expr) : StateRefT Walk BuildM Need := do
  let { isGeneral, isPartial, closed, steps } ← get
  if closed.contains goal then return .impossible
  if steps == 0 || isHuge goal then throwEndless goal
  modify fun walk => { walk with isPartial := false, closed := walk.closed.insert goal, steps := steps - 1 }
  let anyWillDo := isGeneral || (← hasOneInstance goal)
  let loose ← loosened goal
  let mayApply (candidate : Expr) : MetaM Bool := pure candidate.isConst <&&> withoutModifyingMCtx (fits candidate loose)
  -- In the order in which Lean tries them.
  let candidates := (← SynthInstance.getInstances loose).reverse
  let need ← forallTelescopeReducing goal fun _ conclusion => do
    let mut otherwise := Need.impossible
    for candidate in candidates, position in 1...* do
      let saved ← getMCtx
      let (params, provided) ← openInstance candidate.val
      let subgoals := candidate.synthOrder.map (params[·]!)
      let need ← if ← isDefEq provided conclusion then needOfAll subgoals else do
        setMCtx saved
        pure (if ← mayApply candidate.val then .ambiguous else .impossible)
      match need with
      | .impossible => setMCtx saved
      | .ambiguous =>
        unless anyWillDo do return need
        setMCtx saved
        unless isGeneral do otherwise := need
      | .premise _ => return need
      | .nothing =>
        -- Where a premise does not hold, Lean goes on to the next instance.
        let mayFail ← subgoals.anyM fun subgoal => do hasGenerics (← instantiateMVars (← inferType subgoal))
        let hasNext : MetaM Bool := withMCtx saved <| not <$> shadows candidate (candidates.extract position) loose
        return if ← pure (mayFail && !anyWillDo && !isPartial) <&&> hasNext then .ambiguous else need
    return otherwise
  unless need matches .impossible do modify fun walk => { walk with closed := walk.closed.erase goal }
  return need

/-- What the first of the metavariables `subgoals` needs that needs anything. -/
private partial def needOfAll (subgoals : Array Expr) : StateRefT Walk BuildM Need := do
  let mut hasChosen := false
  for subgoal in subgoals do
    let type ← instantiateMVars (← inferType subgoal)
    let need ← needOfSubgoal type
    -- Lean would go back, and try the next answer to an earlier subgoal.
    if need matches .impossible && hasChosen && (← hasGenerics type) then return .ambiguous
    hasChosen := hasChosen || type.hasExprMVar
    unless need matches .nothing do return need
    if let .some found ← budgeted type trySynthInstance then discard <| isDefEq subgoal found
  return .nothing

/-- What `goal` needs if Rust may supply it. -/
private partial def needOfSubgoal (goal : Expr) : StateRefT Walk BuildM Need := do
  let goal := (← Core.betaReduce (← instantiateMVars goal)).cleanupAnnotations
  -- A family of types is one type parameter, so what is asked of each member is asked of that.
  if goal.isArrow then return ← needOfSubgoal goal.bindingBody!
  unless ← hasGenerics goal do return if (← budgeted goal trySynthInstance) matches .some _ then .nothing else .impossible
  let isKnown := !goal.hasExprMVar && !(← isOpen goal)
  if ← pure isKnown <&&> (← readThe Context).instances.anyM fun (known, _) => do isDefEq (← inferType known) goal then return .nothing
  let need ← if ← isAboutGeneric goal then pure .ambiguous else needOfGoal goal
  return if need matches .ambiguous && isKnown then .premise goal else need

end

/-- How a goal may be answered. -/
inductive Answering where
  /-- By a declared instance, or else by Rust. -/
  | anyhow
  /-- By a declared instance. -/
  | declared
  /-- By a declared instance, as if there were none for particular types. -/
  | generally
  /-- By a declared instance, even if Lean goes on to another where a premise of it fails. -/
  | partially

/-- The first thing that `goal` lacks. -/
def firstNeed (goal : Expr) (answering : Answering) : BuildM Need := withoutModifyingMCtx <| withReducibleAndInstances do
  unless ← hasGenerics goal do return .nothing
  let walk := if answering matches .anyhow then needOfSubgoal goal else needOfGoal goal.headBeta
  -- Lean's search unifies in this way, so that an instance for `m α` fits `List α`.
  withConfig ({ · with foApprox := true, ctxApprox := true }) <|
    walk.run' { isGeneral := answering matches .generally, isPartial := answering matches .partially }

end LungoWorker.Interface
