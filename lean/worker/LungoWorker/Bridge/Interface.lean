module
public import LungoWorker.Bridge.Code

/-! The types of `lungo_ir::interface`, which documents them. -/

public section
namespace LungoWorker.Bridge
open Lean (ToJson)

variable [Numbering]

abbrev TyId := Nat
abbrev DefId := Nat
abbrev ClassId := Nat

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

structure Bound where
  «class» : ClassId
  args : Array TyId
  deriving BEq, Hashable, Inhabited, ToJson

structure MapOperations where
  (empty insert erase get size entries : DeclRef)
  deriving Inhabited, ToJson

structure KeyedOperations where
  key : TyId
  operations : MapOperations
  deriving ToJson

inductive Kind where
  | Ordinary | Opaque | Collection
  | BitVec : Nat → Kind
  | Fin : Nat → Kind
  | Map (generic : Option MapOperations) (keyed : Array KeyedOperations)
  deriving Inhabited, ToJson

structure TypeDef where
  name : Name := default
  identity : String
  fingerprint : Nat := 0
  layout : Nat := 0
  portable : Bool := false
  own_instances : Option Nat := none
  «module» : Option Lean.Name := none
  declared : Bool := false
  kind : Kind := .Ordinary
  handle : Option String := none
  params : Nat
  bounds : Array Bound := #[]
  indices : Nat := 0
  «structure» : Bool := false
  ctors : Array Constructor := #[]
  deriving Inhabited, ToJson

structure Precondition where
  proposition : String
  check : Option DeclRef
  deriving Inhabited, ToJson

structure Param where
  name : Option String
  place : Nat
  ty : Option TyId
  «instance» : Option Bound := none
  precondition : Option Precondition := none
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

inductive Role where
  | Export
  | Constructor : Nat → Role
  | Field : Nat → Nat → Role
  | Index : Nat → Role
  | New | Widen | Narrow | Repr | ToString | Equal | Hash | Compare | Items | Next | Empty | Insert | Contains | Coerce
  deriving Inhabited, ToJson

structure Function where
  name : Name
  role : Role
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

structure Class where
  name : Name
  identity : String
  fingerprint : Nat := 0
  layout : Nat := 0
  «module» : Option Lean.Name
  declared : Bool := false
  params : Nat
  takes : Array String := #[]
  deriving Inhabited, ToJson

inductive Provenance where
  | Library | BesideTypes | Elsewhere
  deriving ToJson

structure Instance where
  generics : Nat
  bound : Bound
  premises : Array Bound
  code : Option DeclRef
  item : Option Lean.Name
  fingerprint : Nat
  portable : Bool
  provenance : Provenance
  deriving ToJson

structure Alias where
  name : Name
  generics : Nat
  ty : TyId
  deriving ToJson

inductive OmittedKind where
  | Definition | «Type» | Instance
  deriving BEq, ToJson

structure Omitted where
  kind : OmittedKind := .Definition
  name : String
  reason : String
  deriving BEq, ToJson

structure Interface where
  types : Array Ty
  defs : Array TypeDef
  functions : Array Function
  classes : Array Class
  instances : Array Instance
  aliases : Array Alias
  externs : Array Extern
  omitted : Array Omitted
  deriving ToJson

end LungoWorker.Bridge
