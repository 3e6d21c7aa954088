module
public import LungoWorker.Bridge.Interface
public import LungoWorker.Reach

/-! The interface while it is being built, and the small definitions that it compiles on the way. -/

public section
namespace LungoWorker.Interface
open Lean Meta

/-- How to tell that a value which has the right Rust type also has the right Lean type. -/
inductive Check where
  /-- The Rust type says it all. -/
  | always
  /-- By this `Bool` function. -/
  | test (function : Expr)
  | never
  deriving Inhabited

/-- A Lean type as Rust sees it. -/
structure Shape where
  ty : Bridge.TyId
  check : Check := .always
  /-- The constant at its head, if it is a `Ty::Named`. -/
  head : Name := .anonymous
  deriving Inhabited

/-- A Lean type that gets a Rust type of its own. -/
structure Definition where
  /-- The type as a function of its type parameters, then of the values that Rust forgets. -/
  abstraction : Expr
  head : Name
  generics : Nat
  forgotten : Nat
  /-- Whether the forgotten values can be checked. -/
  checkable : Bool := false
  /-- Filled in last, since its fields may mention it. -/
  description : Bridge.TypeDef := default
  deriving Inhabited

structure State where
  types : Array Bridge.Ty := #[]
  typeIds : Std.HashMap Bridge.Ty Bridge.TyId := {}
  /-- The shapes of types without variables, each with whether it was asked for exactly. -/
  shapes : Std.HashMap (Expr × Bool) Shape := {}
  defs : Array Definition := #[]
  defIds : Std.HashMap String Bridge.DefId := {}
  /-- Each with the type that it stands for. -/
  maps : Array (Expr × Bridge.Map) := #[]
  roots : Array Name := #[]
  documented : Array Name := #[]
  checks : NameMap (Array Name) := {}

structure Context where
  scope : Scope
  /-- The variables that are Rust type parameters, in order. -/
  generics : Array Expr := #[]

abbrev BuildM := ReaderT Context <| StateRefT State MetaM

def withGenerics {α : Type} (generics : Array Expr) (action : BuildM α) : BuildM α :=
  withReader ({ · with generics }) action

def inToolchain (constant : Name) : BuildM Bool :=
  return (← read).scope.inToolchain (← getEnv) constant

def intern (ty : Bridge.Ty) : BuildM Bridge.TyId := do
  if let some id := (← get).typeIds[ty]? then return id
  modifyGet fun s =>
    (s.types.size, { s with typeIds := s.typeIds.insert ty s.types.size, types := s.types.push ty })

/-- Puts the IR declaration `decl` into the program. -/
def reference (decl : Name) : BuildM Bridge.DeclRef :=
  modifyGet fun s => (⟨decl⟩, { s with roots := s.roots.push decl })

/-- Runs `action`. If it fails, forgets what it added to the interface and gives the message. -/
def attempt {α : Type} (action : BuildM α) : BuildM (Except String α) := do
  let saved ← get
  tryCatchRuntimeEx (.ok <$> action) fun error => do
    set saved
    return .error (← error.toMessageData.toString)

def arityOf? (decl : Name) : CoreM (Option Nat) :=
  return (IR.findEnvDecl (← getEnv) decl).map (·.params.size)

private partial def freshName (env : Environment) (base : Name) (count : Nat := 0) : Name :=
  let name := base.appendIndexAfter count
  if env.contains name then freshName env base (count + 1) else name

/-- Compiles `fun params => body` under a name made from `hint`, and gives a `reference` to it. -/
def compile (hint : Name) (params : Array Expr) (body : Expr) : BuildM Bridge.DeclRef := do
  let value ← instantiateMVars (← mkLambdaFVars params body)
  let type ← inferType value
  let env ← getEnv
  let base := (privateToUserName hint).eraseMacroScopes
  let name := freshName env (base ++ `_lungo)
  let levelParams := (collectLevelParams (collectLevelParams {} type) value).params.toList
  addAndCompile (logCompileErrors := false) <|
    .defnDecl { name, levelParams, type, value, hints := .opaque, safety := .unsafe }
  if let some reason ← obstacle? (← read).scope name then throwError reason
  unless (← arityOf? name) == some params.size do
    throwError "its compiled code takes arguments that its type hides"
  reference name

/-- `e` as Lean prints it, on one line. -/
def render (e : Expr) : MetaM String := return (← ppExpr e).pretty (width := 1000000)

end LungoWorker.Interface
