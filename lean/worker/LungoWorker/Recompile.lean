module
public import LungoWorker.Compile
public import LungoWorker.Scope

/-!
Has Lean compile again what it may have miscompiled.

Lean inlines `unsafeCast` while its code still has types, and may then take a field of one type from a constructor of
another (lean4#14315). `attach` is such a cast. So each definition that reaches one gets a copy, in which the cast
stays a call. So does each user of a definition that has a copy, since it may have inlined the wrong code.

The copies have the values of their originals. They are made to call each other through the table of `@[csimp]`,
which changes code and leaves types and proofs alone.
-/

public section
namespace LungoWorker
open Lean Compiler

private def copyPrefix : Name := `_lungo_sound

/-- The name of the copy of `name`. It ends as `name` does, since the compiler looks at endings. -/
def copyOf (name : Name) : Name := copyPrefix.appendCore name

/-- The name that `name` is the copy of. -/
def copied? (name : Name) : Option Name :=
  if copyPrefix.isPrefixOf name then name.replacePrefix copyPrefix .anonymous else none

private def hasCopy (env : Environment) (name : Name) : Bool := env.contains (copyOf name)

/-- Where `@[implemented_by]` leads from `name`. -/
private def implementationOf (env : Environment) (name : Name) : (fuel : Nat := 16) → Name
  | 0 => name
  | fuel + 1 => (getImplementedBy? env name).elim name (implementationOf env · fuel)

/-- Whose code runs for a mention of `name`: with its `@[csimp]` theorem, and without. -/
private def codeFor (env : Environment) (name : Name) : Name × Name :=
  (implementationOf env (((CSimp.ext.getState env).map.find? name).elim name (·.toDeclName)), implementationOf env name)

/-- The source of `name`, if that can reach the code of the project. Most of Lean's library is only called. -/
private def sourceOf? (scope : Scope) (name : Name) : CoreM (Option Expr) := do
  let env ← getEnv
  let some decl ← LCNF.getBaseDecl? name | return none
  let .code code := decl.value | return none
  if scope.inToolchain env name then unless code.sizeLe 1 || (← decl.isTemplateLike) do return none
  return (← LCNF.getDeclInfo? name).bind (·.value? (allowOpaque := true))

/-- The constants that the compiler sees in `value`, under the names by which it calls them. -/
private def mentionedIn (env : Environment) (value : Expr) : Array Name :=
  (seenIn env value).toArray.map fun name => (isUnsafeRecName? name).getD name

/-- The definitions whose code `value` may get. Any equation of the project may have been a `local` `@[csimp]`. -/
private def usesOf (scope : Scope) (env : Environment) (value : Expr) : Array Name :=
  (mentionedIn env value).foldl (init := #[]) fun uses name =>
    let (replaced, own) := codeFor env name
    -- Code that came before an `@[implemented_by]` of the project has the definition itself.
    let uses := if own != name && !scope.inToolchain env name then uses.push name else uses
    let uses := if replaced == own then uses.push own else (uses.push own).push replaced
    (scope.equations.getD name #[]).foldl (·.push <| implementationOf env ·.toDeclName) uses

/--
Whether a cast in `name` is one to keep from the simplifier. Of the library's those are the ones to subtypes. Its
others, and those that Lean writes for computed fields, never take apart a value under another type than it was made at.
-/
private def castsMatter (scope : Scope) (env : Environment) (name : Name) : Bool :=
  if scope.inToolchain env name then (env.find? name).any (·.type.getUsedConstants.contains ``Subtype)
  else !(name matches .str _ "_override")

/-- Runs `compile` while each constant in `values` stands for its copy. `group` has the definitions that it compiles. -/
private def withCopies (values : Array Expr) (group : List Name) (compile : CoreM Unit) : CoreM Unit := do
  let env ← getEnv
  let before := CSimp.ext.getState env
  let mut map := before.map
  for name in values.flatMap (mentionedIn env) do
    let (replaced, own) := codeFor env name
    -- A replacement may call what it replaces, if the attribute came after it.
    let isLate := replaced != own && group.contains replaced
    let code := if isLate then own else replaced
    if own != name && group.contains own then
      unless hasCopy env name do throwError "it calls `{name}`, which it implements"
      map := map.insert name { fromDeclName := name, toDeclName := copyOf name, thmName := ``rfl }
      continue
    if isLate || hasCopy env code && (name != ``unsafeCast || !group.isEmpty) then
      map := map.insert name { fromDeclName := name, toDeclName := if hasCopy env code then copyOf code else code, thmName := ``rfl }
  modifyEnv (CSimp.ext.modifyState · ({ · with map }))
  try compile finally modifyEnv (CSimp.ext.modifyState · fun _ => before)

/-- Declares the copy of `name`, with the attributes that the compiler reads. Gives its value. -/
private def declareCopy (name : Name) : CoreM Expr := do
  let (copy, env) := (copyOf name, ← getEnv)
  let some info ← LCNF.getDeclInfo? name | throwError "it has no definition"
  let some value := info.value? (allowOpaque := true) | throwError "it has no definition"
  withOptions (·.setBool `debug.skipKernelTC true) <|
    addDecl (.defnDecl { info.toConstantVal with name := copy, value, hints := .opaque, safety := .unsafe, all := [copy] })
  if let some kind := if name == ``unsafeCast then some .noinline else getInlineAttribute? env name then
    setEnv (← ofExcept (setInlineAttribute (← getEnv) copy kind))
  if let some params := specializeAttr.getParam? env name then setEnv (← ofExcept (specializeAttr.setParam (← getEnv) copy params))
  for tag in [nospecializeAttr, neverExtractAttr] do if tag.hasTag env name then tag.setTag copy
  if (← getReducibilityStatus name) != .semireducible then setReducibilityStatus copy (← getReducibilityStatus name)
  return value

/-- Compiles copies of `group`, whose members may call each other. The work does not count against any export's limit. -/
private def compileCopies (group : List Name) : CoreM Unit := do
  let heartbeats ← IO.getNumHeartbeats
  let work : CoreM Unit := compiling do
    withCopies (← group.toArray.mapM declareCopy) group (compileDecls (group.toArray.map copyOf))
  try withTheReader Core.Context ({ · with maxHeartbeats := 0 }) work
  catch error =>
    throwError "Lean may have miscompiled a cast or an `attach` in or below `{privateToUserName group.head!}` (lean4#14315), and \
      cannot compile it again: {← error.toMessageData.toString}; make it compile without `local` or `scoped` \
      attributes and without options, or do without the cast or the `attach`"
  finally IO.setNumHeartbeats heartbeats

/-- The copy of `unsafeCast`, which is never inlined. -/
def opaqueCast : CoreM Name := do
  unless hasCopy (← getEnv) ``unsafeCast do compileCopies [``unsafeCast]
  return copyOf ``unsafeCast

/-- Makes the copies that `roots` need, and theirs. Fails with the reason if Lean cannot compile one. -/
def recompile (scope : Scope) (roots : Array Name) : CoreM Unit := do
  let (env, clean) := (← getEnv, ← scope.castless.get)
  let mut (uses, pending, isAnyAffected) := (({} : Std.HashMap Name (Array Name)), roots, false)
  while let some name := pending.back? do
    pending := pending.pop
    if clean.contains name || uses.contains name then continue
    if name == ``unsafeCast || hasCopy env name then isAnyAffected := true; continue
    let used := (← sourceOf? scope name).elim #[] (usesOf scope env)
    let used := if used.contains ``unsafeCast && !castsMatter scope env name then used.filter (· != ``unsafeCast) else used
    (uses, pending) := (uses.insert name used, pending ++ used)
  unless isAnyAffected do return ← scope.castless.modify (uses.fold (fun all name _ => all.insert name) ·)
  discard opaqueCast
  for group in SCC.scc (roots.filter uses.contains).toList fun name => (uses[name]!.filter uses.contains).toList do
    let env ← getEnv
    if group.any (uses[·]!.any (hasCopy env)) then compileCopies group else scope.castless.modify (·.insertMany group)

/-- `compileDefinition`, with the copies in the place of what it mentions. -/
def compileSoundly (scope : Scope) (definition : DefinitionVal) : CoreM Unit := do
  recompile scope ((usesOf scope (← getEnv) definition.value).filter (· != ``unsafeCast))
  if hasCopy (← getEnv) ``unsafeCast then withCopies #[definition.value] [] (compileDefinition definition)
  else compileDefinition definition

/-- Whether the program must use a copy of `name`, if there is one. Lean's library is taken as it was compiled. -/
def Scope.mayRecompile (scope : Scope) (env : Environment) (name : Name) : Bool :=
  env.contains name && env.isImportedConst name && !scope.inToolchain env name

end LungoWorker
