module
public import LungoWorker.Interface.Library
public import LungoWorker.Interface.Packing
public import LungoWorker.Interface.Types.Describer

/-!
Which handles hold the values that their types depend on.

A value that is held is shared, and so is copied when it is next updated. So none is held that only a proof mentions,
unless a later call is likely to read it from the handle.
-/

public section
namespace LungoWorker.Interface
open Lean Meta

/-- Whether `index` has a part in more than the proofs in a value of `type`. -/
private partial def shapesData (index : Expr) (type : Expr) : MetaM Bool := do
  if ← pure (!type.containsFVar index.fvarId!) <||> isProp type then return false
  let type ← whnfR type
  let args := type.getAppArgs
  if [``Fin, ``BitVec].any type.isAppOf then return false
  if isRefinement type then return ← shapesData index args[0]!
  if [``Prod, ``Except, ``Option, ``List, ``Array].any type.isAppOf then return ← args.anyM (shapesData index)
  unless [``Sigma, ``PSigma].any type.isAppOf do return true
  shapesData index args[0]! <||> withLocalDeclD `first args[0]! fun first => shapesData index (args[1]!.beta #[first])

/-- Whether a definition in the module of the structure `name`, other than its projections, takes a value of it or is an instance for it. -/
private def isTakenAtHome (name : Name) : MetaM Bool := do
  let env ← getEnv
  let some home := env.getModuleIdxFor? name | return true
  env.header.moduleData[home.toNat]!.constants.anyM fun info => do
    let rec takes : Expr → Bool
      | .forallE _ domain rest _ => domain.getUsedConstants.contains name || takes rest
      | _ => false
    unless (info matches .defnInfo _ | .opaqueInfo _) && info.type.getUsedConstants.contains name do return false
    if ← isInstance info.name then return !info.type.getForallBody.isAppOf ``SizeOf
    return takes info.type && !env.isProjectionFn info.name && (← findDeclarationRangesCore? info.name).isSome

/-- Whether the handle for `type` holds `indices`, which are all its variables. -/
def holdsIndices (type : Expr) (indices : Array Expr) : BuildM Bool := do
  unless ← canHold indices do return false
  let shapesAny (type : Expr) : MetaM Bool := indices.anyM (shapesData · type)
  unless ← shapesAny type do return false
  let some (info, unfolded) ← insideOf? type indices | return true
  let isResult := type == unfolded && isNonRecStructure (← getEnv) info.name && !info.ctors.any isPrivateName
  let isNumber (index : Expr) : MetaM Bool := do
    let type ← whnf (← inferType index)
    pure (type.isConstOf ``Nat || type.isConstOf ``Int) <||> type.constName?.toList.anyM isEnumType
  if ← pure (!isResult) <||> inToolchain info.name <||> indices.allM (isNumber ·) then return true
  let ctor := mkAppN (mkConst info.ctors.head! type.getAppFn.constLevels!) type.getAppArgs
  forallTelescope (← inferType ctor) (fun fields _ => fields.anyM fun field => do shapesAny (← inferType field)) <||> isTakenAtHome info.name

end LungoWorker.Interface
