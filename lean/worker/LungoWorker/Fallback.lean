module
public import LungoWorker.Reach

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

private def compileBody (info : DefinitionVal) : MetaM (Option Name) := do
  let name := info.name ++ `_lungo_body
  try
    let value ← writtenValue info
    addAndCompile (logCompileErrors := false) <|
      .defnDecl { info with name, value, hints := .opaque, safety := .unsafe, all := [name] }
    return name
  catch _ => return none -- The body is a specification that cannot run.

private def shape (decl : IR.Decl) : Array IR.IRType :=
  let kind (type : IR.IRType) : IR.IRType := if type.isScalar then type else .tobject
  let relevant := decl.params.filter fun p => !p.ty.isErased && !p.ty.isVoid
  relevant.map (kind ·.ty) |>.push (kind decl.resultType)

/-- The `@[export]` of the symbol of `decl` or else, outside Lean's library, its own body. -/
def fallbackFor? (scope : Scope) (decl : IR.Decl) : MetaM (Option Name) := do
  let env ← getEnv
  let candidate ← match scope.exportFor? decl, env.find? decl.name with
    | some name, _ => pure (some name)
    | none, some (.defnInfo info) => if scope.inToolchain env decl.name then pure none else compileBody info
    | none, _ => pure none
  let some name := candidate | return none
  let fits := (IR.findEnvDecl (← getEnv) name).any fun own => !own.isExtern && shape own == shape decl
  return if fits && (← obstacle? scope name).isNone then name else none

end LungoWorker
