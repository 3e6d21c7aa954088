module
public import LungoWorker.Bridge.Interface
public import LungoWorker.Compile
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

/-- An index that a handle holds. -/
structure Index where
  /-- What the type claims that it is. -/
  claimed : Expr
  /-- Reads it from the packed value. -/
  read : Expr
  /-- Whether the packed value holds what is claimed. It may assume that of the earlier indices. -/
  agrees : Check
  /-- Whether its type mentions an earlier index. -/
  dependent : Bool
  /-- Whether it is only a variable of a function that the type depends on. An export then takes it too. -/
  isCaptured : Bool
  deriving Inhabited

/-- How a value crosses the boundary if there are handles with indices in it: each beside its indices. -/
structure Packing where
  /-- The type of the packed value. -/
  type : Expr
  pack : Expr
  /-- Right only for a packed value that `agrees`. -/
  unpack : Expr
  agrees : Check
  /-- Those of the value itself, if it is such a handle. -/
  indices : Array Index := #[]
  deriving Inhabited

/-- A Lean type as Rust sees it. -/
structure Shape where
  ty : Bridge.TyId
  /-- Of the value once it is unpacked. -/
  check : Check := .always
  packing : Option Packing := none
  /-- The constant at its head, if it is a `Ty::Named` that can have methods. -/
  head : Name := .anonymous
  deriving Inhabited

/-- A type or a class with some of its arguments left open. -/
structure Abstraction where
  /-- It as a function of its type parameters, then of its instances, then of the values that Rust's type forgets. -/
  function : Expr
  head : Name
  generics : Nat
  /-- One for each instance. -/
  bounds : Array Bridge.Bound
  forgotten : Nat
  deriving Inhabited

/-- A Lean type that gets a Rust type of its own. -/
structure Definition extends Abstraction where
  /-- Whether the forgotten values can be checked. -/
  checkable : Bool := false
  /-- Whether it is a `def` that Rust sees as a structure around its body. -/
  isWrapper : Bool := false
  /-- Its constructors are filled in last, since their fields may mention it. -/
  description : Bridge.TypeDef
  deriving Inhabited

structure Class extends Abstraction where
  description : Bridge.Class
  deriving Inhabited

/-- Whether it is the equation that `Instances/Subclasses.lean` makes, and no class of Lean's. -/
def Class.isAgreement (cls : Class) : Bool := cls.head == ``Eq

/-- The instance for the types of `bound`. -/
structure Rule where
  generics : Nat
  bound : Bridge.Bound
  premises : Array Bridge.Bound
  /-- A function of the generics and the premises. -/
  value : Expr
  /-- Its type, as a function of the same. -/
  goal : Expr
  /-- The value of the more general rule that it is a case of, or else its own. -/
  general : Expr
  code : Option Bridge.DeclRef := none
  deriving Inhabited

/-- What Lean's search gives for a pattern of types. -/
inductive Verdict where
  /-- One answer, for all types that have its premises. -/
  | rule (rule : Rule)
  /-- It depends on the type parameters. -/
  | varies
  | absent
  /-- An answer that Rust cannot use. -/
  | unusable (reason : String)
  deriving Inhabited

/-- What is compiled so far. It only grows. -/
structure Compiled where
  /-- The name of each term, or why it has no code. -/
  terms : Std.HashMap Expr (Except String Name) := {}
  /-- How many names were made from each hint. -/
  counts : Std.HashMap Name Nat := {}

/-- Its tables are persistent, since `attempt` keeps an old state beside the new. -/
structure State where
  types : PArray Bridge.Ty := {}
  typeIds : PHashMap Bridge.Ty Bridge.TyId := {}
  /-- The shapes of types without variables, each with whether it was asked for exactly. -/
  shapes : PHashMap (Expr × Bool) Shape := {}
  defs : PArray Definition := {}
  defIds : PHashMap String Bridge.DefId := {}
  /-- The definitions with each constant at their head. -/
  defsByHead : NameMap (List Bridge.DefId) := {}
  classes : Array Class := #[]
  rules : PArray Rule := {}
  searched : PHashMap Bridge.Bound Verdict := {}
  /-- What `declaredFor` gave for a class, when there were so many definitions. -/
  declared : PHashMap (Bridge.ClassId × Nat) (Array (Name × Option Bridge.Bound)) := {}
  /-- Whether an instance tells each of these definitions from its body. -/
  synonyms : NameMap Bool := {}
  roots : List Name := []
  documented : NameSet := {}
  checks : NameMap (Array Name) := {}

structure Context where
  scope : Scope
  compiled : IO.Ref Compiled
  /-- The index of `instancesMentioning`, once it is needed. -/
  mentions : IO.Ref (Option (Std.HashMap Name (List (InstanceEntry × Nat))))
  /-- The classes for which a search has used up Lean's budget. It is not in `State`, which a failure resets. -/
  endless : IO.Ref NameSet
  /-- The variables that are Rust type parameters, in order. -/
  generics : Array Expr := #[]
  /-- The variables that Rust's trait bounds supply, in order. -/
  instances : Array (Expr × Bridge.Bound) := #[]
  /-- Those of `instances` that an agreement shows to be equal to another instance, each with that. -/
  agreed : Array (Expr × Expr) := #[]
  /-- Where to note each instance in a type that is not the one that Rust picks. -/
  unpicked : Option (IO.Ref (Array Expr)) := none
  /-- A type that has this shape here, whatever it would have elsewhere. -/
  pinned : Option (Expr × Shape) := none
  /-- Whether a type that has no definition yet may get one. -/
  mayDefine : Bool := true

abbrev BuildM := ReaderT Context <| StateRefT State MetaM

def withGenerics {α : Type} (generics : Array Expr) (action : BuildM α) : BuildM α :=
  withReader ({ · with generics }) action

/-- Runs `action`, which fails if it needs a type that the interface does not have. -/
def withoutNewTypes {α : Type} (action : BuildM α) : BuildM α :=
  withReader ({ · with mayDefine := false }) action

/-- Runs `action` on a new variable for each of `declarations`. -/
def withVariables {α : Type} (declarations : Array (Name × Expr)) (action : Array Expr → BuildM α) : BuildM α :=
  declarations.toList.foldr (β := Array Expr → BuildM α) (init := action) (fun (name, type) rest found => withLocalDeclD name type (rest <| found.push ·)) #[]

/-- Runs `action` where there is no variable. -/
def inIsolation {α : Type} (action : BuildM α) : BuildM α :=
  withLCtx {} {} <| withReader ({ · with generics := #[], instances := #[], agreed := #[], unpicked := none, pinned := none }) action

/-- Runs `action` on the forgotten variables and the body of `abstraction`, with its own generics and instances. -/
def Abstraction.enter {α : Type} (abstraction : Abstraction) (action : Array Expr → Expr → BuildM α) : BuildM α :=
  let known := abstraction.generics + abstraction.bounds.size
  inIsolation <| lambdaBoundedTelescope abstraction.function (known + abstraction.forgotten) fun variables body =>
    let instances := (variables.extract abstraction.generics known).zip abstraction.bounds
    withReader ({ · with generics := variables.take abstraction.generics, instances }) <|
      action (variables.extract known) body

/-- The generics, then the instances. -/
def staticParams : BuildM (Array Expr) := return (← read).generics ++ (← read).instances.map (·.1)

def inToolchain (constant : Name) : BuildM Bool :=
  return (← read).scope.inToolchain (← getEnv) constant

def intern (ty : Bridge.Ty) : BuildM Bridge.TyId := do
  if let some id := (← get).typeIds.find? ty then return id
  modifyGet fun s =>
    (s.types.size, { s with typeIds := s.typeIds.insert ty s.types.size, types := s.types.push ty })

def tyAt (id : Bridge.TyId) : BuildM Bridge.Ty := return (← get).types[id]!

def defAt (id : Bridge.DefId) : BuildM Definition := return (← get).defs[id]!

def modifyDef (id : Bridge.DefId) (change : Definition → Definition) : BuildM Unit :=
  modify fun s => { s with defs := s.defs.modify id change }

/-- Whether two uses of one constant are the same type without unfolding it, since instances can tell `Mod 5` from `Mod 7`. -/
private def haveSameArguments (first second : Expr) : MetaM Bool := isDefEq first second <&&>
  lambdaTelescope first fun variables type => do
    let other := second.beta variables
    pure (type.getAppNumArgs == other.getAppNumArgs) <&&> (type.getAppArgs.zip other.getAppArgs).allM fun (a, b) => do
      -- Lean's search does not unfold a `def` of a value either.
      if ← isTypeFormer a <||> return (← isClass? (← inferType a)).isSome then isDefEq a b else withReducibleAndInstances (isDefEq a b)

/-- The definition that is `abstraction`. If there is none yet, adds it and lets `describe` complete it. -/
def findOrDefine (abstraction : Abstraction) (identity : String) (describe : Bridge.DefId → BuildM Unit) : BuildM Bridge.DefId := do
  let { function, head, generics, bounds, forgotten } := abstraction
  if let some id := (← get).defIds.find? identity then return id
  let known ← ((← get).defsByHead.getD head []).reverse.findM? fun id => do
    let other ← defAt id
    pure (other.generics == generics && other.bounds == bounds && other.forgotten == forgotten) <&&> haveSameArguments other.function function
  let id := known.getD (← get).defs.size
  modify fun s => { s with defIds := s.defIds.insert identity id }
  if known.isSome then return id
  unless (← read).mayDefine do throwError "no export mentions the type `{privateToUserName head}`"
  modify fun s => { s with
    defs := s.defs.push { abstraction with description := { identity, params := generics, bounds } }
    defsByHead := s.defsByHead.insert head (id :: s.defsByHead.getD head []) }
  describe id
  return id

/-- The first `count` type parameters. -/
def paramTys (count : Nat) : BuildM (Array Bridge.TyId) := (Array.range count).mapM (intern <| .Param ·)

def document (constant : Name) : BuildM Unit := modify fun s => { s with documented := s.documented.insert constant }

/-- Records that the item `hint` rests on what `term` uses. -/
def restsOn (hint : Name) (term : Expr) : BuildM Unit :=
  modify fun s => { s with checks := s.checks.insert hint (s.checks.getD hint #[] ++ term.getUsedConstants) }

/-- Puts the IR declaration `decl` into the program. Fails with the reason if it cannot be embedded. -/
def reference (decl : Name) : BuildM Bridge.DeclRef := do
  if let some reason ← obstacle? (← read).scope decl then throwError reason
  modifyGet fun s => (⟨decl⟩, { s with roots := decl :: s.roots })

/-- Runs `action`. If it fails, forgets what it added to the interface and gives the error. -/
def backtracking {α : Type} (action : BuildM α) : BuildM (Except Exception α) := do
  let saved ← get
  tryCatchRuntimeEx (.ok <$> action) fun error => do
    set saved
    return .error error

/-- `backtracking`, with the message of the error. A bare `failure` has only the message "failed". -/
def attempt {α : Type} (action : BuildM α) : BuildM (Except String α) := do
  match ← backtracking action with
  | .ok value => return .ok value
  | .error error =>
    if error.isMaxHeartbeat then return .error "Lean gives up on one of its types, which takes too long to work out"
    if error.isMaxRecDepth then return .error "Lean gives up on one of its types, which nests too deeply as it is worked out"
    match ← error.toMessageData.toString with
    | "failed" => return .error "Rust has no form for one of its types, or for an instance in one; export a definition over simpler types"
    | message => return .error message

/-- How much work one item may take, in the allocations that Lean counts. It is Lean's own limit for a declaration. -/
private def maxHeartbeats : Nat := 200000 * 1000

/--
`attempt`, for all that describes one item, so that a fault or an endless computation costs no other.
An inner attempt may have hidden that the time was up, so that is tested again at the end.
-/
def isolated {α : Type} (action : BuildM α) : BuildM (Except String α) :=
  attempt <| withCurrHeartbeats <| withTheReader Core.Context ({ · with maxHeartbeats, maxRecDepth := 10000 }) <|
    action <* Core.checkMaxHeartbeats "lungo"

/-- `backtracking`, for a caller that needs no reason. -/
def attempt? {α : Type} (action : BuildM α) : BuildM (Option α) := return (← backtracking action).toOption

def arityOf? (decl : Name) : CoreM (Option Nat) :=
  return (IR.findEnvDecl (← getEnv) decl).map (·.params.size)

private def compileNew (hint : Name) (value : Expr) (arity : Nat) : BuildM (Except String Name) := do
  let type ← inferType value
  let base := (privateToUserName hint).eraseMacroScopes ++ `_lungo
  let count ← (← read).compiled.modifyGet fun c =>
    let count := c.counts.getD base 0
    (count, { c with counts := c.counts.insert base (count + 1) })
  let name := base.appendIndexAfter count
  let levelParams := (collectLevelParams (collectLevelParams {} type) value).params.toList
  compileSoundly (← read).scope { name, levelParams, type, value, hints := .opaque, safety := .unsafe }
  return if (← arityOf? name) == some arity then .ok name else .error "its compiled code takes arguments that its type hides"

/-- Compiles `fun params => body` under a name made from `hint`, and gives a `reference` to it. -/
def compile (hint : Name) (params : Array Expr) (body : Expr) : BuildM Bridge.DeclRef := do
  let value ← instantiateMVars (← mkLambdaFVars params body)
  let cache := (← read).compiled
  let outcome ← (← cache.get).terms[value]?.getDM do
    let outcome ← compileNew hint value params.size
    cache.modify fun c => { c with terms := c.terms.insert value outcome }
    return outcome
  reference (← ofExcept outcome)

/-- `e` as Lean prints it, on one line. -/
def render (e : Expr) : MetaM String := return (← ppExpr e).pretty (width := 1000000)

end LungoWorker.Interface
