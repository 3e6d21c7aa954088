module
public import LungoWorker.Sample.Value
public import LungoWorker.Trust

/-! The functions that make values of a type, for when its constructor asks for more than chance can give. -/

public section
namespace LungoWorker.Sample
open Lean Meta

/-- `type` and what it holds, as far as it is one of the usual containers. -/
partial def contents (type : Expr) : MetaM (Array Expr) := do
  let type ← whnf type
  unless [``Option, ``Except, ``Prod, ``List, ``Array].any type.isAppOf do return #[type]
  return #[type] ++ (← type.getAppArgs.flatMapM contents)

/-- The constants at the heads of what `name` gives. -/
def headsMadeBy (name : Name) : MetaM (Array Name) := do
  forallTelescopeReducing (← getConstInfo name).type fun _ result => return (← contents result).filterMap (·.getAppFn.constName?)

/-- The public definitions in the namespace and the module of the type `head`. -/
def membersOf (head : Name) : CoreM (Array Name) := do
  let env ← getEnv
  let some module := env.getModuleIdxFor? head | return #[]
  let names := env.header.moduleData[module.toNat]!.constNames.filter (·.getPrefix == head)
  let isWritten (name : Name) : CoreM Bool := return (← findDeclarationRanges? name).isSome
  (names.qsort Name.lt).filterM fun name => pure (!env.isProjectionFn name && (env.find? name).any (·.isDefinition)) <&&> isWritten name

/-- `name` as a closed function of values and proofs that gives a `target`, with the number of its parameters. -/
def asMakerOf? (scope : Scope) (target : Expr) (name : Name) : MetaM (Option (Expr × Nat)) := withNewMCtxDepth do
  if (← getConstInfo name).isUnsafe then return none
  let function ← mkConstWithFreshMVarLevels name
  let (args, binders, result) ← forallMetaTelescopeReducing (← inferType function)
  unless ← (← contents result).anyM (withReducibleAndInstances <| isDefEq · target) do return none
  for arg in args, binder in binders do
    if ← arg.mvarId!.isAssigned then continue
    let type ← inferType arg
    if binder.isInstImplicit then
      let .some found ← trySynthInstance type | return none
      arg.mvarId!.assign found
    else if ← isTypeFormerType type then
      unless ← isDefEq arg (mkConst ``Nat) do return none
  let left ← args.filterM (notM ·.mvarId!.isAssigned)
  let maker ← instantiateMVars (← mkLambdaFVars left (mkAppN function args))
  if maker.hasMVar || (← isUnsound scope #[name]) then return none
  return (maker, left.size)

end LungoWorker.Sample
