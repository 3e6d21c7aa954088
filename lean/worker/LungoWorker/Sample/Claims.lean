module
public import LungoWorker.Sample.Value
public import LungoWorker.Trust

/-! The proofs among some parameters or fields, split into claims that the kernel can test one by one. -/

public section
namespace LungoWorker.Sample
open Lean Meta

/-- A part of a proposition. Its terms have a loose variable for each earlier binder. -/
structure Claim where
  proposition : Expr
  /-- A prepared `Bool`, if Lean can decide it. -/
  test : Option Expr
  /-- If it compares two values, their type and their prepared terms. -/
  sides : Option (Expr × Expr × Expr)
  /-- The positions of the binders that it is about. -/
  about : Array Nat
  deriving Inhabited

structure Binder where
  /-- With a loose variable for each earlier binder. -/
  type : Expr
  /-- Present if it is a proof. -/
  claims : Option (Array Claim)
  /-- The numbers to choose it from, if it is the size of some later value. -/
  sizes : Array Nat
  deriving Inhabited

private def relations : List Name := [``Eq, ``LT.lt, ``LE.le, ``GT.gt, ``GE.ge, ``Dvd.dvd, ``BEq.beq, ``Nat.lt, ``Nat.le]

/-- A proposition, or a `Bool` that must be true, as the parts that must all hold. -/
private partial def conjuncts (claim : Expr) (fuel : Nat := 4) : MetaM (Array Expr) := do
  let claim := claim.cleanupAnnotations.headBeta
  match_expr claim with
  | And first second => return (← conjuncts first fuel) ++ (← conjuncts second fuel)
  | Bool.and first second => return (← conjuncts first fuel) ++ (← conjuncts second fuel)
  | Decidable.decide proposition _ => conjuncts proposition fuel
  | Eq _ test outcome => if outcome.isConstOf ``true then conjuncts test fuel else return #[claim]
  | _ =>
    if fuel == 0 || relations.any claim.isAppOf then return #[claim]
    let some unfolded ← unfoldDefinition? claim | return #[claim]
    let parts ← conjuncts unfolded (fuel - 1)
    return if parts.size > 1 || relations.any parts[0]!.isAppOf then parts else #[claim]

private def claimOf (known : Array Expr) (part : Expr) : EvalM Claim := do
  let machine := (← read).machine
  let close (term : Expr) : EvalM Expr := do machine.prepare ((← instantiateMVars term).abstract known)
  let isProposition ← isProp part
  let test ← if !isProposition then pure (some part) else
    let procedure ← liftM (m := MetaM) <| try synthInstance? (.app (mkConst ``Decidable) part) catch _ => pure none
    let procedure ← procedure.filterM fun found => return !(← isUnsound machine.scope found.getUsedConstants)
    pure (procedure.map (mkApp2 (mkConst ``Decidable.decide) part))
  let sides ← if !relations.any part.isAppOf || part.getAppNumArgs < 2 then pure none else
    pure (some ((← inferType part.appArg!).abstract known, ← close part.appFn!.appArg!, ← close part.appArg!))
  let about ← (Array.range known.size).filterM fun index =>
    return part.containsFVar known[index]!.fvarId! && !(← isProof known[index]!)
  let proposition ← if isProposition then pure part else mkEq part (toExpr true)
  return { proposition := proposition.abstract known, test := ← test.mapM close, sides, about }

/-- The first `count` binders of the function type `type`. -/
def bindersOf (type : Expr) (count : Nat) : EvalM (Array Binder) := forallBoundedTelescope type count fun params _ => do
  let types ← params.mapM (inferType ·)
  let proofs ← types.mapM (isProp ·)
  types.mapIdxM fun index type => do
    let known := params.take index
    let claims ← if !proofs[index]! then pure none else
      charge 500
      let mut claims ← (← conjuncts type).mapM (claimOf known)
      if claims.any (·.test.isNone) then
        let whole ← claimOf known type
        if whole.test.isSome then claims := #[whole]
      pure (some claims)
    let sized := (types.zip proofs).filter fun (later, isProof) => !isProof && later.containsFVar params[index]!.fvarId!
    let sizes := if sized.isEmpty || !type.isConstOf ``Nat then #[]
      else if sized.all (fun (later, _) => later.isAppOf ``BitVec || later.isAppOf ``Fin) then #[0, 1, 8, 64, 32, 3, 65, 63, 31, 4, 16]
      else #[0, 1, 2, 3, 4, 2, 3, 5, 1, 8]
    return { type := type.abstract known, claims, sizes }

end LungoWorker.Sample
