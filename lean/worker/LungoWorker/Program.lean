module
public import LungoWorker.Fallback
public import LungoWorker.Initializers
public import LungoWorker.Places

/-! Chooses the code that goes into a dump. -/

public section
namespace LungoWorker
open Lean

/-- A closed set of IR declarations, with its entry points. -/
structure Program where
  decls : NameMap IR.Decl := {}
  /-- The position of each declaration, once all are collected. -/
  ids : NameMap Nat := {}
  fallbacks : NameMap Name := {}
  /-- The runtime's primitive for each extern that has one. -/
  primitives : NameMap String := {}
  /-- Each with whether it runs only on demand. -/
  initializers : Array (Initializer × Bool) := #[]
  callbacks : Array (String × Name) := #[]
  hasMain : Bool := false
  warnings : Array String := #[]

namespace Program

/-- The `DeclId` of a declaration in the program. For any other, one that the verifier refuses. -/
def id (program : Program) (name : Name) : Nat := program.ids.getD name (program.ids.getD (copyOf name) program.ids.size)

/--
The module and the name of a declaration in the dump. A copy of a definition of the project has the name of that, in a
module of its own, since another dump's copy may differ.
-/
private def identityOf (scope : Scope) (env : Environment) (name : Name) : Name × Name :=
  match (copied? name).filter (scope.mayRecompile env) with
  | some original => (scope.moduleOf env original ++ copyOf scope.root, original)
  | none => (scope.moduleOf env name, name)

/-- What runs without being an export: `main` and the initialisers that nothing has to demand. -/
def entryPoints (program : Program) : Array Name :=
  let eager := program.initializers.filterMap fun (init, onDemand) =>
    if onDemand then none else some init.action
  if program.hasMain then eager.push `main else eager

private def leaveOut (program : Program) (what reason : String) : Program :=
  { program with warnings := program.warnings.push s!"{what} is left out: {reason}" }

private def add (program : Program) (scope : Scope) (roots : Array Name) : MetaM Program := do
  let mut program := program
  let mut pending := roots
  while let some name := pending.back? do
    pending := pending.pop
    if program.decls.contains name then continue
    if scope.mayRecompile (← getEnv) name then recompile scope #[name]
    let env ← getEnv
    let isReplaced (name : Name) : Bool := env.contains (copyOf name) && scope.mayRecompile env name
    if isReplaced name then pending := pending.push (copyOf name); continue
    let some decl := IR.findEnvDecl env name |>.map (answered env) | throwError "`{name}` has no compiled code"
    program := { program with decls := program.decls.insert name decl }
    if let some symbol ← primitiveFor? scope.primitives decl then
      program := { program with primitives := program.primitives.insert name symbol }
    if !decl.isExtern || (initActionOf? env decl).isSome then
      let needs := scope.needs env decl
      -- A copy may borrow other parameters than its original, so it cannot answer a call that was compiled for that.
      if let some old := needs.find? fun other => isReplaced other && (callees decl).contains other then
        throwError "`{name}` calls `{old}`, which Lean may have miscompiled (lean4#14315); please report this"
      pending := pending ++ needs
    else if let some fallback ← fallbackFor? scope decl then
      program := { program with fallbacks := program.fallbacks.insert name fallback }
      pending := pending.push fallback
  return program

private def callbacksOf (scope : Scope) : Array (String × Name) :=
  let named := ["lean_mk_io_user_error", "lean_io_error_to_string", "lean_stream_of_handle"]
  scope.exports.toArray.map (fun (symbol, decl) => (symbol.toString, decl))
    |>.filter (fun (symbol, _) => symbol.startsWith "lean_mk_io_error_" || named.contains symbol)
    |>.qsort (·.1 < ·.1)

/-- The initialisers that may have to run whether or not any code reads their value. -/
private def eagerInitializers (scope : Scope) : CoreM (Array Initializer) := do
  let env ← getEnv
  let modules := scope.order.filter fun module => scope.isRuntime module && !scope.isToolchain module
  modules.flatMapM (allInitializersIn · fun init =>
    -- Native Lean does not initialise a constant of function type either.
    let isConstant := init.constant.all fun name => (IR.findEnvDecl env name).any (·.params.isEmpty)
    isConstant && !isMarkedMeta env init.name && !init.servesElaborator scope env)

private partial def makesError : IR.FnBody → Bool
  | .vdecl _ _ (.ctor info _) rest | .vdecl _ _ (.reuse _ info _ _) rest =>
    info.name.getPrefix == ``IO.Error || makesError rest
  | .jdecl _ _ value rest => makesError value || makesError rest
  | .case _ _ _ alts => alts.any (makesError ·.body)
  | body => !body.isTerminal && makesError body.body

/--
The constants through which alone `init` can matter, if it belongs to a dependency, cannot fail and acts on nothing
but references. A library of tactics has many such blocks, which the program has no use for.
-/
private def confinedTo? (scope : Scope) (env : Environment) (init : Initializer) : Option (Array Name) := do
  let module := scope.moduleOf env init.name
  guard !scope.samePackage module
  let isInitialized (name : Name) : Bool := (IR.findEnvDecl env name >>= initActionOf? env).isSome
  let acts (name : Name) (decl? : Option IR.Decl) : Option Unit := do
    let decl ← decl?
    let isAction := decl.params.any (·.ty.isVoid) && !(`ST.Prim).isPrefixOf name
    match decl with
    | .fdecl (body := body) .. => guard (makesError body)
    | .extern .. => guard (!isInitialized name && (isAction || !scope.inToolchain env name))
  let reached ← (scope.search env #[init.name] acts).toOption
  -- `unsafeBaseIO` can put a reference in any constant.
  let makesReference (name : Name) : Bool :=
    (IR.findEnvDecl env name).any (·.params.isEmpty)
      && !(scope.search env #[name] fun callee _ => guard (callee == ``ST.Prim.mkRef)).isOk
  let constants := reached.filter fun name => isInitialized name || makesReference name
  -- Another dump of the program may read another module's reference, and not import this one.
  let writes := reached.any fun name => name.getPrefix == `ST.Prim.Ref && name != ``ST.Prim.Ref.get
  guard (!writes || constants.all (scope.moduleOf env · == module))
  return constants

/-- All that `roots`, `main`, the initialisers and the callbacks reach. -/
def collect (scope : Scope) (roots : Array Name) : MetaM Program := do
  let env ← getEnv
  let mut program : Program := { callbacks := callbacksOf scope }
  let mut roots := roots ++ program.callbacks.map (·.2)
  if env.contains `main && scope.moduleOf env `main == scope.root then
    match ← obstacle? scope `main with
    | some reason => program := program.leaveOut "`main`" reason
    | none => program := { program with hasMain := true }; roots := roots.push `main
  program ← program.add scope roots
  let mut eager := #[]
  let mut waiting := (← eagerInitializers scope).map fun init => (init, confinedTo? scope env init)
  repeat
    let (due, others) := waiting.partition fun (_, constants?) => constants?.all (·.any program.decls.contains)
    if due.isEmpty then break
    waiting := others
    for (init, _) in due do
      match ← obstacle? scope init.action with
      | some reason => program := program.leaveOut s!"an initialiser of `{scope.moduleOf env init.name}`" reason
      | none => eager := eager.push init.name; program ← program.add scope #[init.name]

  let decls := program.decls.valuesArray
  let wanted := NameSet.ofArray (eager ++ (decls.filter (initActionOf? env · |>.isSome)).map (·.name))
  let modules := NameSet.ofArray (wanted.toArray.map (scope.moduleOf env))
  let initializers ← (scope.order.filter modules.contains).flatMapM
    (allInitializersIn · (wanted.contains ·.name))
  let sorted := decls.map (fun decl => (toString (identityOf scope env decl.name).2, decl.name)) |>.qsort (·.1 < ·.1)
  return { program with
    initializers := initializers.map fun init => (init, !eager.contains init.name)
    ids := sorted.foldl (fun ids (_, name) => ids.insert name ids.size) {} }

private def definitionOf (program : Program) (scope : Scope) (env : Environment) (decl : IR.Decl) :
    Except String Bridge.Def := do
  if (initActionOf? env decl).isSome then return .Initialized
  match decl with
  | .fdecl _ params _ body _ => return .Body (← bodyOf params body)
  | .extern name _ _ data =>
    if getExternEntryFor data `c matches some .opaque then
      throw "its module's files lack its compiled code; rebuild them with `lake build`"
    let (inToolchain, fallback) := (scope.inToolchain env name, program.fallbacks.find? name)
    -- Under another symbol, it cannot be given a primitive that was written for other types.
    let apart (symbol : String) : String :=
      if inToolchain && scope.primitives.contains symbol then symbol ++ ".changed" else symbol
    let symbol := (program.primitives.find? name <|> (symbolOf? decl).map apart).getD (toString name)
    return .Extern symbol inToolchain (fallback.map (⟨·⟩))

private def main? (program : Program) : MetaM (Option Bridge.Main) := do
  unless program.hasMain do return none
  let result := (← getConstInfo `main).type.getForallBody
  return some { decl := ⟨`main⟩, exit_code := result.appArg!.isConstOf ``UInt32 }

/-- The program as Bridge IR, with each declaration at its `id`. -/
def code (program : Program) (scope : Scope) : MetaM Bridge.Code := do
  let env ← getEnv
  let sorted := program.decls.valuesArray.qsort (program.id ·.name < program.id ·.name)
  let (decls, places) ← StateRefT'.run (s := ({} : Places)) <| sorted.mapM fun decl => do
    let (module, name) := identityOf scope env decl.name
    let place ← if decl.isExtern then pure none else placeOf? scope decl.name
    match program.definitionOf scope env decl >>= declOf decl module with
    | .ok translated => pure { translated with name, place }
    | .error reason => throwError "cannot dump `{decl.name}`: {reason}"
  return {
    decls
    initializers := program.initializers.map fun (init, on_demand) =>
      { action := ⟨init.action⟩, constant := init.constant.map (⟨·⟩), on_demand }
    callbacks := program.callbacks.map fun (symbol, decl) => { symbol, decl := ⟨decl⟩ }
    main := ← program.main?
    places := places.all }

end Program
end LungoWorker
