module
public import LungoWorker.Interface.Packing
public import LungoWorker.Interface.Types.Describer

/-! The checks that a value has a Lean type which says more than its Rust type. -/

public section
namespace LungoWorker.Interface
open Lean Meta

variable (d : Describer)

/--
Checks the fields of `type` that `suspect` picks out by their types, and its indices. Unless the value was
`packed`, nothing has compared the indices of its fields.
-/
def checkFields (type : Expr) (exact : Bool := false) (suspect : Expr → Bool := fun _ => true)
    (packed : Bool := true) : BuildM Check :=
  checkByCases type fun field unproved => do
    let fieldType ← inferType field
    if !suspect fieldType then return toExpr true
    if ← isProp fieldType then return ← decide? fieldType unproved
    let shape ← d.describe fieldType exact
    return if shape.packing.isSome && !packed then none else shape.check.on? field

/-- A value and a proof, which Rust sees as the value with a check. -/
def describeRefinement (type : Expr) : BuildM Shape := do
  let ctor := getStructureCtor (← getEnv) type.getAppFn.constName!
  let ctorType ← inferType (mkAppN (mkConst ctor.name type.getAppFn.constLevels!) type.getAppArgs)
  let baseType := (← whnf ctorType).bindingDomain!
  let base ← d.describe baseType
  return { ty := base.ty, check := ← checkFields d type, packing := ← base.packing.mapM (Packing.ofRefinement type baseType ·) }

/--
The check of a type, as a function of all its variables. It is made with the forgotten values
unknown, so it holds whichever of them the value was really built with.
-/
def checkForgotten (abstraction : Abstraction) : BuildM Check := abstraction.enter fun forgotten type => do
  let some (info, type) ← insideOf? type forgotten | return .never
  let params := type.getAppArgs.take info.numParams
  let suspects := forgotten.filter fun x => params.any (·.containsFVar x.fvarId!)
  if !suspects.isEmpty && (info.isRec || info.ctors.any isPrivateName) then return .never
  match ← checkFields d type (suspect := fun field => suspects.any (field.containsFVar ·.fvarId!)) (packed := false) with
  | .test test => return .test (← mkLambdaFVars ((← staticParams) ++ forgotten) test)
  | check => return check

end LungoWorker.Interface
