module
public import LungoWorker.Bridge.Code

/-! The types of `lungo_ir::interface`, which documents them. -/

public section
namespace LungoWorker.Bridge
open Lean (ToJson)

variable [Numbering]

abbrev TyId := Nat
abbrev DefId := Nat
abbrev MapId := Nat

structure Name where
  text : String
  constant : Lean.Name
  «namespace» : List String
  stem : String
  deriving Inhabited, ToJson

inductive Builtin where
  | Unit | Bool | Char | UInt8 | UInt16 | UInt32 | UInt64 | USize | Int8 | Int16 | Int32 | Int64 | ISize
  | Float32 | Float | Nat | Int | String | ByteArray | FloatArray
  deriving BEq, Hashable, Inhabited, ToJson

inductive Effect where
  | Pure | BaseIo | Io
  | Eio : TyId → Effect
  deriving BEq, Hashable, Inhabited, ToJson

inductive Ty where
  | Builtin : Builtin → Ty
  | Param : Nat → Ty
  | Array : TyId → Ty
  | List : TyId → Ty
  | Option : TyId → Ty
  | Prod : TyId → TyId → Ty
  | Except (error ok : TyId)
  | Task : TyId → Ty
  | Map (map : MapId) (value : TyId)
  | Fn (params : Array TyId) (effect : Effect) (result : TyId)
  | Named («def» : DefId) (args : Array TyId)
  deriving BEq, Hashable, Inhabited, ToJson

inductive Place where
  | Erased | Whole
  | Object : Nat → Place
  | USize : Nat → Place
  | Scalar (ty : ValueType) (offset : Nat)
  deriving BEq, Inhabited, ToJson

structure Field where
  name : Option String
  projection : Option Lean.Name
  ty : Option TyId
  place : Place
  deriving Inhabited, ToJson

structure Constructor where
  name : Name
  layout : Ctor
  fields : Array Field
  make : Option DeclRef
  deriving Inhabited, ToJson

structure TypeDef where
  name : Name
  identity : String
  params : Nat
  (declared plain «structure» : Bool)
  ctors : Array Constructor
  display : Option DeclRef
  deriving Inhabited, ToJson

structure Map where
  name : Name
  identity : String
  key : TyId
  (empty insert erase get size entries : DeclRef)
  deriving Inhabited, ToJson

structure Guard where
  proposition : String
  check : Option DeclRef
  deriving Inhabited, ToJson

structure Param where
  name : Option String
  ty : Option TyId
  guard : Option Guard
  deriving Inhabited, ToJson

structure Signature where
  generics : Nat
  params : Array Param
  effect : Effect
  result : TyId
  deriving Inhabited, ToJson

inductive Target where
  | Call : DeclRef → Target
  | Construct : Nat → Target
  deriving Inhabited, ToJson

structure Function where
  name : Name
  owner : Option TyId
  receiver : Option Nat
  is_unsafe : Bool
  signature : Signature
  target : Target
  deriving Inhabited, ToJson

/-- Rust's `Result<α, String>`. -/
inductive Result (α : Type) where
  | Ok : α → Result α
  | Err : String → Result α
  deriving ToJson

def Result.ofExcept {α : Type} : Except String α → Result α
  | .ok value => .Ok value
  | .error reason => .Err reason

structure Extern where
  decl : Lean.Name
  signature : Result Signature
  deriving ToJson

structure Omitted where
  name : Lean.Name
  reason : String
  deriving ToJson

structure Interface where
  types : Array Ty
  defs : Array TypeDef
  maps : Array Map
  functions : Array Function
  externs : Array Extern
  omitted : Array Omitted
  deriving ToJson

end LungoWorker.Bridge
