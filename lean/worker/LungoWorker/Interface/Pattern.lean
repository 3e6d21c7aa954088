module
public import LungoWorker.Interface.Equality
public import LungoWorker.Interface.Naming

/-!
Splits a use of a type or a class into a Rust item and its arguments.

Each argument becomes a Rust type argument, or is an instance that those determine, or is forgotten, or is
fixed as part of the Rust item. Two uses that forget nothing have the same Rust type only if they are the
same Lean type.
-/

public section
namespace LungoWorker.Interface
open Lean Meta

structure Pattern extends Abstraction where
  typeArgs : Array Expr
  instanceArgs : Array Expr
  forgottenArgs : Array Expr
  deriving Inhabited

/-- Whether `e` mentions a variable that Rust's types do not determine. -/
def isOpen (e : Expr) : BuildM Bool := do
  let known ← staticParams
  return e.hasAnyFVar fun id => !known.contains (.fvar id)

/-- Whether a variable of this type could be a Rust type parameter. -/
def isUniverse (type : Expr) : MetaM Bool := do
  let .sort level ← whnf type | return false
  return !level.isZero

/-- `compare`, on `type` with the instance `ord`. -/
def mkCompare (type ord : Expr) : MetaM Expr := mkAppOptM ``Ord.compare #[type, ord]

/-- What an argument becomes. -/
inductive Role where
  | generic | «instance» | comparison | forgotten | fixed
  deriving BEq, Inhabited

/-- The variables of `e`, each after those of its type. -/
partial def variablesOf (e : Expr) (found : Array Expr := #[]) : MetaM (Array Expr) :=
  (collectFVars {} e).fvarIds.foldlM (init := found) fun found id => do
    if found.contains (.fvar id) then return found
    return (← variablesOf (← id.getType) found).push (.fvar id)

/-- Which of the values among the arguments are forgotten. -/
inductive Forgetting where
  /-- Those with variables. Of one that makes a closure, which no check could compare, only the variables. -/
  | variables
  /-- Closed ones too, unless they make a closure. -/
  | values
  | all
  deriving BEq

/-- What `patternOf` may leave open. -/
structure Leeway where
  /-- Whether a type has a Rust type that needs no check. -/
  isExact : Expr → BuildM Bool
  forgetting : Forgetting := .variables
  /-- Instances, and `compare` of one. The caller must see that they are the ones that Rust would pick. -/
  instances : Bool := false

/-- Fixes all that the type of a fixed argument mentions. -/
private def spreadFixed (params : Array ParamInfo) (roles : Array Role) : Array Role :=
  params.zipIdx.foldr (init := roles) fun (param, index) roles =>
    if roles[index]! == .fixed then param.backDeps.foldl (·.set! · .fixed) roles else roles

private def rolesOf (head : Expr) (args : Array Expr) (leeway : Leeway) : BuildM (Array Role) := do
  let { paramInfo := params, resultDeps } ← getFunInfoNArgs head args.size
  let mut roles : Array Role := #[]
  for arg in args, index in 0...* do
    let type ← inferType arg
    let before := roles
    let determined := leeway.instances && params[index]?.any fun param =>
      !param.backDeps.isEmpty && param.backDeps.all fun dep => [.generic, .instance, .comparison].contains before[dep]!
    let role : Role ←
      -- In `ite Type c A B`, it is the first argument that makes the whole a type.
      if resultDeps.contains index then pure .fixed
      else if ← isUniverse type then
        pure <| if !arg.isConstOf ``IO.RealWorld && (← leeway.isExact arg) then .generic else .fixed
      else if params[index]?.all (·.isInstImplicit) then pure <| if determined then .instance else .fixed
      else if ← isTypeFormerType type then pure .fixed
      else if determined && arg.eta.isAppOfArity ``Ord.compare 2 then pure .comparison
      else if leeway.forgetting == .all then pure .forgotten
      else if leeway.forgetting == .variables && !(← isOpen arg) then pure .fixed
      else pure <| if ← makesClosure arg then .fixed else .forgotten
    roles := roles.push role
  let settled := spreadFixed params roles
  let isInstance (role : Role) : Bool := role == .instance || role == .comparison
  -- An instance is open only if all that its type mentions is.
  if (params.zip settled).all fun (param, role) => !isInstance role || param.backDeps.all (settled[·]! != .fixed) then
    return settled
  return spreadFixed params (settled.map fun role => if isInstance role then .fixed else role)

/-- The pattern that leaves each variable of `skeleton` open. `fresh` has those that stand for an argument, with that and its role. -/
def patternOver (skeleton : Expr) (fresh : Array (Expr × Expr × Role)) : BuildM Pattern := do
  let outer ← read
  let roleOf (x : Expr) : Role :=
    if outer.generics.contains x then .generic
    else if outer.instances.any (·.1 == x) then .instance
    else (fresh.find? (·.1 == x)).elim .forgotten (·.2.2)
  let variables ← variablesOf skeleton
  let withRole (role : Role) : Array Expr := variables.filter (roleOf · == role)
  let (generics, instances, forgotten) := (withRole .generic, withRole .instance, withRole .forgotten)
  let actual (x : Expr) : Expr := (fresh.find? (·.1 == x)).elim x (·.2.1)
  return {
    function := ← mkLambdaFVars (generics ++ instances ++ forgotten) skeleton
    head := skeleton.getAppFn.constName?.getD .anonymous
    generics := generics.size, bounds := #[], forgotten := forgotten.size
    typeArgs := generics.map actual, instanceArgs := instances.map actual, forgottenArgs := forgotten.map actual }

/-- The pattern of `type`, without its `bounds`. -/
partial def patternOf (type : Expr) (leeway : Leeway) : BuildM Pattern := do
  let head := type.getAppFn
  let args := type.getAppArgs
  let roles ← if head.isConst then rolesOf head args leeway else pure (args.map fun _ => .fixed)
  let rec walk (skeleton : Expr) (index : Nat) (fresh : Array (Expr × Expr × Role)) : BuildM Pattern := do
    if let some arg := args[index]? then
      let role := roles[index]!
      if role == .fixed then return ← walk (skeleton.app arg) (index + 1) fresh
      let binder ← whnf (← inferType skeleton)
      if role == .comparison then
        let compared := (← whnf binder.bindingDomain!).bindingDomain!
        return ← withLocalDecl `ord .instImplicit (← mkAppM ``Ord #[compared]) fun stand => do
          walk (skeleton.app (← mkCompare compared stand)) (index + 1) (fresh.push (stand, arg.eta.appArg!, .instance))
      -- A type that takes one instance twice has one bound for both.
      let isSame (entry : Expr × Expr × Role) : BuildM Bool :=
        return role == .instance && entry.2.1 == arg && (← inferType entry.1) == binder.bindingDomain!
      if let some (stand, _) ← fresh.findM? isSame then return ← walk (skeleton.app stand) (index + 1) fresh
      let info := if role == .instance then .instImplicit else .default
      return ← withLocalDecl binder.bindingName! info binder.bindingDomain! fun stand =>
        walk (skeleton.app stand) (index + 1) (fresh.push (stand, arg, role))
    patternOver skeleton fresh
  walk head 0 #[]

end LungoWorker.Interface
