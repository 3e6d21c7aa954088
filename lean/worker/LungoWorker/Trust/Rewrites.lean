module
public import LungoWorker.Compile
public import LungoWorker.Reach

/-!
The project's `@[csimp]` theorems.

A `local` one leaves no record, and inlining can leave no trace of the code that it brought in. So each
equation between two constants is a suspect, until compiling a definition without it gives the same code.
-/

public section
namespace LungoWorker
open Lean Compiler

/-- Whether `first` could have been in scope when `second` was compiled. -/
private def mayPrecede (first second : Name) : CoreM Bool := do
  let env ← getEnv
  let (some early, some late) := (env.getModuleIdxFor? first, env.getModuleIdxFor? second) | return false
  if early != late then return early.toNat < late.toNat
  let (some early, some late) := (← findDeclarationRanges? first, ← findDeclarationRanges? second) | return true
  return early.range.pos.lt late.range.endPos

/-- Whether compiling `source` now gives the code that `name` has. -/
private def compilesAlike (name : Name) (source : ConstantInfo) : CoreM Bool := withoutModifyingEnv do
  let again := name.str "_lungo_again"
  let some value := source.value? (allowOpaque := true) | return false
  let some before ← LCNF.getBaseDecl? name | return false
  try
    compileDefinition { source.toConstantVal with name := again, value, hints := .opaque, safety := .unsafe }
  catch _ => return false
  let some after ← LCNF.getBaseDecl? again | return false
  let (.code first, .code second) := (before.value, after.value) | return false
  return LCNF.AlphaEqv.withParams before.params after.params (LCNF.AlphaEqv.eqv first second) |>.run {}

/-- The theorem that is in force for `name`, if it is the project's, and the replacement. -/
private def inForce (scope : Scope) (env : Environment) (name : Name) : Array Name :=
  match (CSimp.ext.getState env).map.find? name with
  | some entry => if scope.inToolchain env entry.thmName then #[] else #[entry.toDeclName, entry.thmName]
  | none => #[]

/-- The theorems that replace `name` or something in its code, each with its replacement. -/
def rewritesOf (scope : Scope) (name : Name) : CoreM (Array Name) := do
  if scope.equations.isEmpty then return #[]
  let env ← getEnv
  let mut found := inForce scope env name
  if scope.inToolchain env name then return found
  let (some _, some source) := (IR.findEnvDecl env name, ← LCNF.getDeclInfo? name) | return found
  let some value := source.value? (allowOpaque := true) | return found
  let seen := (seenIn env value).toArray
  found := found ++ seen.flatMap (inForce scope env)
  let suspects ← (seen.flatMap (scope.equations.getD · #[])).filterM fun entry =>
    pure (!found.contains entry.thmName) <&&> mayPrecede entry.thmName name
  if ← pure suspects.isEmpty <||> compilesAlike name source then return found
  return found ++ suspects.flatMap fun entry => #[entry.toDeclName, entry.thmName]

end LungoWorker
