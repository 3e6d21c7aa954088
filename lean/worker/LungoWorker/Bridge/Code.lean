module
public import LungoWorker.Bridge.Facts

/-!
The types of `lungo_ir::code`, which documents them.

The types under `Bridge` keep Rust's spelling, so that serde reads what Lean's derived encoders write.
A constructor with unnamed arguments is a tuple variant, and one with named arguments a struct variant.
-/

public section
namespace LungoWorker.Bridge
open Lean (ToJson toJson)

/-- A `DeclId`. It is a name until the whole program is known. -/
structure DeclRef where
  name : Lean.Name
  deriving Inhabited

/-- The position of each declaration. An encoder that may meet a `DeclRef` is derived under one. -/
class Numbering where
  id : Lean.Name → Nat

variable [Numbering]

instance : ToJson DeclRef := ⟨fun decl => toJson (Numbering.id decl.name)⟩

abbrev VarId := Nat
abbrev BlockId := Nat

/-- `Type`, which is a keyword here. -/
inductive ValueType where
  | F64 | F32 | U8 | U16 | U32 | U64 | USize | Object | TObject | Tagged | Erased | Void
  deriving BEq, Inhabited, ToJson

inductive Arg where
  | Var : VarId → Arg
  | Erased
  deriving ToJson

structure Ctor where
  (tag objects usizes scalar_bytes : Nat)
  deriving Inhabited, ToJson

inductive Literal where
  | Num : Nat → Literal
  | Big : String → Literal
  | Str : String → Literal
  deriving ToJson

inductive Expr where
  | Ctor (ctor : Ctor) (args : Array Arg)
  | Reset (objects : Nat) (var : VarId)
  | Reuse (var : VarId) (ctor : Ctor) (update_tag : Bool) (args : Array Arg)
  | Proj (index : Nat) (var : VarId)
  | UProj (slot : Nat) (var : VarId)
  | SProj (words offset : Nat) (var : VarId)
  | Fap (decl : DeclRef) (args : Array Arg)
  | Pap (decl : DeclRef) (args : Array Arg)
  | Ap (var : VarId) (args : Array Arg)
  | Box (ty : ValueType) (var : VarId)
  | Unbox (var : VarId)
  | Lit : Literal → Expr
  | IsShared (var : VarId)
  deriving ToJson

inductive Stmt where
  | Let (var : VarId) (expr : Expr)
  | Join (params : Array VarId) (body : BlockId)
  | Set (var : VarId) (index : Nat) (value : Arg)
  | SetTag (var : VarId) (tag : Nat)
  | USet (var : VarId) (slot : Nat) (value : VarId)
  | SSet (var : VarId) (words offset : Nat) (value : VarId)
  | Inc (var : VarId) (count : Nat) (check persistent : Bool)
  | Dec (var : VarId) (check persistent : Bool)
  | Del (var : VarId)
  deriving ToJson

structure Arm where
  ctor : Ctor
  body : BlockId
  deriving ToJson

inductive Terminator where
  | Case (var : VarId) (arms : Array Arm) (default : Option BlockId)
  | Ret : Arg → Terminator
  | Jmp (target : BlockId) (args : Array Arg)
  | Unreachable
  deriving ToJson

structure Block where
  stmts : Array Stmt
  «end» : Terminator
  deriving ToJson

structure Body where
  vars : Array ValueType
  blocks : Array Block
  deriving ToJson

inductive Def where
  | Body : Body → Def
  | Extern (symbol : String) (toolchain : Bool) (fallback : Option DeclRef)
  | Initialized
  deriving ToJson

/-- `Param`. -/
structure DeclParam where
  ty : ValueType
  borrowed : Bool
  deriving ToJson

structure Decl where
  (name module : Lean.Name)
  params : Array DeclParam
  result : ValueType
  «def» : Def
  place : Option Nat := none
  deriving ToJson

structure Initializer where
  action : DeclRef
  constant : Option DeclRef
  on_demand : Bool
  deriving ToJson

structure Callback where
  symbol : String
  decl : DeclRef
  deriving ToJson

structure Main where
  decl : DeclRef
  exit_code : Bool
  deriving ToJson

structure DeclPlace where
  definition : String
  position : Position
  is_library : Bool
  deriving ToJson

structure Code where
  decls : Array Decl
  initializers : Array Initializer
  callbacks : Array Callback
  main : Option Main
  places : Array DeclPlace
  deriving ToJson

end LungoWorker.Bridge
