module
public import LungoWorker.Interface.Check
public import LungoWorker.Interface.Layout

/-! What the files of this folder share: each describes one kind of type, and has the parts of it described in turn. -/

public section
namespace LungoWorker.Interface
open Lean Meta

/-- `Interface.describe`, for the functions that it is made of. -/
structure Describer where
  describe (type : Expr) (exact : Bool := false) : BuildM Shape

/-- The `TyId` of `type`, if it has one that needs no check. -/
def Describer.exactly? (d : Describer) (type : Expr) : BuildM (Option Bridge.TyId) := do
  let shape ← d.describe type (exact := true)
  return if shape.check.isAlways && shape.packing.isNone then shape.ty else none

/-- A `TyId` as which Rust can read a value of `type` that Lean passes as it is. -/
def Describer.readably? (d : Describer) (type : Expr) : BuildM (Option Bridge.TyId) := do
  let shape ← d.describe type
  if shape.packing.isNone then return shape.ty else d.exactly? type

/-- The inductive type that `type` unfolds to, if Rust may look inside its values. -/
def insideOf? (type : Expr) (forgotten : Array Expr) : MetaM (Option (InductiveVal × Expr)) := do
  let type ← whnf type
  let env ← getEnv
  let some (.inductInfo info) := type.getAppFn.constName?.bind env.find? | return none
  let args := type.getAppArgs
  let computed := info.ctors.any (storedAs? env · |>.isSome)
  if hasOwnRepresentation env info || (← isProp type) || !(args.extract info.numParams).all forgotten.contains
    || (computed && !(← (args.take info.numParams).allM isType)) then return none
  return some (info, type)

def isErased (type : Expr) : MetaM Bool := isProp type <||> isTypeFormerType type

end LungoWorker.Interface
