module
public import LungoWorker.Interface.Parts

/-! The types that are handles because of what their fields hold, which is known only once those are described. -/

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

/-- Whether the definition `id` is plain, if those are that are still being described. -/
partial def isPlain (id : Bridge.DefId) : BuildM Bool := (visit id).run' {}
where
  visit (id : Bridge.DefId) : StateT (Std.HashSet Bridge.DefId) BuildM Bool := do
    if ← modifyGet (·.containsThenInsert id) then return true
    let { description, .. } ← defAt id
    if description.handle.isSome then return false
    unless description.ctors.isEmpty || (← unusedParameter? id).isNone do return false
    description.ctors.allM (·.fields.allM (·.ty.toArray.allM visitTy))
  visitTy (ty : Bridge.TyId) : StateT (Std.HashSet Bridge.DefId) BuildM Bool := do
    match ← tyAt ty with
    | .Fn .. | .Task _ => return false
    | .Named id args => visit id <&&> args.allM visitTy
    | ty => (partsOf ty).allM visitTy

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

end LungoWorker.Interface
