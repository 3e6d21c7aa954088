module
public import LungoWorker.Scope

/-!
Finds the declarations that depend on the body of a definition.

A proof can do that by unfolding, which its term does not show. So the kernel checks copies of all that
mention the definition, in which it is opaque. Those that fail are the answer.
-/

public section
namespace LungoWorker
open Lean

private def copyOf (name : Name) : Name := (`_lungo_copy).appendCore name

private partial def redirect (copied : NameSet) (e : Expr) : Expr := e.replace fun
  | .const name levels => if copied.contains name then some (.const (copyOf name) levels) else none
  | .proj name index value =>
    if copied.contains name then some (.proj (copyOf name) index (redirect copied value)) else none
  | _ => none

/-- The declaration that makes the copy of `info`. A mutual block belongs to its first type. -/
private def declarationOf? (env : Environment) (copied : NameSet) (hidden : Name) (info : ConstantInfo) :
    Option Declaration :=
  let name := copyOf info.name
  let type := redirect copied info.type
  let levelParams := info.levelParams
  match info with
  | .defnInfo definition =>
    if info.name == hidden then some (.axiomDecl { name, levelParams, type, isUnsafe := false })
    else some (.defnDecl { definition with name, type, value := redirect copied definition.value, all := [name] })
  | .inductInfo block => do
    guard (block.all.head? == info.name)
    let types ← block.all.mapM fun member => do
      let member := (← env.find? member).inductiveVal!
      let ctors ← member.ctors.mapM fun ctor =>
        return { name := copyOf ctor, type := redirect copied (← env.find? ctor).type }
      return { name := copyOf member.name, type := redirect copied member.type, ctors }
    return .inductDecl levelParams block.numParams types block.isUnsafe
  | .thmInfo proof => some (.thmDecl { proof with name, type, value := redirect copied proof.value, all := [name] })
  | .ctorInfo _ | .recInfo _ => none
  | _ => some (.axiomDecl { name, levelParams, type, isUnsafe := false })

/-- Adds each of `pending` as soon as what it mentions is there. Gives those that never fit. -/
private partial def addAll (env : Kernel.Environment) (pending : Array (Name × Declaration)) :
    Kernel.Environment × Array Name :=
  let (env, refused) := pending.foldl (init := (env, #[])) fun (env, refused) (name, declaration) =>
    match env.addDeclWithoutChecking declaration with
    | .ok env => (env, refused)
    | .error _ => (env, refused.push (name, declaration))
  if refused.size == pending.size then (env, refused.map (·.1)) else addAll env refused

/-- Those of `users` that need the body of `hidden`. `users` has it, and all that rest on it. -/
def needingBodyOf (hidden : Name) (users : Array ConstantInfo) : CoreM (Array Name) := do
  let env ← getEnv
  let options ← getOptions
  let copied := NameSet.ofArray (users.map (·.name))
  let (copies, refused) := addAll env.toKernelEnv <| users.filterMap fun info =>
    (declarationOf? env copied hidden info).map (info.name, ·)
  let fails (info : ConstantInfo) : Bool := (info.value? (allowOpaque := true)).any fun value =>
    info.name != hidden && !Except.isOk (copies.addDecl options <| .defnDecl {
      name := `_lungo_copy, levelParams := info.levelParams, hints := .opaque, safety := .unsafe
      type := redirect copied info.type, value := redirect copied value })
  return refused ++ (users.filter fails).map (·.name)

end LungoWorker
