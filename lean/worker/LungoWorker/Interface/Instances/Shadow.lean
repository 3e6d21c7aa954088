module
public import LungoWorker.Interface.Instances.Declared

/-!
Whether an instance hides those that Lean tries after it.

Where a premise of an instance does not hold, Lean goes on to the next. That may be one for every type, such as the way
from a class to its parent, which leads to the instances of another class for the same type.
-/

public section
namespace LungoWorker.Interface
open Lean Meta

/-- A premise on a way to the goal. -/
private structure Premise where
  /-- The metavariable for its instance. -/
  hole : Expr
  /-- The goals that it is needed for. -/
  above : List Expr

/-- The states of the search that were met already. -/
private abbrev WayM : Type → Type := StateRefT (Std.HashSet Expr) MetaM

private def maxStates : Nat := 500

/-- Whether a search should give `goal` up for its size, which `[C (α × α)] : C α` doubles at each step. -/
def isHuge (goal : Expr) : Bool := spend goal 10000 == 0
where
  /-- What is left of `budget` after one for each node of `e`, taken as a tree. -/
  spend (e : Expr) (budget : Nat) : Nat :=
    if budget == 0 then 0 else
    match e with
    | .app one other | .lam _ one other _ | .forallE _ one other _ => spend other (spend one (budget - 1))
    | _ => budget - 1

/-- `goal` followed by `holes`, as a function of all their metavariables. It only lists them, and has no type. -/
private def generalise (goal : Expr) (holes : Array Expr) : MetaM Expr :=
  return (← abstractMVars (mkAppN goal holes)).expr

/-- Whether the instance `first` answers `goal` wherever there are instances for `holes`. -/
private def answers (first : SynthInstance.Instance) (goal : Expr) (holes : Array Expr) : MetaM Bool := withoutModifyingMCtx do
  lambdaTelescope (← generalise goal holes) fun _ listed => forallTelescopeReducing (listed.stripArgsN holes.size) fun _ goal => do
    let (params, provided) ← openInstance first.val
    isDefEq provided goal <&&> first.synthOrder.allM fun index => do
      let .some found ← trySynthInstance (← inferType params[index]!) | return false
      isDefEq params[index]! found

/-- Whether `premise` is about one of `subjects` itself, as `Bifunctor Prod` is about `α × β`, and not just about a part. -/
private def isAbout (subjects : Array Expr) (premise : Expr) : MetaM Bool := subjects.anyM fun subject => do
  let subject ← instantiateMVars subject
  let functions := (Array.range subject.getAppNumArgs).map (subject.stripArgsN <| · + 1)
  return subject.occurs premise || premise.getAppArgs.any (functions.contains ·.eta)

section
variable (first : SynthInstance.Instance) (goal : Expr) (subjects : Array Expr)

mutual

/-- Whether `pending` and `assumed` can hold where `first` does not answer `goal`. -/
private partial def escapes (pending : List Premise) (assumed : Array Expr) : WayM Bool := do
  let { hole, above } :: rest := pending | return !(← answers first goal assumed)
  let type := (← instantiateMVars (← inferType hole)).headBeta
  if isHuge type then return false
  unless ← isAbout subjects type do return ← escapes rest (assumed.push hole)
  let state ← generalise goal (assumed ++ pending.toArray.map (·.hole))
  if (← above.mapM instantiateMVars).contains type || (← get).contains state || (← get).size ≥ maxStates then return false
  modify (·.insert state)
  (← SynthInstance.getInstances type).anyM (escapesThrough · type above rest assumed)

/-- `escapes`, once `candidate` has answered `type`. -/
private partial def escapesThrough (candidate : SynthInstance.Instance) (type : Expr) (above : List Expr) (pending : List Premise)
    (assumed : Array Expr) : WayM Bool :=
  withoutModifyingMCtx <| forallTelescopeReducing type fun _ conclusion => do
    let (params, provided) ← openInstance candidate.val
    unless ← pure candidate.val.isConst <&&> isDefEq provided conclusion do return false
    escapes (candidate.synthOrder.toList.map (⟨params[·]!, type :: above⟩) ++ pending) assumed

end

end

/-- Whether `first` answers `goal` wherever one of `later` does, for all values of its metavariables. -/
def shadows (first : SynthInstance.Instance) (later : Array SynthInstance.Instance) (goal : Expr) : MetaM Bool := do
  let subjects ← goal.getAppArgs.filterM fun arg => pure arg.getAppFn.isConst <&&> isType arg
  not <$> (later.anyM (escapesThrough first goal subjects · goal [] [] #[])).run' {}

end LungoWorker.Interface
