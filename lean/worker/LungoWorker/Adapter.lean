import Lean
import LungoWorker.Json

/-! `Lean.IR` as Bridge IR. This is the file that changes when Lean's IR does. -/

namespace LungoWorker
open Lean IR

/-- Changes when the same `Lean.IR` would give other Bridge IR, or a new Lean needs other code. -/
def adapterVersion : Nat := 1

/-- The declarations that `decl` calls, reads or makes closures of, with repeats. -/
def callees (decl : Decl) : Array Name := Id.run do
  let .fdecl (body := body) .. := decl | return #[]
  let mut names := #[]
  let mut pending := #[body]
  while let some next := pending.back? do
    pending := pending.pop
    match next with
    | .vdecl _ _ (.fap name _) rest | .vdecl _ _ (.pap name _) rest =>
      names := names.push name
      pending := pending.push rest
    | .jdecl _ _ value rest => pending := pending.push value |>.push rest
    | .case _ _ _ alts => pending := pending ++ alts.map Alt.body
    | _ => unless next.isTerminal do pending := pending.push next.body
  return names

/-- What the running Lean says of itself through the primitive `symbol`, if it is such a query. -/
def answerTo? (symbol : String) : Option LitVal :=
  match symbol with
  | "lean_version_get_major" => some (.num version.major)
  | "lean_version_get_minor" => some (.num version.minor)
  | "lean_version_get_patch" => some (.num version.patch)
  | "lean_version_get_is_release" => some (.num version.isRelease.toNat)
  | "lean_version_get_special_desc" => some (.str version.specialDesc)
  | "lean_get_githash" => some (.str githash)
  | "lean_internal_is_stage0" => some (.num (Internal.isStage0 ()).toNat)
  | "lean_internal_has_llvm_backend" => some (.num (Internal.hasLLVMBackend ()).toNat)
  | _ => none

/-- Gives such a query a body: no runtime can know which Lean compiled the program. -/
def answered (decl : Decl) : Decl := Id.run do
  let .extern name #[unit] type data := decl | return decl
  let some (.standard _ symbol) := getExternEntryFor data `c | return decl
  let some value := answerTo? symbol | return decl
  let result : VarId := ⟨unit.x.idx + 1⟩
  return .fdecl name #[unit] type (.vdecl result type (.lit value) (.ret (.var result))) {}

/-- `lungo_ir::code::Type`. -/
def typeJson : IRType → Except String Json
  | .float => pure "F64"
  | .float32 => pure "F32"
  | .uint8 => pure "U8"
  | .uint16 => pure "U16"
  | .uint32 => pure "U32"
  | .uint64 => pure "U64"
  | .usize => pure "USize"
  | .object => pure "Object"
  | .tobject => pure "TObject"
  | .tagged => pure "Tagged"
  | .erased => pure "Erased"
  | .void => pure "Void"
  | .struct .. | .union .. => throw "it uses an unboxed structure, which Bridge IR cannot express"

/-- `lungo_ir::code::Ctor`. -/
def ctorJson (info : CtorInfo) : Json :=
  .mkObj [("tag", toJson info.cidx), ("objects", toJson info.size), ("usizes", toJson info.usize),
    ("scalar_bytes", toJson info.ssize)]

private structure Flat where
  vars : Array Json := #[]
  /-- Every block met so far, by `BlockId`. -/
  blocks : Array FnBody
  /-- For each of Lean's indices, our `VarId`, or for a join point its `BlockId`. -/
  ids : Array Json := #[]

private abbrev FlatM := ReaderT (Name → Nat) (EStateM String Flat)

private def assign (index : Index) (id : Json) : FlatM Unit :=
  modify fun s => { s with ids := (s.ids.rightpad (index + 1) .null).set! index id }

private def lookup (index : Index) : FlatM Json := return (← get).ids.getD index .null

private def bindVar (x : VarId) (type : IRType) : FlatM Json := do
  let type ← ofExcept (typeJson type)
  let id ← modifyGet fun s => (toJson s.vars.size, { s with vars := s.vars.push type })
  assign x.idx id
  return id

private def defer (body : FnBody) : FlatM Json :=
  modifyGet fun s => (toJson s.blocks.size, { s with blocks := s.blocks.push body })

private def arg : Arg → FlatM Json
  | .var x => return variant "Var" (← lookup x.idx)
  | .erased => return "Erased"

private def varField (x : VarId) : FlatM (String × Json) := return ("var", ← lookup x.idx)

private def argsField (ys : Array Arg) : FlatM (String × Json) := return ("args", .arr (← ys.mapM arg))

private def literal : LitVal → Json
  | .num n => if n < 2 ^ 64 then variant "Num" (toJson n) else variant "Big" (toString n)
  | .str s => variant "Str" s

private def expr : IR.Expr → FlatM Json
  | .ctor info ys => return record "Ctor" [("ctor", ctorJson info), ← argsField ys]
  | .reset n x => return record "Reset" [("objects", toJson n), ← varField x]
  | .reuse x info update ys =>
    return record "Reuse" [← varField x, ("ctor", ctorJson info), ("update_tag", update), ← argsField ys]
  | .proj i x => return record "Proj" [("index", toJson i), ← varField x]
  | .uproj i x => return record "UProj" [("slot", toJson i), ← varField x]
  | .sproj n offset x => return record "SProj" [("words", toJson n), ("offset", toJson offset), ← varField x]
  | .fap f ys => return record "Fap" [("decl", toJson ((← read) f)), ← argsField ys]
  | .pap f ys => return record "Pap" [("decl", toJson ((← read) f)), ← argsField ys]
  | .ap x ys => return record "Ap" [← varField x, ← argsField ys]
  | .box type x => return record "Box" [("ty", ← ofExcept (typeJson type)), ← varField x]
  | .unbox x => return record "Unbox" [← varField x]
  | .lit value => return variant "Lit" (literal value)
  | .isShared x => return record "IsShared" [← varField x]

private def caseJson (x : VarId) (alts : Array Alt) : FlatM Json := do
  let mut arms := #[]
  let mut default := Json.null
  for alt in alts do
    match alt with
    | .ctor info body => arms := arms.push (.mkObj [("ctor", ctorJson info), ("body", ← defer body)])
    | .default body => default ← defer body; break
  return record "Case" [← varField x, ("arms", .arr arms), ("default", default)]

private partial def block (body : FnBody) (stmts : Array Json := #[]) : FlatM Json := do
  let next (tag : String) (fields : List (String × Json)) : FlatM Json :=
    block body.body (stmts.push (record tag fields))
  let finish (terminator : Json) : Json := .mkObj [("stmts", .arr stmts), ("end", terminator)]
  match body with
  | .vdecl x type e _ => next "Let" [("expr", ← expr e), ("var", ← bindVar x type)]
  | .jdecl j params value _ =>
    let id ← defer value
    assign j.idx id
    next "Join" [("params", .arr (← params.mapM fun p => bindVar p.x p.ty)), ("body", id)]
  | .set x i y _ => next "Set" [← varField x, ("index", toJson i), ("value", ← arg y)]
  | .setTag x tag _ => next "SetTag" [← varField x, ("tag", toJson tag)]
  | .uset x i y _ => next "USet" [← varField x, ("slot", toJson i), ("value", ← lookup y.idx)]
  | .sset x n offset y _ _ =>
    next "SSet" [← varField x, ("words", toJson n), ("offset", toJson offset), ("value", ← lookup y.idx)]
  | .inc x n check persistent _ =>
    next "Inc" [← varField x, ("count", toJson n), ("check", check), ("persistent", persistent)]
  | .dec x n check persistent _ =>
    unless n == 1 do throw s!"it releases {n} references at once, which Bridge IR cannot express"
    next "Dec" [← varField x, ("check", check), ("persistent", persistent)]
  | .del x _ => next "Del" [← varField x]
  | .case _ x _ alts => if alts.isEmpty then return finish "Unreachable" else finish <$> caseJson x alts
  | .ret x => return finish (variant "Ret" (← arg x))
  | .jmp j ys => return finish (record "Jmp" [("target", ← lookup j.idx), ← argsField ys])
  | .unreachable => return finish "Unreachable"

/-- `lungo_ir::code::Body`, given the position of each callee. -/
def bodyJson (id : Name → Nat) (params : Array IR.Param) (body : FnBody) : Except String Json :=
  let flatten : FlatM Json := do
    for param in params do discard <| bindVar param.x param.ty
    let mut blocks : Array Json := #[]
    while let some next := (← get).blocks[blocks.size]? do
      blocks := blocks.push (← block next)
    return .mkObj [("vars", .arr (← get).vars), ("blocks", .arr blocks)]
  match flatten id { blocks := #[body] } with
  | .ok json _ => .ok json
  | .error reason _ => .error reason

/-- `lungo_ir::code::Decl`, given its `def`. -/
def declJson (decl : Decl) (module : Name) (definition : Json) : Except String Json := do
  let params ← decl.params.mapM fun p =>
    return Json.mkObj [("ty", ← typeJson p.ty), ("borrowed", p.borrow)]
  return .mkObj [("name", toString decl.name), ("module", toString module), ("params", .arr params),
    ("result", ← typeJson decl.resultType), ("def", definition)]

end LungoWorker
