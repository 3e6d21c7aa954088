module
public import LungoWorker.Interface.Instances.Declared

/-! A `def` of a type is another name for its body, unless an instance tells the two apart. -/

public section
namespace LungoWorker.Interface
open Lean Meta

private def unfoldIn (synonym : DefinitionVal) (goal : Expr) : CoreM Expr := Core.betaReduce <| goal.replace fun
  | .const name levels => if name == synonym.name then some (synonym.value.instantiateLevelParams synonym.levelParams levels) else none
  | _ => none

/-- Whether Lean finds another instance than `found` for `goal`, or none, once `synonym` is unfolded there. -/
private def differs (synonym : DefinitionVal) (goal found : Expr) : BuildM Bool := do
  let isEquality ← forallTelescopeReducing goal fun _ conclusion => pure (conclusion.isAppOf ``Decidable && conclusion.appArg!.isEq)
  if !isEquality && (← hasOneInstance goal) then return false
  let isLawful (own : Expr) : MetaM Bool := do return (← synthInstance? (← mkAppOptM ``LawfulBEq #[none, own])).isSome
  let isSame ← attempt? do
    let other ← synthInstance (← unfoldIn synonym goal)
    let bothLawful := pure (goal.isAppOf ``BEq && synonym.type.isSort) <&&> isLawful found <&&> isLawful other
    (pure isEquality <||> isDefEq other found <||> bothLawful : MetaM Bool)
  return !isSame.getD false

/-- Whether the class of `general`, which is an instance for every type, tells `synonym` from its body. -/
private def differsIn (synonym : DefinitionVal) (general : Name) : BuildM Bool := Option.getD (dflt := false) <$> attempt? do
  let fill (holes : Array Expr) (type : Expr) : MetaM Unit := holes.forM fun hole => do
    if hole.isMVar && (← whnf (← inferType hole)).isSort then discard <| isDefEq hole type
  let head ← mkConstWithFreshMVarLevels synonym.name
  let (params, _, _) ← forallMetaTelescopeReducing (← inferType head)
  let (_, goal) ← openInstance (← mkConstWithFreshMVarLevels general)
  fill goal.getAppArgs (mkAppN head params)
  -- One closed type cannot speak for all arguments if the body has an instance of its own for any of them.
  let blanket := (← instancesForAnyType).map (·.val.constName)
  let rivals ← (← getGlobalInstancesIndex).getUnify (← unfoldIn synonym (← instantiateMVars goal))
  let hasRival := !params.isEmpty && rivals.any (!blanket.contains ·.val.constName)
  fill params (mkConst ``Nat)
  let goal ← instantiateMVars goal
  guard !goal.hasExprMVar
  let found ← synthInstance goal
  (pure hasRival <&&> not <$> hasOneInstance goal) <||> differs synonym goal found

/-- Whether `type` is an action of a monad transformer or of Lean's library, whose effects Rust is to see in its body. -/
private def isTransformed (info : DefinitionVal) (type : Expr) : BuildM Bool := do
  let takesFamily := forallTelescope info.type fun params _ => params.anyM fun param => return (← whnf (← inferType param)).isArrow
  let isMonad := Option.isSome <$> attempt? do synthInstance (← mkAppM ``Monad #[type.appFn!])
  pure type.isApp <&&> (inToolchain info.name <||> takesFamily) <&&> isMonad

/-- Whether an instance tells the definition at the head of `type` from its body. -/
def isToldApart (type : Expr) : BuildM Bool := do
  let some (.defnInfo info) := type.getAppFn.constName?.bind (← getEnv).find? | return false
  let known := (← get).synonyms.find? info.name
  if ← pure (known == some false) <||> isTransformed info type then return false
  if known.isSome then return true
  let byOwn := do
    (← instancesMentioning info.name).anyM fun (entry, arity) => pure (arity == type.getAppNumArgs) <&&> do
      let declared ← mkConstWithLevelParams entry.val.constName
      forallTelescope (← inferType declared) fun params goal => differs info goal (mkAppN declared params)
  let byGeneral := do
    (← instancesForAnyType).anyM fun { val, keys, .. } =>
      (pure (keys[0]! == .const ``BEq 1) <||> not <$> inToolchain val.constName) <&&> differsIn info val.constName
  let answer ← inIsolation (byOwn <||> byGeneral)
  modifyGet fun s => (answer, { s with synonyms := s.synonyms.insert info.name answer })

/-- The first type that `type` unfolds to and that an instance tells from its body. -/
partial def synonymIn? (type : Expr) : BuildM (Option Expr) := withIncRecDepth do
  let written ← whnfR type
  if ← isToldApart written then return written
  (← unfoldDefinition? written).bindM synonymIn?

end LungoWorker.Interface
