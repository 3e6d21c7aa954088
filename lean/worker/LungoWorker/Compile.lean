module
public import LungoWorker.Releases.Imports

/-! The one way in which the worker has Lean compile a definition of its own making. -/

public section
namespace LungoWorker
open Lean

/--
Adds and compiles `definition`, or throws and leaves no trace of it.

A compilation that fails has already cached its specialisations, which have no code, and the next one would call
them. One that panics goes on with default values, and says so only on the standard error.
-/
def compileDefinition (definition : DefinitionVal) : CoreM Unit := do
  let before ← getEnv
  let declaration := .defnDecl { definition with hints := .opaque, safety := .unsafe, all := [definition.name] }
  let attempt : CoreM Unit := do
    let (printed, ()) ← IO.FS.withIsolatedStreams (addAndCompile (logCompileErrors := false) declaration)
    unless printed.isEmpty do throwError "Lean's compiler panics on it"
  tryCatchRuntimeEx attempt fun error => do
    setEnv before
    throw error

end LungoWorker
