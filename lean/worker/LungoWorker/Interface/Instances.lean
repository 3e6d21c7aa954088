module
public import LungoWorker.Interface.Instances.Classes
public import LungoWorker.Interface.Instances.Confirm
public import LungoWorker.Interface.Instances.Needs

/-!
The one instance that each Rust type has.

A `Rule` is an `impl`, and its value is what Lean's search gives for a pattern of types. The most general pattern is
tried first, such as `Repr (List α)`. If Lean's answer depends on `α`, that pattern has no rule, and narrower ones are
tried, down to closed types. So no two rules overlap. `resolve` follows the rules as rustc will.
-/

public section
namespace LungoWorker.Interface
open Lean Meta
open Bridge (Bound TyId)

/-- Runs `action` with only those instances that `terms` need. -/
def withInstancesOf {α : Type} (terms : Array Expr) (action : BuildM α) : BuildM α := do
  let used ← terms.foldlM (fun found term => variablesOf term found) #[]
  withReader (fun context => { context with instances := context.instances.filter (used.contains ·.1) }) action


/-- Runs `action` with `count` new generics and nothing else. -/
def withFreshGenerics {α : Type} (count : Nat) (action : BuildM α) : BuildM α :=
  let name (index : Nat) : Name := [`α, `β, `γ][index]?.getD ((`α).appendIndexAfter index)
  inIsolation <| withVariables ((Array.range count).map (name ·, mkSort .one)) (withGenerics · action)

/-- The instances that the types in `id` are built on, those of inner types first. -/
private partial def boundsIn (id : TyId) : BuildM (Array Bound) := do
  let ty ← tyAt id
  let inner ← (partsOf ty).flatMapM boundsIn
  let .Named id args := ty | return inner
  return inner ++ (← (← defAt id).bounds.mapM (specialise args))

/-- The patterns that cover `bound` and can have a rule, the most general first. -/
private def patternsOver (bound : Bound) : BuildM (Array Bound) := do
  let mut patterns ← ((← declaredFor bound.class).filterMap (·.2)).filterM fun pattern => do
    -- An instance for every type of a class of one parameter leaves no room for another, here or in any importer.
    pure (pattern.args.size > 1 || (← sizeOfPattern pattern) > 0) <&&> (return (← matchPattern? pattern bound).isSome)
  for depth in 1...(← sizeOfPattern bound) + 1 do
    let some pattern ← cutAt? bound depth | break
    patterns := patterns.push pattern
    if ← isClosedBound pattern then break
  let sized ← patterns.mapM fun pattern => return (← sizeOfPattern pattern, pattern)
  return (sized.insertionSort (·.1 < ·.1)).map (·.2)

/-- Fails with the reason if safe Rust must not run the instance `found`, or cannot. -/
private def vet (found : Expr) : BuildM Unit := do
  let (env, scope) := (← getEnv, (← read).scope)
  if ← isUnreliable found then throwError "it is `unsafe`, or rests on `sorry`"
  if ← isProof found then return
  if found.getUsedConstants.any (isNoncomputable env) then throwError "it is noncomputable"
  if found.getUsedConstants.any fun name => !scope.order.contains (scope.moduleOf env name) then
    throwError "its module is imported with `meta`, so it exists only at compile time"

/-- `rule` with its code. A proof has none. -/
def Rule.compiled (rule : Rule) : BuildM Rule := inIsolation <|
  lambdaBoundedTelescope rule.value (rule.generics + rule.premises.size) fun params value => do
    if ← isProof value then return rule
    -- In a pair, an instance that is a function takes no more arguments than these.
    let pair ← mkAppM ``PProd.mk #[value, toExpr ()]
    return { rule with code := ← compile ((← get).classes[rule.bound.class]!.head ++ `instance) params pair }

/-- The rule that gives `found` for `goal`, which is `pattern` in the current context. -/
private def ruleOf (pattern : Bound) (goal found : Expr) : BuildM Rule := withInstancesOf #[found, goal] do
  let known ← staticParams
  let value ← instantiateMVars (← mkLambdaFVars known found)
  guard (!value.hasMVar && !value.hasFVar)
  return {
    generics := (← read).generics.size, bound := pattern, premises := (← read).instances.map (·.2)
    goal := ← mkLambdaFVars known goal, value, general := value }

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
partial def resolve (bound : Bound) : BuildM Expr := withIncRecDepth do
  if let some (known, _) := (← read).instances.find? (·.2 == bound) then return known
  let .rule rule ← verdictOn bound | failure
  apply rule bound

/-- The value of `rule` for `bound`, which it covers. -/
partial def apply (rule : Rule) (bound : Bound) : BuildM Expr := do
  let some args ← matchPattern? rule.bound bound | failure
  return rule.value.beta ((← args.mapM typeOf) ++ (← rule.premises.mapM (specialise args · >>= resolve)))

/-- The verdict on the most general pattern that covers `bound` and has one. -/
partial def verdictOn (bound : Bound) : BuildM Verdict := do
  let firstOf (patterns : Array Bound) : BuildM (Option Verdict) := patterns.findSomeM? fun pattern =>
    return Option.filter (!· matches .varies) (← search pattern)
  if bound.args.size == 1 then
    let some head ← cutAt? bound 1 | return .varies
    if let some verdict ← firstOf #[head] then return verdict
  return (← firstOf (← patternsOver bound)).getD .varies

/-- The verdict on `pattern` itself. It is reached once. -/
partial def search (pattern : Bound) : BuildM Verdict := do
  if let some known := (← get).searched.find? pattern then return known
  modify fun s => { s with searched := s.searched.insert pattern .absent }
  let outcome ← attempt do
    let verdict ← derive pattern .declared
    let .rule rule := verdict | return verdict
    unless ← isConfirmed rule do return .varies
    let isClosed := rule.generics == 0
    let rivals := (← get).rules.toArray.filter fun other => other.bound.class == pattern.class && !(isClosed && other.generics == 0)
    if ← rivals.anyM (overlap pattern ·.bound) then return .varies
    let some rule ← ((← attempt? (asSpecialCase rule)).toList ++ [rule]).findM? isWellFounded | return .varies
    return .rule (← rule.compiled)
  let verdict := match outcome with
    | .ok verdict => verdict
    | .error reason => .unusable reason
  modify fun s => { s with searched := s.searched.insert pattern verdict }
  if let .rule rule := verdict then modify fun s => { s with rules := s.rules.push rule }
  return verdict

/--
Whether rustc gets to an end with `rule` while it does not know the type arguments yet. With `List (List α)` from
`List α` it would try ever deeper lists. So below the head of a type, all premises must come down to the parameters.
-/
partial def isWellFounded (rule : Rule) : BuildM Bool := do
  if rule.generics == 0 || (← sizeOfPattern rule.bound) ≤ 1 then return true
  Option.isSome <$> attempt? (withFreshGenerics rule.generics <| assumingAll rule.premises.toList do
    guard (← (← read).instances.allM fun (_, bound) => return (← sizeOfPattern bound) == 0))

/-- Runs `action` on the Lean class that `pattern` stands for, with generics of its own. Gives nothing if its types do not exist. -/
partial def withGoal {α : Type} (pattern : Bound) (action : Expr → BuildM α) : BuildM (Option α) := do
  let cls := (← get).classes[pattern.class]!
  let parents ← cls.bounds.mapM (specialise pattern.args)
  let outcome ← attempt? <| withFreshGenerics (← genericsOf pattern) do
    assumingAll ((← pattern.args.flatMapM boundsIn) ++ parents).toList do
      backtracking (action (cls.function.beta ((← pattern.args.mapM typeOf) ++ (← parents.mapM resolve))))
  outcome.mapM MonadExcept.ofExcept

/-- Lean's answer for `pattern`. Fails with the reason if it has one that Rust cannot use. -/
partial def derive (pattern : Bound) (answering : Answering) : BuildM Verdict := do
  let unknown : Verdict := if ← isClosedBound pattern then .absent else .varies
  let verdict ← withGoal pattern fun goal => do
    if (← get).classes[pattern.class]!.isAgreement then
      return (← attempt? (agreeing goal (ruleOf pattern goal))).elim unknown .rule
    withPremises goal answering fun need => do
      if need matches .impossible then return .absent
      unless need matches .nothing do return unknown
      let some found ← budgeted goal synthInstance? | return unknown
      let found ← instantiateMVars found
      vet found
      return .rule (← ruleOf pattern goal found)
  return verdict.getD .absent

/--
`rule` as the rule that a module without special instances has for the head of its type, if it is a case of that.
So two dumps can tell that they agree on it.
-/
partial def asSpecialCase (rule : Rule) : BuildM Rule := do
  let some head ← cutAt? rule.bound 1 | failure
  guard (head != rule.bound && head.args.size == 1)
  let .rule general ← derive head .generally | failure
  let some args ← matchPattern? head rule.bound | failure
  let premises ← general.premises.mapM (specialise args)
  withFreshGenerics rule.generics do
    assumingAll (rule.premises ++ premises).toList do guard (← isDefEq (← apply general rule.bound) (← apply rule rule.bound))
    let value ← mkLambdaFVars (← read).generics (general.value.beta (← args.mapM typeOf))
    return { rule with premises, value, general := general.value }

/-- Runs `action` on a proof of the equation `goal` between two instances. Fails if Lean does not confirm it. -/
partial def agreeing {α : Type} (goal : Expr) (action : Expr → BuildM α) : BuildM α := do
  let some (type, first, second) := goal.eq? | failure
  if ← isDefEq first second then return ← action (← mkEqRefl first)
  -- A lawful `==` decides equality, so a type has only one.
  guard (type.isAppOf ``BEq)
  synthesising (← mkAppOptM ``LawfulBEq #[none, first]) fun one => do
    synthesising (← mkAppOptM ``LawfulBEq #[none, second]) fun other => do
      action (← mkAppM ``And.left #[← mkAppM ``And.intro #[mkApp (mkConst ``lcProof) goal, ← mkAppM ``And.intro #[one, other]]])

/-- Runs `action` with such further instances from Rust that each of `bounds` resolves. -/
partial def assumingAll {α : Type} (bounds : List Bound) (action : BuildM α) : BuildM α := do
  let bound :: rest := bounds | action
  if (← read).instances.any (·.2 == bound) then return ← assumingAll rest action
  if ← isClosedBound bound then return ← resolve bound *> assumingAll rest action
  match ← if (← tyAt bound.args[0]!) matches .Param _ then pure .varies else verdictOn bound with
  | .varies => assuming bound (assumingAll rest action)
  | .rule rule =>
    let some args ← matchPattern? rule.bound bound | failure
    assumingAll ((← rule.premises.mapM (specialise args)).toList ++ rest) action
  | _ => failure

/-- Runs `action` with an instance from Rust for `bound`, and for all that its type is built on. -/
partial def assuming {α : Type} (bound : Bound) (action : BuildM α) : BuildM α := do
  let cls := (← get).classes[bound.class]!
  let parents ← cls.bounds.mapM (specialise bound.args)
  assumingAll ((← bound.args.flatMapM boundsIn) ++ parents).toList do
    let type := cls.function.beta ((← bound.args.mapM typeOf) ++ (← parents.mapM resolve))
    withLocalDecl (← mkFreshUserName `inst) .instImplicit type fun assumed =>
      withReader (fun context => { context with instances := context.instances.push (assumed, bound) }) action

/-- Runs `action` with the premises that `goal` needs and Rust can supply, on what it still lacks then. -/
partial def withPremises {α : Type} (goal : Expr) (answering : Answering) (action : Need → BuildM α) : BuildM α := do
  let need ← firstNeed goal answering
  let .premise type := need | action need
  let bound? ← attempt? do
    let bound ← withoutNewTypes (boundOf type)
    guard !((← read).instances.any (·.2 == bound))
    -- A premise that is still being searched for would lead rustc in a circle.
    guard (← pure ((← tyAt bound.args[0]!) matches .Param _) <||> return (← verdictOn bound) matches .varies | .rule _)
    assuming bound do guard (← isDefEq (← inferType (← resolve bound)) type)
    return bound
  let some bound := bound? | action .ambiguous
  assuming bound (withPremises goal answering action)

/-- Runs `action` on the instance of `goal` that Lean finds, with whatever that needs of the type parameters. -/
partial def synthesising {α : Type} (goal : Expr) (action : Expr → BuildM α) : BuildM α :=
  withPremises goal .anyhow fun need => do
    if need matches .ambiguous then failure
    let some found ← budgeted goal synthInstance? | failure
    let found ← instantiateMVars found
    vet found
    action found

/-- The bound that gives an instance of `type`. Fails if there is none, as when it depends on a value. -/
partial def boundOf (type : Expr) : BuildM Bound := do
  let pattern ← boundedPattern (← instantiateMVars type).cleanupAnnotations.headBeta
  guard (pattern.forgotten == 0 && pattern.generics > 0)
  return ⟨← classIdOf pattern, ← pattern.typeArgs.mapM fun arg => do (← tyOf? arg).getDM failure⟩

/-- `pattern` with a bound for each of its instances. Fails unless they are those that Rust picks. -/
partial def withBounds (pattern : Pattern) : BuildM Pattern := do
  let mut pattern := pattern
  for _ in pattern.instanceArgs do
    let bound ← { pattern.toAbstraction with forgotten := 0 }.enter fun _ rest => boundOf rest.bindingDomain!
    pattern := { pattern with bounds := pattern.bounds.push bound }
  if pattern.bounds.isEmpty then return pattern
  let args ← pattern.typeArgs.mapM fun arg => do (← tyOf? arg).getDM failure
  let { agreed, unpicked, .. } ← read
  for bound in pattern.bounds, actual in pattern.instanceArgs do
    let isActual (picked : Expr) : MetaM Bool :=
      isDefEq picked actual <||> (pure (!agreed.isEmpty) <&&> isDefEq (picked.replaceFVars agreed.unzip.1 agreed.unzip.2) actual)
    unless ← (← attempt? do resolve (← specialise args bound)).toList.anyM (isActual ·) do
      unpicked.forM (·.modify (·.push actual))
      failure
  return pattern

/-- The pattern of `type`. It leaves the instances open if they are those that Rust picks. -/
partial def boundedPattern (type : Expr) (forgetting : Forgetting := .variables) : BuildM Pattern := do
  let leeway : Leeway := { isExact := fun arg => return (← tyOf? arg).isSome, forgetting }
  let pattern ← patternOf type { leeway with instances := true }
  if pattern.instanceArgs.isEmpty then return pattern
  if let some pattern ← attempt? (withBounds pattern) then return pattern
  withBounds (← patternOf type leeway)

end

end LungoWorker.Interface
