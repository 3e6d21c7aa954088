module
public import LungoWorker.Releases.Imports
public import LungoWorker.Bridge.Code

/-! `Lean.IR` as Bridge IR. This is the file that changes when Lean's IR does. -/

public section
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

private def valueType : IRType → Except String Bridge.ValueType
  | .float => pure .F64
  | .float32 => pure .F32
  | .uint8 => pure .U8
  | .uint16 => pure .U16
  | .uint32 => pure .U32
  | .uint64 => pure .U64
  | .usize => pure .USize
  | .object => pure .Object
  | .tobject => pure .TObject
  | .tagged => pure .Tagged
  | .erased => pure .Erased
  | .void => pure .Void
  | .struct .. | .union .. => throw "it uses an unboxed structure, which Bridge IR cannot express"

private def ctorOf (info : CtorInfo) : Bridge.Ctor :=
  { tag := info.cidx, objects := info.size, usizes := info.usize, scalar_bytes := info.ssize }

private structure Flat where
  vars : Array Bridge.ValueType := #[]
  /-- Every block met so far, by `BlockId`. -/
  blocks : Array FnBody
  /-- For each of Lean's indices, our `VarId`, or for a join point its `BlockId`. -/
  ids : Std.HashMap Index Nat := {}

private abbrev FlatM := EStateM String Flat

private def assign (index : Index) (id : Nat) : FlatM Unit :=
  modify fun s => { s with ids := s.ids.insert index id }

private def lookup (index : Index) : FlatM Nat := do
  let some id := (← get).ids[index]? | throw "it uses a variable that it does not bind"
  return id

private def bindVar (x : VarId) (type : IRType) : FlatM Bridge.VarId := do
  let type ← ofExcept (valueType type)
  let id ← modifyGet fun s => (s.vars.size, { s with vars := s.vars.push type })
  assign x.idx id
  return id

private def defer (body : FnBody) : FlatM Bridge.BlockId :=
  modifyGet fun s => (s.blocks.size, { s with blocks := s.blocks.push body })

private def var (x : VarId) : FlatM Bridge.VarId := lookup x.idx

private def arg : Arg → FlatM Bridge.Arg
  | .var x => return .Var (← var x)
  | .erased => return .Erased

private def literal : LitVal → Bridge.Literal
  | .num n => if n < 2 ^ 64 then .Num n else .Big (toString n)
  | .str s => .Str s

private def expr : IR.Expr → FlatM Bridge.Expr
  | .ctor info ys => return .Ctor (ctorOf info) (← ys.mapM arg)
  | .reset n x => return .Reset n (← var x)
  | .reuse x info update ys => return .Reuse (← var x) (ctorOf info) update (← ys.mapM arg)
  | .proj i x => return .Proj i (← var x)
  | .uproj i x => return .UProj i (← var x)
  | .sproj n offset x => return .SProj n offset (← var x)
  | .fap f ys => return .Fap ⟨f⟩ (← ys.mapM arg)
  | .pap f ys => return .Pap ⟨f⟩ (← ys.mapM arg)
  | .ap x ys => return .Ap (← var x) (← ys.mapM arg)
  | .box type x => return .Box (← ofExcept (valueType type)) (← var x)
  | .unbox x => return .Unbox (← var x)
  | .lit value => return .Lit (literal value)
  | .isShared x => return .IsShared (← var x)

private def branch (x : VarId) (alts : Array Alt) : FlatM Bridge.Terminator := do
  let mut arms := #[]
  let mut default := none
  for alt in alts do
    match alt with
    | .ctor info body => arms := arms.push { ctor := ctorOf info, body := ← defer body }
    | .default body => default := some (← defer body); break
  return .Case (← var x) arms default

private partial def block (body : FnBody) (stmts : Array Bridge.Stmt := #[]) : FlatM Bridge.Block := do
  let next (stmt : Bridge.Stmt) : FlatM Bridge.Block := block body.body (stmts.push stmt)
  match body with
  | .vdecl x type e _ =>
    let value ← expr e
    next (.Let (← bindVar x type) value)
  | .jdecl j params value _ =>
    let id ← defer value
    assign j.idx id
    next (.Join (← params.mapM fun p => bindVar p.x p.ty) id)
  | .set x i y _ => next (.Set (← var x) i (← arg y))
  | .setTag x tag _ => next (.SetTag (← var x) tag)
  | .uset x i y _ => next (.USet (← var x) i (← var y))
  | .sset x n offset y _ _ => next (.SSet (← var x) n offset (← var y))
  | .inc x n check persistent _ => next (.Inc (← var x) n check persistent)
  | .dec x n check persistent _ =>
    unless n == 1 do throw s!"it releases {n} references at once, which Bridge IR cannot express"
    next (.Dec (← var x) check persistent)
  | .del x _ => next (.Del (← var x))
  | .case _ x _ alts => return ⟨stmts, ← if alts.isEmpty then pure .Unreachable else branch x alts⟩
  | .ret x => return ⟨stmts, .Ret (← arg x)⟩
  | .jmp j ys => return ⟨stmts, .Jmp (← lookup j.idx) (← ys.mapM arg)⟩
  | .unreachable => return ⟨stmts, .Unreachable⟩

/-- `body` as flat blocks, or why it cannot be written so. -/
def bodyOf (params : Array IR.Param) (body : FnBody) : Except String Bridge.Body :=
  let flatten : FlatM Bridge.Body := do
    for param in params do discard <| bindVar param.x param.ty
    let mut blocks : Array Bridge.Block := #[]
    while let some next := (← get).blocks[blocks.size]? do
      blocks := blocks.push (← block next)
    return { vars := (← get).vars, blocks }
  match flatten { blocks := #[body] } with
  | .ok flat _ => .ok flat
  | .error reason _ => .error reason

/-- `decl`, given how it is computed. -/
def declOf (decl : Decl) (module : Name) (definition : Bridge.Def) : Except String Bridge.Decl := do
  let params ← decl.params.mapM fun p => return { ty := ← valueType p.ty, borrowed := p.borrow }
  return { name := decl.name, module, params, result := ← valueType decl.resultType, «def» := definition }

end LungoWorker
