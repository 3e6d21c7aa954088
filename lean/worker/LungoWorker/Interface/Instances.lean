module
public import LungoWorker.Interface.Check
public import LungoWorker.Interface.Pattern

/-!
Classes as Rust traits, and the one instance that each Rust type has.

A `Rule` is an `impl`. There is at most one for a class and the head of a type, which Lean synthesises with
the arguments of that head unknown. Where that one is missing or does not apply, there may be one for a whole
closed type. `resolve` follows the rules as rustc will, so it tells which instance a Rust type stands for.
-/

public section
namespace LungoWorker.Interface
open Lean Meta
open Bridge (Bound TyId)

def builtins : List (Name × Bridge.Builtin) := [(``Bool, .Bool), (``Char, .Char),
  (``UInt8, .UInt8), (``UInt16, .UInt16), (``UInt32, .UInt32), (``UInt64, .UInt64), (``USize, .USize),
  (``Int8, .Int8), (``Int16, .Int16), (``Int32, .Int32), (``Int64, .Int64), (``ISize, .ISize),
  (``Float32, .Float32), (``Float, .Float), (``Nat, .Nat), (``Int, .Int), (``String, .String),
  (``ByteArray, .ByteArray), (``FloatArray, .FloatArray), (``PUnit, .Unit)]

/-- The types that `ty` is made of. -/
def partsOf : Bridge.Ty → Array TyId
  | .Builtin _ | .Param _ => #[]
  | .Array part | .List part | .Option part | .Task part => #[part]
  | .Prod first second | .Except first second => #[first, second]
  | .Fn params (.Eio error) result => (params.push result).push error
  | .Fn params _ result => params.push result
  | .Named _ args => args

private def withParts (ty : Bridge.Ty) (parts : Array TyId) : Bridge.Ty :=
  match ty with
  | .Builtin _ | .Param _ => ty
  | .Array _ => .Array parts[0]!
  | .List _ => .List parts[0]!
  | .Option _ => .Option parts[0]!
  | .Task _ => .Task parts[0]!
  | .Prod .. => .Prod parts[0]! parts[1]!
  | .Except .. => .Except parts[0]! parts[1]!
  | .Fn params effect _ => .Fn (parts.take params.size) (if effect matches .Eio _ then .Eio parts.back! else effect) parts[params.size]!
  | .Named id _ => .Named id parts

/-- Whether `ty` or one of its parts passes `test`. -/
partial def mentions (test : Bridge.Ty → Bool) (id : TyId) : BuildM Bool := do
  let ty ← tyAt id
  pure (test ty) <||> (partsOf ty).anyM (mentions test)

def isClosed (id : TyId) : BuildM Bool := not <$> mentions (· matches .Param _) id

private partial def substitute (args : Array TyId) (id : TyId) : BuildM TyId := do
  match ← tyAt id with
  | .Param index => return args[index]!
  | ty => intern (withParts ty (← (partsOf ty).mapM (substitute args)))

private def specialise (args : Array TyId) (bound : Bound) : BuildM Bound :=
  return { bound with args := ← bound.args.mapM (substitute args) }

/-- `id` with a type parameter for each of its parts, if a rule can be about all such types. -/
def headOf? (id : TyId) : BuildM (Option TyId) := do
  match ← tyAt id with
  | .Param _ | .Fn .. | .Task _ => return none
  | ty =>
    if let .Named id _ := ty then
      if (← defAt id).description.kind matches .Map none _ then return none
    intern (withParts ty (← paramTys (partsOf ty).size))

/-- What stands in the way of an instance. -/
private inductive Need where
  | nothing
  /-- An instance of this type, which is about a type parameter. -/
  | premise (type : Expr)
  | impossible
  /-- For some arguments Lean would find another instance than for the rest. -/
  | ambiguous

/-- Whether the first type that the class `goal` is about is a type parameter. -/
def isAboutGeneric (goal : Expr) : BuildM Bool := do
  let subject ← goal.getAppArgs.findM? fun arg => do isUniverse (← inferType arg)
  return subject.any (← read).generics.contains

/-- Whether some instance applies to `goal` only for particular values of the type parameters. -/
private def hasSpecialCase (goal : Expr) : BuildM Bool := do
  let generics := (← read).generics
  let any := goal.replaceFVars generics (← generics.mapM fun generic => do mkFreshExprMVar (← inferType generic))
  let index ← getGlobalInstancesIndex
  return (← index.getUnify any).size > (← index.getUnify goal).size

/-- Follows Lean's search for `goal` up to the first thing that it lacks. The state is how many steps are left. -/
private partial def firstNeed (goal : Expr) : StateT Nat BuildM Need := do
  let goal := (← instantiateMVars goal).cleanupAnnotations.headBeta
  let context ← readThe Context
  if !goal.hasAnyFVar (context.generics.contains <| .fvar ·) then
    return if (← trySynthInstance goal) matches .some _ then .nothing else .impossible
  if ← context.instances.anyM fun (known, _) => do isDefEq (← inferType known) goal then return .nothing
  if ← isAboutGeneric goal then return if goal.hasExprMVar || (← isOpen goal) then .impossible else .premise goal
  if (← getModify (· - 1)) == 0 then return .impossible
  forallTelescopeReducing goal fun _ conclusion => do
    if ← hasSpecialCase conclusion then return .ambiguous
    for candidate in (← SynthInstance.getInstances goal).reverse do
      let saved ← getMCtx
      let (subgoals, _, provided) ← forallMetaTelescopeReducing (← inferType candidate.val)
      let mut need := if ← isDefEq provided conclusion then Need.nothing else .impossible
      for index in candidate.synthOrder do
        unless need matches .nothing do break
        let type ← inferType subgoals[index]!
        need ← firstNeed type
        if need matches .nothing then
          if let .some found ← trySynthInstance type then discard <| isDefEq subgoals[index]! found
      unless need matches .impossible do return need
      setMCtx saved
    return .impossible

/-- Runs `action` with only those instances that `terms` need. -/
def withInstancesOf {α : Type} (terms : Array Expr) (action : BuildM α) : BuildM α := do
  let used ← terms.foldlM (fun found term => variablesOf term found) #[]
  withReader (fun context => { context with instances := context.instances.filter (used.contains ·.1) }) action

/-- Runs `action` with `count` new generics and nothing else. -/
private def withFreshGenerics {α : Type} (count : Nat) (action : BuildM α) : BuildM α :=
  let generics := (Array.range count).map fun index => ((`α).appendIndexAfter index, mkSort .one)
  inIsolation <| withVariables generics (withGenerics · action)

private def classIdOf (pattern : Pattern) : BuildM Bridge.ClassId := do
  let identity ← identityOf pattern.head pattern.function
  if let some id := (← get).classes.findIdx? (·.description.identity == identity) then return id
  let name ← pattern.enter fun _ type => do
    let suffix ← suffixOf type
    itemName pattern.head (← if suffix.isEmpty then pure none else some <$> render type) suffix
  let name := if ← inToolchain pattern.head then { name with «namespace» := ["classes"] } else name
  let isOwn := name.text == toString (privateToUserName pattern.head) && !(← inToolchain pattern.head)
  let home := Option.filter (fun _ => isOwn) ((← read).scope.moduleOf (← getEnv) pattern.head)
  let new : Class := { pattern.toAbstraction with description := { name, identity, «module» := home, params := pattern.generics } }
  modifyGet fun s => (s.classes.size, { s with classes := s.classes.push new })

/- `tyOf?` gives the Rust type of a Lean type, if it has one that needs no check. -/
variable (tyOf? : Expr → BuildM (Option TyId))

mutual

/-- The Lean type that `id` stands for among the arguments of a generic function. -/
partial def typeOf (id : TyId) : BuildM Expr := do
  let ty ← tyAt id
  let parts ← (partsOf ty).mapM typeOf
  match ty with
  | .Builtin .Unit => return mkConst ``Unit
  | .Builtin builtin => return mkConst (builtins.find? (·.2 == builtin)).get!.1
  | .Param index => return (← read).generics[index]!
  | .Array _ => mkAppM ``Array parts
  | .List _ => mkAppM ``List parts
  | .Option _ => mkAppM ``Option parts
  | .Task _ => mkAppM ``Task parts
  | .Prod .. => mkAppM ``Prod parts
  | .Except .. => mkAppM ``Except parts
  | .Fn .. => failure
  | .Named id args =>
    let definition ← defAt id
    guard (definition.forgotten == 0)
    return definition.function.beta (parts ++ (← definition.bounds.mapM (specialise args · >>= resolve)))

/-- The instance that Rust picks for `bound`. Fails if there is none. -/
partial def resolve (bound : Bound) : BuildM Expr := do
  if let some (known, _) := (← read).instances.find? (·.2 == bound) then return known
  if let some (rule, args) ← generalRule? bound then
    if let some premises ← attempt? (rule.premises.mapM (specialise args · >>= resolve)) then
      return rule.value.beta ((← args.mapM typeOf) ++ premises)
  guard (← bound.args.allM isClosed)
  let some rule ← search bound 0 (pure bound.args) | failure
  return rule.value

/-- The rule for the head of the first type of `bound`, and its arguments, if it provides `bound`. -/
partial def generalRule? (bound : Bound) : BuildM (Option (Rule × Array TyId)) := do
  let some head ← headOf? bound.args[0]! | return none
  let some rule ← ruleFor? bound.class head | return none
  let args := partsOf (← tyAt bound.args[0]!)
  return if (← specialise args rule.bound) == bound then some (rule, args) else none

/-- The rule of a class for `head`. Lean's search finds any further arguments, or those of a parent class. -/
partial def ruleFor? (id : Bridge.ClassId) (head : TyId) : BuildM (Option Rule) := do
  search ⟨id, #[head]⟩ (partsOf (← tyAt head)).size do
    let cls := (← get).classes[id]!
    let all ← paramTys cls.generics
    let some parent := cls.bounds.find? (·.args == all) | return #[head]
    let some rule ← ruleFor? parent.class head | failure
    return rule.bound.args

/-- Looks for a rule with so many `generics` and with these first `args`, once for each `key`. -/
partial def search (key : Bound) (generics : Nat) (args : BuildM (Array TyId)) : BuildM (Option Rule) := do
  if let some known := (← get).searched.find? key then return known
  modify fun s => { s with searched := s.searched.insert key none }
  let cls := (← get).classes[key.class]!
  let rule? ← attempt? <| withFreshGenerics generics do
    let args ← args
    let own ← match ← tyAt args[0]! with
      | .Named id parts => (← defAt id).bounds.mapM (specialise parts)
      | _ => pure #[]
    guard (args.size == cls.generics || cls.bounds.isEmpty)
    let parents ← cls.bounds.mapM (specialise args)
    assumingAll (own ++ parents).toList do
      let known := cls.function.beta (← args.mapM typeOf)
      let (others, _, _) ← lambdaMetaTelescope known (cls.generics - args.size)
      let goal := known.beta (others ++ (← parents.mapM resolve))
      synthesising goal fun found => withInstancesOf #[found, goal] do
        let others ← others.mapM fun other => do (← tyOf? (← instantiateMVars other)).getDM failure
        let value ← instantiateMVars (← mkLambdaFVars (← staticParams) found)
        guard (!value.hasMVar && !value.hasFVar)
        return { generics, bound := ⟨key.class, args ++ others⟩, premises := (← read).instances.map (·.2), value }
  modify fun s => { s with searched := s.searched.insert key rule?, rules := rule?.elim s.rules s.rules.push }
  return rule?

/-- Runs `action` with such further instances of type parameters that each of `bounds` resolves. -/
partial def assumingAll {α : Type} (bounds : List Bound) (action : BuildM α) : BuildM α := do
  let bound :: rest := bounds | action
  if (← read).instances.any (·.2 == bound) then return ← assumingAll rest action
  unless (← tyAt bound.args[0]!) matches .Param _ do
    if ← bound.args.allM isClosed then return ← resolve bound *> assumingAll rest action
    let some (rule, args) ← generalRule? bound | failure
    return ← assumingAll ((← rule.premises.mapM (specialise args)).toList ++ rest) action
  let cls := (← get).classes[bound.class]!
  let parents ← cls.bounds.mapM (specialise bound.args)
  assumingAll parents.toList do
    let type := cls.function.beta ((← bound.args.mapM typeOf) ++ (← parents.mapM resolve))
    withLocalDecl (← mkFreshUserName `inst) .instImplicit type fun assumed =>
      withReader (fun context => { context with instances := context.instances.push (assumed, bound) }) <|
        assumingAll rest action

/-- Runs `action` on the instance of `goal` that Lean finds, with whatever that needs of the type parameters. -/
partial def synthesising {α : Type} (goal : Expr) (action : Expr → BuildM α) : BuildM α := do
  let steps := 100
  let need ← if goal.hasFVar then withoutModifyingMCtx <| withReducibleAndInstances <| (firstNeed goal).run' steps
    else pure .nothing
  match need with
  | .ambiguous => failure
  | .premise type =>
    let bound ← boundOf type
    guard <| !(← read).instances.any (·.2 == bound) && (← tyAt bound.args[0]!) matches .Param _
    assumingAll [bound] (synthesising goal action)
  | _ =>
    let some found ← synthInstance? goal | failure
    let (found, env) := (← instantiateMVars found, ← getEnv)
    guard <| !(← isUnreliable found) && (!found.getUsedConstants.any (isNoncomputable env) || (← isProof found))
    action found

/-- The bound that gives an instance of `type`. Fails if there is none, as when it depends on a value. -/
partial def boundOf (type : Expr) : BuildM Bound := do
  let pattern ← boundedPattern (← instantiateMVars type).cleanupAnnotations.headBeta (forgetClosed := false)
  guard (pattern.forgotten == 0 && pattern.generics > 0)
  return ⟨← classIdOf pattern, ← pattern.typeArgs.mapM fun arg => do (← tyOf? arg).getDM failure⟩

/-- The pattern of `type`. It leaves the instances open if they are those that Rust picks. -/
partial def boundedPattern (type : Expr) (forgetClosed : Bool) : BuildM Pattern := do
  let leeway : Leeway := { isExact := fun arg => return (← tyOf? arg).isSome, closed := forgetClosed }
  let bounded (pattern : Pattern) : BuildM Pattern := do
    let mut pattern := pattern
    for _ in pattern.instanceArgs do
      let bound ← { pattern.toAbstraction with forgotten := 0 }.enter fun _ rest => boundOf rest.bindingDomain!
      pattern := { pattern with bounds := pattern.bounds.push bound }
    if pattern.bounds.isEmpty then return pattern
    let args ← pattern.typeArgs.mapM fun arg => do (← tyOf? arg).getDM failure
    for bound in pattern.bounds, actual in pattern.instanceArgs do
      guard (← isDefEq (← resolve (← specialise args bound)) actual)
    return pattern
  let pattern ← patternOf type { leeway with instances := true }
  if pattern.instanceArgs.isEmpty then return pattern
  if let some pattern ← attempt? (bounded pattern) then return pattern
  bounded (← patternOf type leeway)

end

end LungoWorker.Interface
