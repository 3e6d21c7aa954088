import LungoWorker.Json
import LungoWorker.Reach

/-! The interface while it is being built, and the small definitions that it compiles on the way. -/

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
  /-- Its `TyId`. -/
  ty : Nat
  check : Check := .always
  /-- The constant at its head, if it is a `Ty::Named`. -/
  head : Name := .anonymous
  deriving Inhabited

/-- A `TypeDef`. -/
structure Definition where
  /-- The type as a function of its type parameters, then of the values that Rust forgets. -/
  abstraction : Expr
  head : Name
  generics : Nat
  forgotten : Nat
  /-- Whether the forgotten values can be checked. -/
  checkable : Bool := false
  declared : Bool := false
  fields : List (String × Json) := []
  deriving Inhabited

structure State where
  types : Array Json := #[]
  typeIds : Std.HashMap String Nat := {}
  /-- The shapes of types without variables, each with whether it was asked for exactly. -/
  shapes : Std.HashMap (Expr × Bool) Shape := {}
  defs : Array Definition := #[]
  defIds : Std.HashMap String Nat := {}
  /-- Each with the type that it stands for. -/
  maps : Array (Expr × Json) := #[]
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

/-- The `TyId` of the `Ty` written as `ty`. -/
def intern (ty : Json) : BuildM Nat := do
  let key := ty.compress
  if let some id := (← get).typeIds[key]? then return id
  modifyGet fun s =>
    (s.types.size, { s with typeIds := s.typeIds.insert key s.types.size, types := s.types.push ty })

/-- Stands for the `DeclId` of `decl` until `resolve` knows it. -/
def reference (decl : Name) : BuildM Json :=
  modifyGet fun s => (variant "$root" (toJson s.roots.size), { s with roots := s.roots.push decl })

/-- Replaces each `reference` in `json`. -/
partial def resolve (roots : Array Name) (id : Name → Nat) (json : Json) : Json :=
  match json with
  | .arr items => .arr (items.map (resolve roots id))
  | .obj fields =>
    match fields.get? "$root" with
    | some (.num index) => toJson (id roots[index.mantissa.toNat]!)
    | _ => .obj (fields.map fun _ => resolve roots id)
  | _ => json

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
def compile (hint : Name) (params : Array Expr) (body : Expr) : BuildM Json := do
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
