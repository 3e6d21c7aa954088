module
public import LungoWorker.Interface.Print

/-! What can be said only once every type is known: why one is a handle, its instances, and its print. -/

public section
namespace LungoWorker.Interface
open Lean Meta

/-- Why the definition `id` is a handle, given the definitions that are known to be. -/
private def inheritedReason? (id : Bridge.DefId) : BuildM (Option String) := do
  let { defs, .. } ← get
  let { description, .. } := defs[id]!
  let isHandle : Bridge.Ty → Bool
    | .Named id _ => defs[id]!.note.handle.isSome
    | ty => ty matches .Fn .. | .Map .. | .Task _
  for ctor in description.ctors do
    for field in ctor.fields do
      if ← field.ty.toArray.anyM (mentions isHandle) then
        return s!"{field.name.elim s!"a field of `{ctor.name.stem}`" (s!"its field `{·}`")} holds a handle or a task"
  let fields := description.ctors.flatMap (·.fields.filterMap (·.ty))
  let isShown (param : Nat) : BuildM Bool := fields.anyM (mentions (· == .Param param))
  return if ← (Array.range description.params).allM isShown then none else "no field holds a value of one of its type parameters"

/-- Gives each of the definitions from `first` on a reason if it holds a handle. Earlier ones mention none of them. -/
def spreadHandles (first : Bridge.DefId) : BuildM Unit := do
  repeat
    let mut changed := false
    for id in (List.range' first ((← get).defs.size - first)).reverse do
      if (← defAt id).note.handle.isSome then continue
      let some reason ← inheritedReason? id | continue
      modifyDef id ({ · with note.handle := reason })
      changed := true
    unless changed do break

/-- Looks for an instance of the class `id` for every type that Rust has. -/
private def searchClass (id : Bridge.ClassId) : BuildM Unit := do
  let cls := (← get).classes[id]!
  let provide (bound : Bridge.Bound) : BuildM Unit := discard <| attempt? <| inIsolation <| resolve exactly? bound
  let #[first, second] ← paramTys 2 | return
  let own ← (← get).defs.toArray.zipIdx.filterMapM fun (definition, id) => do
    if definition.forgotten == 0 then return some (.Named id (← paramTys definition.generics)) else return none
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

private def instanceOf (rule : Rule) : PrintM (Option Bridge.Instance) := do
  let code? ← attempt? <| lambdaBoundedTelescope rule.value (rule.generics + rule.premises.size) fun params value => do
    if ← isProof value then return none
    -- In a pair, an instance that is a function takes no more arguments than these.
    some <$> compile ((← getThe State).classes[rule.bound.class]!.head ++ `instance) params (← mkAppM ``PProd.mk #[value, toExpr ()])
  let print := (← printOf #[rule.value]).map (·.toNat)
  let item ← rule.value.getLambdaBody.getAppFn.constName?.filterM fun name => not <$> inToolchain name
  if let some item := item then (document item *> restsOn item rule.value : BuildM Unit)
  return code?.map ({ rule with code := ·, item, print })

/-- The note of each definition, and the instance of each rule that has code. -/
def finishNotes : BuildM (Array Bridge.DefNote × Array Bridge.Instance) := StateRefT'.run' (s := {}) (show PrintM _ from do
  let { defs, rules, .. } ← getThe State
  let notes ← defs.toArray.mapM fun { function, note, description, .. } => do
    let print ← printOf ((function.getUsedConstants.map mkConst).push (mkStrLit description.identity))
    return { note with print := print.map (·.toNat) }
  return (notes, ← rules.toArray.filterMapM instanceOf))

end LungoWorker.Interface
