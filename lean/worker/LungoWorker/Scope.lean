module
public import LungoWorker.Releases.Imports

/-! Where each imported module comes from, and which of them belong to the program. -/

public section
namespace LungoWorker
open Lean

/-- The module being dumped, among its imports. -/
structure Scope where
  root : Name
  /-- The modules that are not part of Lean's own library. -/
  foreign : NameSet
  /-- The modules of the root's Lake package. For a toolchain root, that is the toolchain. -/
  package : NameSet
  /-- The modules that the root reaches without a `meta` import. -/
  runtime : NameSet
  /-- The modules in the order in which a native program initialises them. -/
  order : Array Name
  /-- The definition that each `@[export]` symbol stands for. -/
  exports : NameMap Name
  /-- Whether any of `exports` is outside Lean's library. -/
  hasOwnExports : Bool
  /-- Each `@f = @g` outside Lean's library, by its `f`. Any may have been a `@[csimp]` theorem. -/
  equations : NameMap (Array Compiler.CSimp.Entry)
  /-- IR declarations that are known to reach no obstacle. -/
  embeddable : IO.Ref NameSet
  /-- Definitions that are known to reach no cast for which they must be compiled again. -/
  castless : IO.Ref (Std.HashSet Name)
  /-- For each symbol that lungo's runtime has, the types of its parameters and then of its result. -/
  primitives : Std.TreeMap String String := {}

namespace Scope

def isToolchain (scope : Scope) (module : Name) : Bool := !scope.foreign.contains module

def samePackage (scope : Scope) (module : Name) : Bool := scope.package.contains module

def isRuntime (scope : Scope) (module : Name) : Bool := scope.runtime.contains module

/-- The module that holds `decl`. What the worker itself compiles counts as the root's. -/
def moduleOf (scope : Scope) (env : Environment) (decl : Name) : Name :=
  match env.getModuleIdxFor? decl with
  | some index => env.header.modules[index.toNat]!.module
  | none => scope.root

/-- Whether Lean's own library declares `decl`. -/
def inToolchain (scope : Scope) (env : Environment) (decl : Name) : Bool :=
  scope.isToolchain (scope.moduleOf env decl)

private partial def visitRuntime (env : Environment) (module : Name) :
    StateM (NameSet × Array Name) Unit := do
  if (← get).1.contains module then return
  modify fun (seen, order) => (seen.insert module, order)
  if let some index := env.getModuleIdx? module then
    for i in env.header.moduleData[index.toNat]!.imports do
      unless i.isMeta do visitRuntime env i.module
  modify fun (seen, order) => (seen, order.push module)

/-- Surveys an environment that imports `root`. -/
def survey (env : Environment) (root : Name) : IO Scope := do
  let packageOf (module : Name) : Option PkgId :=
    env.getModuleIdx? module >>= env.getModulePackageByIdx?
  let library ← getLibDir (← getBuildDir)
  let mut foreign : NameSet := {}
  let mut package : NameSet := {}
  let mut exports : NameMap Name := {}
  let mut ownExports : NameMap Name := {}
  let mut equations : NameMap (Array Compiler.CSimp.Entry) := {}
  let rootPackage := packageOf root
  for module in env.header.moduleNames, index in 0...* do
    unless ← (modToFilePath library module "olean").pathExists do
      foreign := foreign.insert module
      for info in env.header.moduleData[index]!.constants do
        if let some (_, .const fromDeclName _, .const toDeclName _) := info.type.eq? then
          let entry : Compiler.CSimp.Entry := { fromDeclName, toDeclName, thmName := info.name }
          equations := equations.insert fromDeclName ((equations.getD fromDeclName #[]).push entry)
    if env.getModulePackageByIdx? index == rootPackage then
      package := package.insert module
    for (decl, symbol) in exportAttr.ext.getModuleEntries env index do
      if foreign.contains module then ownExports := ownExports.insert symbol decl
      else exports := exports.insert symbol decl
  -- Lean's library and the runtime rely on the library's own exports, so the project cannot take their symbols.
  exports := ownExports.foldl (fun all symbol decl => all.insertIfNew symbol decl) exports
  let (_, runtime, runtimeOrder) := (visitRuntime env `Init *> visitRuntime env root).run ({}, #[])
  -- A file without the `module` header sees the declarations of `meta` imports too.
  let isModule := (env.getModuleIdx? root).any (env.header.moduleData[·.toNat]!.isModule)
  let order := if isModule then runtimeOrder else env.header.moduleNames
  return {
    root, foreign, package, runtime, order, exports, equations
    hasOwnExports := !ownExports.isEmpty, embeddable := ← IO.mkRef {}, castless := ← IO.mkRef {} }

end Scope
end LungoWorker
