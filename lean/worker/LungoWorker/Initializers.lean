module
public import LungoWorker.Reach

/-! The `initialize` blocks of the imported modules. -/

public section
namespace LungoWorker
open Lean

/-- An `initialize` or `builtin_initialize` block. -/
structure Initializer where
  action : Name
  /-- The constant that receives the result. -/
  constant : Option Name

/-- The declaration that carries the attribute. -/
def Initializer.name (init : Initializer) : Name := init.constant.getD init.action

/-- The blocks that `attr` marks in `module`, in declaration order. -/
def initializersIn (env : Environment) (attr : ParametricAttribute Name) (module : Name) :
    Array Initializer :=
  let entries := (env.getModuleIdx? module).elim #[] (attr.ext.getModuleEntries env ·)
  entries.map fun (decl, action) =>
    if action.isAnonymous then { action := decl, constant := none } else { action, constant := decl }

/-- The blocks of both kinds in `module` that `keep` accepts, in declaration order. -/
def allInitializersIn (module : Name) (keep : Initializer → Bool) : CoreM (Array Initializer) := do
  let env ← getEnv
  let located (attr : ParametricAttribute Name) : CoreM (List (Position × Initializer)) :=
    (initializersIn env attr module).filter keep |>.toList.mapM fun init =>
      return ((← findDeclarationRanges? init.name).elim default (·.range.pos), init)
  let merged := (← located regularInitAttr).merge (← located builtinInitAttr) fun a b => !b.1.lt a.1
  return merged.toArray.map (·.2)

/-- Whether `init` touches a table of Lean's elaborator, as registering an attribute does. -/
def Initializer.servesElaborator (init : Initializer) (scope : Scope) (env : Environment) : Bool :=
  let isGlobal (name : Name) : Bool :=
    let module := scope.moduleOf env name
    module.getRoot == `Lean && scope.isToolchain module && hasInitAttr env name
  let isTable (name : Name) : Bool := isGlobal name && (env.find? name).any (·.type.isAppOf ``IO.Ref)
  -- To read one of Lean's options, say, is not to register it.
  let skip (name : Name) : Bool := isGlobal name && !isTable name
  !(scope.search env #[init.action] (fun name _ => if isTable name then some () else none) skip).isOk

end LungoWorker
