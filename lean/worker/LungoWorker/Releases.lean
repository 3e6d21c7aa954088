module
public import Lean

/-!
What differs between releases of Lean, as far as the worker must know it.

Nothing here goes by a version number. The running Lean is asked, and a symbol that it lacks is
simply never met.
-/

public section
namespace LungoWorker
open Lean

/-- The externs that tell something of the Lean that compiled the program, which no runtime can know. -/
private def queries : List String := [
  "lean_version_get_major", "lean_version_get_minor", "lean_version_get_patch",
  "lean_version_get_is_release", "lean_version_get_special_desc", "lean_get_githash",
  "lean_internal_is_stage0", "lean_internal_has_llvm_backend", "lean_manual_get_root",
  "lean_libuv_version", "lean_openssl_version", "lean_closure_max_args", "lean_max_small_nat",
  "lean_get_max_ctor_fields", "lean_get_max_ctor_scalars_size", "lean_get_max_ctor_tag"]

/-- The C symbol of `decl`, if it is an extern that has one. -/
def symbolOf? : IR.Decl → Option String
  | .extern (ext := data) .. => do
    let .standard _ symbol ← getExternEntryFor data `c | none
    symbol
  | _ => none

/-- Calls the query `name`. A boxed `Bool` is a small `Nat`. -/
private unsafe def ask (env : Environment) (name : Name) (type : IR.IRType) : Except String IR.LitVal :=
  if type == .object then (.str <| · ()) <$> env.evalConst (checkMeta := false) (Unit → String) {} name
  else (.num <| · ()) <$> env.evalConst (checkMeta := false) (Unit → Nat) {} name

/-- If `decl` is such a query, gives it a body that returns what the running Lean answers. -/
def answered (env : Environment) (decl : IR.Decl) : IR.Decl := Id.run do
  let .extern name #[unit] type _ := decl | return decl
  let isConstant := (env.find? name).any fun info => info.type.isArrow &&
    info.type.bindingDomain!.isConstOf ``Unit && [``Nat, ``Bool, ``String].any info.type.bindingBody!.isConstOf
  unless isConstant && (symbolOf? decl).any queries.contains do return decl
  let .ok value := unsafe ask env name type | return decl
  let result : IR.VarId := ⟨unit.x.idx + 1⟩
  return .fdecl name #[unit] type (.vdecl result type (.lit value) (.ret (.var result))) decl.getInfo

end LungoWorker
