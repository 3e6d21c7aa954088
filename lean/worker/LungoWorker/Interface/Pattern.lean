module
public import LungoWorker.Interface.Naming

/-!
Splits a use of a type into a Rust type and its arguments.

Each argument becomes a Rust type argument, or is forgotten, or is fixed as part of the Rust type.
Two uses that forget nothing have the same Rust type only if they are the same Lean type.
-/

public section
namespace LungoWorker.Interface
open Lean Meta

structure Pattern where
  /-- A closed function of `typeArgs` and then `forgotten`, which gives the type. -/
  abstraction : Expr
  head : Name
  typeArgs : Array Expr
  forgotten : Array Expr

/-- Whether `e` mentions a variable that is not a Rust type parameter. -/
def isOpen (e : Expr) : BuildM Bool := do
  let generics := (← read).generics
  return e.hasAnyFVar fun id => !generics.contains (.fvar id)

/-- Whether a variable of this type could be a Rust type parameter. -/
def isUniverse (type : Expr) : MetaM Bool := do
  let .sort level ← whnf type | return false
  return !level.isZero

private inductive Role where
  | generic | forgotten | fixed
  deriving BEq, Inhabited

/-- The variables of `e`, each after those of its type. -/
private partial def variablesOf (e : Expr) (found : Array Expr := #[]) : MetaM (Array Expr) :=
  (collectFVars {} e).fvarIds.foldlM (init := found) fun found id => do
    if found.contains (.fvar id) then return found
    return (← variablesOf (← id.getType) found).push (.fvar id)

private def rolesOf (head : Expr) (args : Array Expr) (forgetClosed : Bool)
    (isExact : Expr → BuildM Bool) : BuildM (Array Role) := do
  let params := (← getFunInfoNArgs head args.size).paramInfo
  let mut roles ← args.mapIdxM fun index arg => do
    let type ← inferType arg
    if ← isUniverse type then
      return if !arg.isConstOf ``IO.RealWorld && (← isExact arg) then Role.generic else .fixed
    if params[index]?.all (·.isInstImplicit) || (← isTypeFormerType type) then return .fixed
    return if forgetClosed || (← isOpen arg) then .forgotten else .fixed
  for (param, index) in params.zipIdx.reverse do
    if roles[index]! == .fixed then roles := param.backDeps.foldl (·.set! · .fixed) roles
  return roles

/--
The pattern of `type`. Values without variables are forgotten only if `forgetClosed`.
`isExact` tells whether a type has a Rust type that needs no check.
-/
partial def patternOf (type : Expr) (forgetClosed : Bool) (isExact : Expr → BuildM Bool) : BuildM Pattern := do
  let head := type.getAppFn
  let args := type.getAppArgs
  let roles ← if head.isConst then rolesOf head args forgetClosed isExact else pure (args.map fun _ => .fixed)
  let rec walk (skeleton : Expr) (index : Nat) (fresh : Array (Expr × Expr × Role)) : BuildM Pattern := do
    if let some arg := args[index]? then
      if roles[index]! == .fixed then return ← walk (skeleton.app arg) (index + 1) fresh
      let binder ← whnf (← inferType skeleton)
      return ← withLocalDeclD binder.bindingName! binder.bindingDomain! fun stand =>
        walk (skeleton.app stand) (index + 1) (fresh.push (stand, arg, roles[index]!))
    let outer := (← read).generics
    let (generics, forgotten) := (← variablesOf skeleton).partition fun x =>
      outer.contains x || fresh.any fun (stand, _, role) => stand == x && role == .generic
    let actual (x : Expr) : Expr := (fresh.find? (·.1 == x)).elim x (·.2.1)
    return {
      abstraction := ← mkLambdaFVars (generics ++ forgotten) skeleton
      head := head.constName?.getD .anonymous
      typeArgs := generics.map actual
      forgotten := forgotten.map actual }
  walk head 0 #[]

/-- Runs `action` on the forgotten variables and the body of `definition`, with its own generics. -/
def Definition.enter {α : Type} (definition : Definition) (action : Array Expr → Expr → BuildM α) : BuildM α :=
  withLCtx {} {} <| lambdaBoundedTelescope definition.abstraction (definition.generics + definition.forgotten)
    fun variables type =>
      withGenerics (variables.take definition.generics) (action (variables.extract definition.generics) type)

end LungoWorker.Interface
