module
public import LungoWorker.Interface.Types

/-! The instances that Rust gets for the types that it has, and those that it lacks. -/

public section
namespace LungoWorker.Interface
open Lean Meta
open Bridge (Bound TyId)

/-- How many narrower patterns are tried for one that has several type parameters, or for most that have one. -/
private def maxCases : Nat := 128

private def toName : String :=
  "name the type that you need in the module, as in `abbrev Row := List (Nat × String)`, and dump again"

/-- Each of Rust's types, with a type parameter for each of its arguments. -/
private def heads : BuildM (Array TyId) := do
  let #[first, second] ← paramTys 2 | failure
  let own ← (← get).defs.toArray.zipIdx.filterMapM fun (definition, id) => do
    if definition.forgotten > 0 || definition.description.kind matches .Map none _ then return none
    return some (.Named id (← paramTys definition.generics))
  let containers : Array Bridge.Ty := #[.List first, .Array first, .Option first, .Prod first second, .Except first second]
  (builtins.unzip.2.toArray.map Bridge.Ty.Builtin ++ containers ++ own).mapM intern

/-- `pattern` with each choice among `types` for its type parameters. -/
private def casesOf (pattern : Bound) (types : Array TyId) : BuildM (Array Bound) := do
  let generics ← genericsOf pattern
  if generics > 1 && types.size ^ generics > maxCases then return #[]
  let choices := generics.repeat (fun choices => choices.flatMap fun chosen => types.map chosen.push) #[#[]]
  choices.mapM (specialise · pattern)

/-- The verdict on `bound`, once each premise of its rule has one too. -/
private def provide (bound : Bound) : BuildM Verdict := do
  let outcome ← isolated <| inIsolation do
    if ← isClosedBound bound then discard <| attempt? (resolve exactly? bound)
    verdictOn exactly? bound
  return outcome.toOption.getD .absent

/--
Provides the cases of `pattern`, and theirs where Lean's answer still varies. Gives whether any has a rule. At each
level, one type parameter becomes each of that level's heads, and several become only the types in `provided`.
-/
private def provideCases (pattern : Bound) (provided : Array TyId) : (levels : List (Array TyId)) → BuildM Bool
  | [] => return false
  | heads :: deeper => do
    let isSingle := (← genericsOf pattern) == 1
    (← casesOf pattern (if isSingle then heads else provided)).foldlM (init := false) fun isMet case => do
      match ← provide case with
      | .rule _ => return true
      | .varies => return (← pure isSingle <&&> provideCases case provided deeper) || isMet
      | _ => return isMet

/--
Gives `head` the rule of Lean's first instance, which is right wherever its premises hold, in place of the narrower
rules. Fails if one of those is not a case of it, as when a type needs the instance that Lean goes on to.
-/
private def generalise (head : Bound) : BuildM Unit := do
  let .rule rule ← derive exactly? head .partially | failure
  guard (← isConfirmed rule)
  let isCovered (other : Rule) : BuildM Bool := pure (other.bound.class == head.class) <&&> overlap head other.bound
  -- To resolve the premises of one rule can add another.
  let mut index := 0
  while let some other := (← get).rules[index]? do
    index := index + 1
    unless ← isCovered other do continue
    withFreshGenerics other.generics <| assumingAll exactly? other.premises.toList do
      guard (← isDefEq (← apply exactly? rule other.bound) (← apply exactly? other other.bound))
  let others ← (← get).rules.toArray.filterM (not <$> isCovered ·)
  let rule ← rule.compiled
  modify fun s => { s with rules := (others.push rule).toPArray', searched := s.searched.insert head (.rule rule) }

private def leaveOut (pattern : Bound) (reason : String) : BuildM (Option Bridge.Omitted) :=
  Option.join <$> attempt? (withGoal exactly? pattern fun goal => return { kind := .Instance, name := ← render goal, reason })

/--
Looks for an instance of the class `id` for each of `heads`, and for the first `mentioned` types of the interface.
Gives those that Lean has and Rust lacks, and the patterns for which Lean's answer varies.
-/
private def searchClass (id : Bridge.ClassId) (heads : Array TyId) (mentioned : Nat) :
    BuildM (Array Bridge.Omitted × Array Bound) := do
  let cls := (← get).classes[id]!
  let declared ← declaredFor id
  let mut (patterns, provided) := (#[], #[])
  if cls.generics == 1 then
    patterns := heads.map (⟨id, #[·]⟩)
    provided ← heads.filterM fun head => return (← provide ⟨id, #[head]⟩) matches .rule _ | .varies
  -- Lean's library has few special instances for one type, and very many for the heads.
  for (name, pattern?) in declared do
    let some pattern := pattern? | continue
    let isSpecial := (← cutAt? pattern 1).any (· != pattern)
    if cls.generics > 1 || (isSpecial && !(← inToolchain name)) then patterns := patterns.push pattern
  -- Each case costs a compilation here and an `impl` in Rust. With many types, they go only into the built-in containers.
  let few ← heads.filterM fun head => return heads.size ≤ maxCases || !(← tyAt head) matches .Named ..
  let mut (omitted, varying) := (#[], #[])
  for pattern in patterns do
    match ← provide pattern with
    | .varies =>
      let isNamed ← pattern.args.anyM (mentions (· matches .Named ..))
      let isMet ← provideCases pattern provided [if isNamed then few else heads, few]
      if !cls.isAgreement && (isMet || cls.generics == 1) then
        varying := varying.push pattern
        omitted := omitted ++ (← leaveOut pattern s!"Lean's answer depends on the type arguments, so Rust has it only for some; {toName}").toArray
    -- Lean gives each type a `SizeOf` for proofs of termination, and compiles none.
    | .unusable reason => unless cls.head == ``SizeOf do omitted := omitted ++ (← leaveOut pattern reason).toArray
    | _ => pure ()
  if cls.generics == 1 then
    for (ty, index) in (← get).types.toArray.zipIdx.take mentioned do
      if ← pure (!(partsOf ty).isEmpty) <&&> isClosed index then discard <| provide ⟨id, #[index]⟩
  let (env, scope) := (← getEnv, (← read).scope)
  for (name, pattern?) in declared do
    if pattern?.isSome || isMarkedMeta env name || scope.inToolchain env name || !scope.samePackage (scope.moduleOf env name) then continue
    let type := (← getConstInfo name).type
    -- Rust has the same instance for the body of such a synonym.
    if type.getUsedConstants.any ((← get).synonyms.find? · == some false) then continue
    let name ← forallTelescope type fun _ conclusion => render conclusion
    let reason := s!"it is for a type that no export mentions, or for one with a value as an argument; {toName}"
    omitted := omitted.push { kind := .Instance, name, reason }
  return (omitted, varying)

private def premisesOf (id : Bridge.ClassId) : BuildM (List Bridge.ClassId) :=
  return (← get).rules.toList.filter (·.bound.class == id) |>.flatMap (·.premises.toList.map (·.class))

/-- The classes that an importer's dump may be compared on: those that can be shared, and all that a type or one of those rests on. -/
private def comparedClasses : BuildM (Array Bridge.ClassId) := do
  let { defs, classes, .. } ← get
  let all := List.range classes.size
  let mut pending := all.filter (classes[·]!.description.module.isSome) ++ defs.toList.flatMap (·.bounds.toList.map (·.class))
  let mut found := #[]
  while let id :: rest := pending do
    pending := rest
    if found.contains id then continue
    found := found.push id
    let takes := classes[id]!.description.takes
    pending := (← premisesOf id) ++ all.filter (takes.contains classes[·]!.description.identity) ++ pending
  return found

/--
Tries the general rule for each of `varying` that is one type with several parameters, since that has too many cases to
try. A class that may be compared keeps its narrower rules: an importer may name a type that needs the fallback, and its
dump would then seem to override the general rule. Gives the classes that it has tried.
-/
private def generaliseAll (varying : Array Bound) : BuildM (Array Bridge.ClassId) := do
  let compared ← comparedClasses
  let heads ← varying.filterM fun head =>
    return !compared.contains head.class && head.args.size == 1 && (← genericsOf head) > 1 && (← sizeOfPattern head) == 1
  heads.mapM fun head => attempt? (inIsolation (generalise head)) *> pure head.class

/-- Finds the rules of each class that is declared, or that `functions`, a type or another rule needs. Gives what Rust lacks. -/
def searchInstances (functions : Array Bridge.Function) : BuildM (Array Bridge.Omitted) := withoutNewTypes do
  let { types, defs, classes, .. } ← get
  let bounds := functions.flatMap (·.signature.params.filterMap (·.instance)) ++ defs.toArray.flatMap (·.bounds)
  let shown := bounds.map (·.class) ++ (Array.range classes.size).filter (classes[·]!.description.declared)
  let mut pending := shown.toList
  let mut (done, omitted, varying) := (#[], #[], #[])
  while let id :: rest := pending do
    pending := rest
    unless done.contains id do
      done := done.push id
      match ← attempt (searchClass id (← heads) types.size) with
      | .ok (lacking, patterns) =>
        varying := varying ++ patterns
        if shown.contains id then omitted := lacking.foldl (fun all it => if all.contains it then all else all.push it) omitted
      | .error reason => omitted := omitted.push { kind := .Instance, name := (← get).classes[id]!.description.name.text, reason }
      pending := pending ++ (← premisesOf id)
    if pending.isEmpty then
      pending ← (← generaliseAll varying).toList.flatMapM premisesOf
      varying := #[]
  return omitted

end LungoWorker.Interface
