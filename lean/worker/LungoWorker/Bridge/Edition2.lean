module
public import LungoWorker.Bridge.Interface

/-! The types of `lungo_ir::section::edition2`, which documents them. -/

public section
namespace LungoWorker.Bridge
open Lean (ToJson)

variable [Numbering]

abbrev ClassId := Nat

structure Bound where
  «class» : ClassId
  args : Array TyId
  deriving BEq, Hashable, Inhabited, ToJson

inductive Kind where
  | Ordinary | Opaque | Collection
  | BitVec : Nat → Kind
  | Fin : Nat → Kind
  | Map (operations : Array DeclRef) (specialised : Array MapId)
  deriving Inhabited, ToJson

structure DefNote where
  kind : Kind := .Ordinary
  «module» : Option Lean.Name := none
  bounds : Array Bound := #[]
  indices : Nat := 0
  handle : Option String := none
  print : Option Nat := none
  deriving Inhabited, ToJson

inductive Role where
  | Export
  | Constructor : Nat → Role
  | Field : Nat → Nat → Role
  | Index : Nat → Role
  | New | Widen | Narrow | Repr | ToString | Equal | Hash | Compare | Items | Next | Empty | Insert | Contains | Coerce
  deriving Inhabited, ToJson

structure FunctionNote where
  role : Role
  instances : Array (Nat × Bound)
  order : Array Nat
  deriving Inhabited, ToJson

structure Class where
  name : Name
  identity : String
  params : Nat
  deriving Inhabited, ToJson

structure Instance where
  generics : Nat
  bound : Bound
  premises : Array Bound
  code : Option DeclRef
  item : Option Lean.Name
  print : Option Nat
  deriving ToJson

structure Alias where
  name : Name
  generics : Nat
  ty : TyId
  deriving ToJson

structure Notes where
  defs : Array DefNote
  functions : Array FunctionNote
  classes : Array Class
  instances : Array Instance
  aliases : Array Alias
  omitted_types : Array Omitted
  deriving ToJson

structure Edition2 where
  interface : Interface
  notes : Notes
  deriving ToJson

end LungoWorker.Bridge
