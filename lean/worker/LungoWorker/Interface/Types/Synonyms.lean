module
public import LungoWorker.Interface.Instances.Declared

/-! A `def` of a type is another name for its body, unless an instance tells the two apart. -/

public section
namespace LungoWorker.Interface
open Lean Meta

/-- Whether Lean finds another instance than `declared`, or none, once `synonym` is unfolded in its type. -/
private def differs (synonym : DefinitionVal) (declared : Expr) : BuildM Bool := inIsolation do
  forallTelescope (← inferType declared) fun params goal => do
    if ← hasOneInstance goal then return false
    let unfolded := goal.replace fun
      | .const name levels => if name == synonym.name then some (synonym.value.instantiateLevelParams synonym.levelParams levels) else none
      | _ => none
    let isSame ← attempt? do isDefEq (← synthInstance (← Core.betaReduce unfolded)) (mkAppN declared params)
    return !isSame.getD false

/-- Whether an instance tells the definition at the head of `type` from its body. -/
def isToldApart (type : Expr) : BuildM Bool := do
  let some (.defnInfo info) := type.getAppFn.constName?.bind (← getEnv).find? | return false
  if let some known := (← get).synonyms.find? info.name then return known
  -- A monad transformer is there for its effects, which Rust sees in the body.
  let isTransformer := forallTelescope info.type fun params _ => params.anyM fun param => do
    let type ← whnf (← inferType param)
    return type.isArrow && type.bindingDomain!.isSort && type.bindingBody!.isSort
  let isTold := do
    (← instancesMentioning info.name).anyM fun (entry, arity) => pure (arity == type.getAppNumArgs) <&&> do
      differs info (← mkConstWithLevelParams entry.val.constName)
  let answer ← not <$> isTransformer <&&> isTold
  modifyGet fun s => (answer, { s with synonyms := s.synonyms.insert info.name answer })

/-- The first type that `type` unfolds to and that an instance tells from its body. -/
partial def synonymIn? (type : Expr) : BuildM (Option Expr) := withIncRecDepth do
  let written ← whnfR type
  if ← isToldApart written then return written
  (← unfoldDefinition? written).bindM synonymIn?

end LungoWorker.Interface
