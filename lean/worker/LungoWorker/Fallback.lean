module
public import LungoWorker.Reach
public import LungoWorker.Releases

/-! Lean code that can stand in for an `@[extern]` declaration. -/

public section
namespace LungoWorker
open Lean Meta

/-- The definition as it was written. The kernel's form of a recursive one cannot be compiled. -/
private def writtenValue (info : DefinitionVal) : MetaM Expr := do
  unless ← isRecursiveDefinition info.name do return info.value
  let some equation ← getUnfoldEqnFor? info.name | return info.value
  let statement := (← getConstInfo equation).instantiateTypeLevelParams (info.levelParams.map .param)
  forallTelescope statement fun params body => mkLambdaFVars params body.appArg!

private def compileBody (scope : Scope) (info : DefinitionVal) : MetaM (Option Name) := do
  let name := info.name ++ `_lungo_body
  try
    let value ← writtenValue info
    compileSoundly scope { info with name, value }
    return name
  catch _ => return none -- The body is a specification that cannot run.

/--
The body of an extern of Lean's library. One that is only a model may compile to a call of that very
extern, through a `@[csimp]` or a built-in projection, and would then never return.
-/
private def compileLibraryBody (scope : Scope) (decl : IR.Decl) (info : DefinitionVal) : MetaM (Option Name) := do
  if (← primitiveFor? scope.primitives decl).isSome then return none
  let some name ← compileBody scope info | return none
  let isRecursive ← isRecursiveDefinition info.name
  let comesBack (other : Name) (found : Option IR.Decl) : Option Unit :=
    guard (if other == decl.name then !isRecursive else (found >>= symbolOf?).any (symbolOf? decl == ·))
  return if (scope.search (← getEnv) #[name] comesBack).isOk then name else none

/-- The `@[export]` of the symbol of `decl`, or else its own body, unless it is a primitive. -/
def fallbackFor? (scope : Scope) (decl : IR.Decl) : MetaM (Option Name) := do
  let env ← getEnv
  let candidate ← match scope.exportFor? decl, env.find? decl.name with
    | some name, _ => pure (some name)
    | none, some (.defnInfo info) =>
      if scope.inToolchain env decl.name then compileLibraryBody scope decl info else compileBody scope info
    | none, _ => pure none
  let some name := candidate | return none
  let fits := (IR.findEnvDecl (← getEnv) name).any fun own =>
    !own.isExtern && signatureOf own == signatureOf decl
  return if fits && (← obstacle? scope name).isNone then name else none

end LungoWorker
