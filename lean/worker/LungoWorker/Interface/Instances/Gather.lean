module
public import LungoWorker.Interface.Types

/-! The instances that Rust gets, for the types that it has. -/

public section
namespace LungoWorker.Interface
open Lean Meta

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
def searchInstances : BuildM Unit := withoutNewTypes do
  let mut next := 0
  while next < (← get).classes.size do
    discard <| isolated (searchClass next)
    next := next + 1

end LungoWorker.Interface
