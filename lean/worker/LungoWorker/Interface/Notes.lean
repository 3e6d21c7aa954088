module
public import LungoWorker.Interface.Fingerprint

/-! What can be said only once every type is known: why one is a handle, its instances, and its fingerprint. -/

public section
namespace LungoWorker.Interface
open Lean Meta

/-- Why the definition `id` is a handle, given the definitions that are known to be. -/
private def inheritedReason? (id : Bridge.DefId) : BuildM (Option String) := do
  let { defs, .. } ← get
  let isHandle : Bridge.Ty → Bool
    | .Named id _ => defs[id]!.description.handle.isSome
    | ty => ty matches .Fn .. | .Task _
  for ctor in defs[id]!.description.ctors do
    for field in ctor.fields do
      if ← field.ty.toArray.anyM (mentions isHandle) then
        return s!"{field.name.elim s!"a field of `{ctor.name.stem}`" (s!"its field `{·}`")} holds a handle or a task"
  return none

/--
Whether a value of `ty` can hold one of the type parameter `param`. Passing it on to a definition counts only if
that can hold it in turn. `path` has the parameters of definitions that are being tried.
-/
private partial def holds (param : Nat) (ty : Bridge.TyId) (path : List (Bridge.DefId × Nat)) : BuildM Bool := do
  match ← tyAt ty with
  | .Param index => return index == param
  | .Named id args => args.zipIdx.anyM fun (arg, position) => holds param arg path <&&> uses id position path
  | ty => (partsOf ty).anyM (holds param · path)
where
  uses (id : Bridge.DefId) (param : Nat) (path : List (Bridge.DefId × Nat)) : BuildM Bool := do
    let { description, .. } ← defAt id
    if description.handle.isSome then return true
    if path.contains (id, param) then return false
    description.ctors.anyM (·.fields.anyM (·.ty.toArray.anyM (holds param · ((id, param) :: path))))

/-- Why the definition `id` is a handle, if it has a type parameter that a Rust struct or enum would not use. -/
private def unusedParameter? (id : Bridge.DefId) : BuildM (Option String) := do
  if ← (Array.range (← defAt id).generics).allM (holds.uses id · []) then return none
  return "no field holds a value of one of its type parameters"

/-- Gives each of the definitions from `first` on a reason if it holds a handle. Earlier ones mention none of them. -/
def spreadHandles (first : Bridge.DefId) : BuildM Unit := do
  repeat
    let mut changed := false
    for id in (List.range' first ((← get).defs.size - first)).reverse do
      if (← defAt id).description.handle.isSome then continue
      let some reason ← (OptionT.mk (inheritedReason? id) <|> OptionT.mk (unusedParameter? id)).run | continue
      modifyDef id ({ · with description.handle := reason })
      changed := true
    unless changed do break

/-- Looks for an instance of the class `id` for every type that Rust has. -/
private def searchClass (id : Bridge.ClassId) : BuildM Unit := do
  let cls := (← get).classes[id]!
  let provide (bound : Bridge.Bound) : BuildM Unit := discard <| attempt? <| inIsolation <| resolve exactly? bound
  let #[first, second] ← paramTys 2 | return
  let own ← (← get).defs.toArray.zipIdx.filterMapM fun (definition, id) => do
    if definition.forgotten == 0 && !definition.description.kind matches .Map none _ then return some (.Named id (← paramTys definition.generics)) else return none
  let containers : Array (Bridge.TyId → Bridge.Ty) := #[.List, .Array, .Option]
  let heads := builtins.toArray.map (.Builtin ·.2) ++ containers.map (· first) ++ #[.Prod first second, .Except first second] ++ own
  let provided ← (← heads.mapM intern).filterM fun head => return (← ruleFor? exactly? id head).isSome
  -- The instances that are declared for closed types.
  let (_, _, goal) ← lambdaMetaTelescope cls.function
  for candidate in (← attempt? (SynthInstance.getInstances goal)).getD #[] do
    let type ← inferType candidate.val
    if type.isForall || type.hasMVar || (cls.generics == 1 && (← inToolchain candidate.val.constName)) then continue
    discard <| attempt? do
      let bound ← boundOf exactly? type
      guard (bound.class == id)
      provide bound
  if cls.generics > 1 then return
  for container in containers do
    unless provided.contains (← intern (container first)) do
      for element in ← provided.filterM isClosed do provide ⟨id, #[← intern (container element)]⟩
  for (ty, index) in (← get).types.toArray.zipIdx do
    if !(partsOf ty).isEmpty && (← isClosed index) then provide ⟨id, #[index]⟩

/-- Finds the rules of the classes that the interface has, and of those that these rules need. -/
def searchInstances : BuildM Unit := do
  let mut next := 0
  while next < (← get).classes.size do
    searchClass next
    next := next + 1

private def instanceOf (rule : Rule) : FingerprintM (Option Bridge.Instance) := do
  let code? ← attempt? <| lambdaBoundedTelescope rule.value (rule.generics + rule.premises.size) fun params value => do
    if ← isProof value then return none
    -- In a pair, an instance that is a function takes no more arguments than these.
    some <$> compile ((← getThe State).classes[rule.bound.class]!.head ++ `instance) params (← mkAppM ``PProd.mk #[value, toExpr ()])
  let { hash, portable } ← fingerprintOf #[rule.value]
  let item ← rule.value.getLambdaBody.getAppFn.constName?.filterM fun name => not <$> inToolchain name
  if let some item := item then (document item *> restsOn item rule.value : BuildM Unit)
  return code?.map ({ rule with code := ·, item, fingerprint := hash.toNat, portable, provenance := if item.isNone then .Library else .Elsewhere })

/-- The definitions and classes with their fingerprints, and the instance of each rule that has code. -/
def finishNotes : BuildM (Array Bridge.TypeDef × Array Bridge.Class × Array Bridge.Instance) := StateRefT'.run' (s := {}) (show FingerprintM _ from do
  let { defs, classes, rules, .. } ← getThe State
  let fingerprint (function : Expr) (identity : String) : FingerprintM Fingerprint :=
    fingerprintOf ((function.getUsedConstants.map mkConst).push (mkStrLit identity))
  let defs ← defs.toArray.mapM fun { function, description, .. } => do
    let { hash, portable } ← fingerprint function description.identity
    return { description with fingerprint := hash.toNat, portable }
  let classes ← classes.mapM fun { function, description, .. } =>
    return { description with fingerprint := (← fingerprint function description.identity).hash.toNat }
  return (defs, classes, ← rules.toArray.filterMapM instanceOf))

end LungoWorker.Interface
