module
public import LungoWorker.Releases.Imports
public import LungoWorker.Releases.Layout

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
  "lean_get_max_ctor_fields", "lean_get_max_ctor_scalars_size", "lean_get_max_ctor_tag",
  "lean_get_usize_size"]

/-- The C symbol of `decl`, if it is an extern that has one. -/
def symbolOf? : IR.Decl → Option String
  | .extern (ext := data) .. => do
    let .standard _ symbol ← getExternEntryFor data `c | none
    symbol
  | _ => none

/-- Each symbol of an action among the runtime's primitives, with the `fingerprint` that it was written for. -/
private def actions : Std.TreeMap String String :=
  .ofList <| (include_str "Releases/actions.txt").splitOn "\n" |>.filterMap fun line =>
    match (String.ofList (line.toList.filter (· != '\r'))).splitOn " " with
    | [symbol, print] => some (symbol, print)
    | _ => none

/-- The types of the parameters that a call passes and of the result, as Rust spells them. -/
def signatureOf (decl : IR.Decl) : String :=
  let kind : IR.IRType → String
    | .float => "f64" | .float32 => "f32" | .usize => "usize"
    | .uint8 => "u8" | .uint16 => "u16" | .uint32 => "u32" | .uint64 => "u64"
    | _ => "object"
  let passed := decl.params.map (·.ty) |>.filter fun type => !type.isErased && !type.isVoid
  " ".intercalate ((passed.push decl.resultType).map kind).toList

/--
Which of `primitives`, given with their signatures, implements the extern `decl` as this Lean declares it.
Where a release has changed an extern's types, the new form is the primitive `SYMBOL.later`.
-/
def primitiveFor? (primitives : Std.TreeMap String String) (decl : IR.Decl) : MetaM (Option String) := do
  let some symbol := symbolOf? decl | return none
  let candidates := [symbol, symbol ++ ".later"].filter (primitives[·]? == some (signatureOf decl))
  if candidates.isEmpty then return none
  let print ← fingerprint? (← getConstInfo decl.name).type
  return candidates.find? (actions[·]? == print)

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
