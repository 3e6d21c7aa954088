import Lean.Elab.Command
import Lean.Compiler.IR.EmitUtil

/-!
A `main` that names all the compiled code of some modules that can run in a program, so that a dump holds
it. Many of those declarations exist only as IR, so this `main` is written in IR too. It is never run.
-/

open Lean IR

/-- The declarations of the `chosen` modules that need nothing which is `meta` or has no code. -/
private def runnable (env : Environment) (chosen : Name → Bool) : Array IR.Decl := Id.run do
  let mut decls := #[]
  for module in env.header.moduleNames, index in [:env.header.moduleNames.size] do
    if chosen module then
      decls := decls ++ declMapExt.getModuleIREntries env index
  let lacks (name : Name) : Bool :=
    isMarkedMeta env name || (name matches .str _ "_redArg" && isMarkedMeta env name.getPrefix) ||
      (findEnvDecl env name).all (· matches .extern (ext := { entries := [.opaque] }) ..)
  let mut callers : NameMap (List Name) := {}
  let mut pending := []
  for decl in decls do
    for callee in collectUsedDecls env [decl] do
      callers := callers.insert callee (decl.name :: callers.getD callee [])
      if lacks callee then pending := callee :: pending
  let mut barred : NameSet := {}
  while !pending.isEmpty do
    let name :: rest := pending | break
    pending := if barred.contains name then rest else callers.getD name [] ++ rest
    barred := barred.insert name
  return decls.filter (!barred.contains ·.name)

/-- A function of the world token that calls each of `callees` with erased arguments. -/
private def calling (name : Name) (callees : Array IR.Decl) : IR.Decl :=
  let call (callee : IR.Decl × Nat) (rest : FnBody) : FnBody :=
    .vdecl ⟨callee.2 + 1⟩ callee.1.resultType (.fap callee.1.name (callee.1.params.map fun _ => .erased)) rest
  .fdecl name #[{ x := ⟨0⟩, borrow := false, ty := .void }] .object (callees.zipIdx.foldr call .unreachable) {}

/-- Declares the `main` for the imported modules that are under `roots` and not under `except`. -/
def declareMain (roots : List Name) (except : List Name := []) : Elab.Command.CommandElabM Unit := Elab.Command.liftTermElabM do
  let value ← Elab.Term.elabTermAndSynthesize (← `((pure () : IO Unit))) none
  let type := mkApp (mkConst ``IO) (mkConst ``Unit)
  addDecl (.defnDecl { name := `main, levelParams := [], type, value, hints := .opaque, safety := .safe })
  let decls := runnable (← getEnv) fun module => roots.any (·.isPrefixOf module) && !except.any (·.isPrefixOf module)
  let parts := (Array.range (decls.size / 200 + 1)).map fun part =>
    calling (.mkSimple s!"part{part}") (decls.extract (200 * part) (200 * part + 200))
  modifyEnv fun env => (parts.push (calling `main parts)).foldl declMapExt.addEntry env

/-- The modules of Lean's tactics. One dump cannot hold the whole package. -/
def tactics : List Name := [`Lean.Elab.Tactic, `Lean.Meta.Sym, `Lean.Meta.Tactic]
