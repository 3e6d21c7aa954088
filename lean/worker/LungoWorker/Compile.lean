module
public import LungoWorker.Releases.Imports

/-! The one way in which the worker has Lean compile a definition of its own making. -/

public section
namespace LungoWorker
open Lean Compiler

/-- The constants that the compiler sees in `value`, once it has expanded `@[macro_inline]` and matchers. -/
partial def seenIn (env : Environment) (value : Expr) (seen : NameSet := {}) : NameSet :=
  value.foldConsts seen fun name seen =>
    match env.find? name with
    | some (.defnInfo info) =>
      let expands := hasMacroInlineAttribute env name || Meta.isMatcherCore env name || Meta.isMatcherLikeCore env name
      if expands && !seen.contains name then seenIn env info.value (seen.insert name) else seen.insert name
    | _ => seen.insert name

/--
Runs `compile`, or throws and leaves no trace of it.

A compilation that fails has already cached its specialisations, which have no code, and the next one would call
them. One that panics goes on with default values, and says so only on the standard error.
-/
def compiling (compile : CoreM Unit) : CoreM Unit := do
  let before ← getEnv
  let attempt : CoreM Unit := do
    let (printed, ()) ← IO.FS.withIsolatedStreams compile
    unless printed.isEmpty do throwError "Lean's compiler panics on it"
  tryCatchRuntimeEx attempt fun error => do
    setEnv before
    throw error

/-- Adds and compiles `definition`. -/
def compileDefinition (definition : DefinitionVal) : CoreM Unit :=
  compiling <| addAndCompile (logCompileErrors := false) <|
    .defnDecl { definition with hints := .opaque, safety := .unsafe, all := [definition.name] }

end LungoWorker
