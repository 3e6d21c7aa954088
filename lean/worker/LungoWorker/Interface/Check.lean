module
public import LungoWorker.Interface.Build
public import LungoWorker.Trust

/-!
Run-time tests of what Rust's types cannot say.

A test receives a value at the type that it is claimed to have. That is sound because compiled code
erases proofs and never reasons from them, and because each conjunct runs only after those before it.
-/

public section
namespace LungoWorker.Interface
open Lean Meta

def Check.isAlways (check : Check) : Bool := check matches .always

/-- The test of `value`, which is `true` itself if there is nothing to test. -/
def Check.on? (check : Check) (value : Expr) : Option Expr :=
  match check with
  | .always => toExpr true
  | .test function => function.beta #[value]
  | .never => none

/-- The check of a collection, from that of an element and a function such as `List.all`. -/
def Check.every (check : Check) (type : Expr) (all : Expr → Expr → MetaM Expr) : MetaM Check := do
  let .test element := check | return check
  withLocalDeclD `items type fun items => return .test (← mkLambdaFVars #[items] (← all items element))

def conjunction (tests : Array Expr) : Expr :=
  match (tests.filter (· != toExpr true)).toList.reverse with
  | [] => toExpr true
  | last :: others => others.foldl (fun rest test => mkApp2 (mkConst ``Bool.and) test rest) last

/-- Whether safe Rust must not rely on the instance `found`: it is `unsafe`, or its code or proofs use `sorry`. -/
def isUnreliable (found : Expr) : BuildM Bool := do
  return (← getEnv).hasUnsafe found || (← isUnsound (← read).scope found.getUsedConstants)

/--
Decides `proposition` by Lean's own instance. Without one, it unfolds a definition and splits a
structure. The instance must be reliable, and may not use `unproved`, the variables that are yet to be checked.
-/
partial def decide? (proposition : Expr) (unproved : Array Expr) : BuildM (Option Expr) := do
  let found ← try synthInstance? (mkApp (mkConst ``Decidable) proposition) catch _ => pure none
  if let some procedure := found then
    if unproved.any (procedure.containsFVar ·.fvarId!) || (← isUnreliable procedure) then return none
    return mkApp2 (mkConst ``Decidable.decide) proposition procedure
  if let some unfolded ← unfoldDefinition? proposition then return ← decide? unfolded unproved
  let .const name levels := proposition.getAppFn | return none
  let some ctor := getNonRecStructureCtor? (← getEnv) name | return none
  forallTelescope (← inferType (mkAppN (mkConst ctor.name levels) proposition.getAppArgs)) fun fields _ => do
    let tests ← fields.mapM fun field => do
      let part ← inferType field
      if !(← isProp part) || part.hasAnyFVar (fields.contains <| .fvar ·) then return none
      decide? part (unproved ++ fields)
    return (tests.mapM id).map conjunction

/-- Tests that the index which a constructor gives is the one claimed. -/
def sameIndex? (actual claimed : Expr) : BuildM (Option Expr) := do
  let type ← whnf (← inferType claimed)
  unless ← isDefEq (← inferType actual) type do return none
  if let some test ← decide? (← mkEq actual claimed) #[] then return test
  let .const enumeration _ := type | return none
  unless ← isEnumType enumeration do return none
  let position (e : Expr) : MetaM Expr := mkAppM (enumeration ++ `ctorIdx) #[e]
  decide? (← mkEq (← position actual) (← position claimed)) #[]

/--
Checks a value of the inductive `type` by cases: its fields by `testField`, which also gets the
fields from that one on, and then its indices.
-/
def checkByCases (type : Expr) (testField : Expr → Array Expr → BuildM (Option Expr)) : BuildM Check := do
  let .const name levels := type.getAppFn | return .never
  let info ← getConstInfoInduct name
  let params := type.getAppArgs.take info.numParams
  let indices := type.getAppArgs.extract info.numParams
  let mut arms := #[]
  let mut trivial := true
  for ctor in info.ctors do
    let arm? ← forallTelescopeReducing (← inferType (mkAppN (mkConst ctor levels) params)) fun fields result =>
      OptionT.run do
        let fieldTests ← fields.mapIdxM fun index field => OptionT.mk (testField field (fields.extract index))
        let indexTests ← ((result.getAppArgs.extract info.numParams).zip indices).mapM
          fun (actual, claimed) => OptionT.mk (sameIndex? actual claimed)
        let test := conjunction (fieldTests ++ indexTests)
        return (← mkLambdaFVars fields test, test == toExpr true)
    let some (arm, isTrivial) := arm? | return .never
    arms := arms.push arm
    trivial := trivial && isTrivial
  if trivial then return .always
  let family := mkAppN (mkConst name levels) params
  let motive ← forallTelescopeReducing (← inferType family) fun indices _ =>
    withLocalDeclD `value (mkAppN family indices) fun value => mkLambdaFVars (indices.push value) (mkConst ``Bool)
  let cases := mkAppN (mkConst (mkCasesOnName name) (.one :: levels)) (params.push motive ++ indices)
  withLocalDeclD `value type fun value => return .test (← mkLambdaFVars #[value] (mkAppN (cases.app value) arms))

end LungoWorker.Interface
