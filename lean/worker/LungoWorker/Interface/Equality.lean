module
public import LungoWorker.Interface.Check

/-! How the index that a handle holds is compared with the one that a type claims. -/

public section
namespace LungoWorker.Interface
open Lean Meta

/--
Whether two values of `type` that are alike in memory are equal, as they are if only proofs are erased.
Without `closures`, it must also be the other way round.
-/
private partial def isFaithful (closures : Bool) (type : Expr) (assumed : List Expr := []) : MetaM Bool := do
  let type ← whnf type
  if assumed.contains type || (← isProp type) then return true
  if type.isForall then return ← pure closures <&&> forallTelescope type fun _ result => isFaithful closures result assumed
  if [``Float, ``Float32].any type.isConstOf then return true
  let .const name levels := type.getAppFn | return false
  let some (.inductInfo info) := (← getEnv).find? name | return false
  if assumed.length > 32 || info.numIndices > 0 then return false
  info.ctors.allM fun ctor => do
    forallTelescope (← inferType (mkAppN (mkConst ctor levels) type.getAppArgs)) fun fields _ =>
      fields.allM fun field => do isFaithful closures (← inferType field) (type :: assumed)

/-- A function that tests two values of `type` for equality, by identity first. -/
def equality? (type : Expr) : BuildM (Option Expr) :=
  withLocalDeclD `held type fun held => withLocalDeclD `claimed type fun claimed => OptionT.run do
    if ← isProp type then return ← mkLambdaFVars #[held, claimed] (toExpr true)
    let alike : OptionT BuildM Expr := do
      guard (← isFaithful (closures := true) type)
      let both ← mkAppM ``ShareCommon.shareCommon' #[← mkAppM ``Prod.mk #[held, claimed]]
      withLetDecl `both (← inferType both) both fun both => do
        mkLetFVars #[both] (← mkAppM ``ptrEq #[.proj ``Prod 0 both, .proj ``Prod 1 both])
    let equal ← OptionT.mk (sameIndex? held claimed) <|> alike
    mkLambdaFVars #[held, claimed] (mkApp2 (mkConst ``Bool.or) (← mkAppM ``ptrEq #[held, claimed]) equal)


/-- Whether `value` is a variable, a constant or a field of one, so that each evaluation gives the same object. -/
private partial def isStored (value : Expr) : MetaM Bool := do
  match value.eta.getAppFn, value.eta.getAppArgs with
  | .fvar _, #[] => return true
  | .proj _ _ whole, #[] => isStored whole
  | .const name _, args =>
    if args.isEmpty then return !(← whnf (← inferType value)).isForall
    let some { numParams, fromClass := false, .. } ← getProjectionFnInfo? name | return false
    pure (args.size == numParams + 1) <&&> isStored args.back!
  | _, _ => return false

/-- Whether to evaluate `value` may make a closure. `equality?` would take it for another than the last time. -/
def makesClosure (value : Expr) : BuildM Bool := do
  if ← isStored value then return false
  let type ← inferType value
  not <$> isFaithful (closures := false) type <&&> isFaithful (closures := true) type <&&>
    return (← sameIndex? value value).isNone

end LungoWorker.Interface
