module
public import LungoWorker.Interface.Instances.Declared

/-! Holds each generic rule to Lean's own search, on closed types. -/

public section
namespace LungoWorker.Interface
open Lean Meta

/-- The closed types in the conclusion of the instance `candidate`. -/
private partial def typesIn (candidate : Expr) : MetaM (Array Expr) := withoutModifyingMCtx do
  inside (← openInstance candidate).2
where
  inside (e : Expr) : MetaM (Array Expr) := e.getAppArgs.flatMapM fun arg => do
    unless ← isType arg do return #[]
    return (if arg.hasMVar then #[] else #[arg]) ++ (← inside arg)

/-- `Nat`, each type that an instance for `goal` mentions, and some that have the instances which `premises` ask for. -/
private def witnesses (goal : Expr) (premises : Array Expr) : MetaM (Array Expr) := do
  let special ← SynthInstance.getInstances goal
  let usual ← premises.flatMapM fun premise => return (← SynthInstance.getInstances (← inferType premise)).reverse.take 2
  let types ← (special ++ usual).flatMapM (typesIn ·.val)
  return types.foldl (fun all type => if all.contains type then all else all.push type) #[mkConst ``Nat]

/--
Whether the search for `start` can come back to it through one of the project's instances. Lean's answer for such a
class is another as a premise than on its own.
-/
private partial def isCircular (start : Expr) : BuildM Bool := (reaches start false).run' {}
where
  reaches (goal : Expr) (isOwn : Bool) : StateRefT (Std.HashSet (Expr × Bool)) BuildM Bool := do
    if (← get).contains (goal, isOwn) || (← get).size > 100 || (← hasOneInstance goal) then return false
    modify (·.insert (goal, isOwn))
    (← SynthInstance.getInstances goal).anyM fun { val, synthOrder } => do
      let .const name _ := val | return false
      let subgoals : MetaM (Array Expr) := withoutModifyingMCtx <| withReducibleAndInstances do
        let (params, conclusion) ← openInstance val
        unless ← isDefEq conclusion goal do return #[]
        return (← synthOrder.mapM fun index => inferType params[index]! >>= instantiateMVars).filter (!·.hasMVar)
      let isOwn := isOwn || !(← inToolchain name)
      (← subgoals).anyM fun subgoal => pure (isOwn && subgoal == start) <||> reaches subgoal isOwn

/-- Whether Lean's search gives the instance that `rule` does, wherever a witness has its premises. -/
def isConfirmed (rule : Rule) : BuildM Bool := inIsolation do
  let (params, _, goal) ← lambdaMetaTelescope rule.goal (rule.generics + rule.premises.size)
  if ← pure (rule.generics == 0) <||> hasOneInstance goal then return true
  let (generics, premises) := (params.take rule.generics, params.extract rule.generics)
  let supply (premise : Expr) : BuildM Bool := do
    let .some found ← budgeted (← inferType premise) trySynthInstance | return false
    isDefEq premise found
  let hasCircle ← lambdaBoundedTelescope rule.goal params.size fun vars _ =>
    (vars.extract rule.generics).anyM fun premise => do isCircular (← inferType premise)
  if hasCircle then return false
  (← witnesses goal premises).allM fun witness => withoutModifyingMCtx do
    unless ← generics.allM (isDefEq · witness) <&&> premises.allM (supply ·) do return true
    let some found ← budgeted goal synthInstance? | return false
    isDefEq found (rule.value.beta params)

end LungoWorker.Interface
