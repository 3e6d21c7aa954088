module
public import LungoWorker.Bridge.Interface

/-! The types of `lungo_ir::samples`, which documents them. -/

public section
namespace LungoWorker.Bridge.Samples
open Lean (ToJson FromJson)

abbrev ShapeId := Nat

structure Variant where
  words : Array String
  layout : Ctor
  fields : Array (ShapeId × Place)
  deriving Inhabited, ToJson

inductive Shape where
  | Hidden | Dependent
  | Builtin : Builtin → Shape
  | List : ShapeId → Shape
  | Array : ShapeId → Shape
  | Task : ShapeId → Shape
  | Thunk : ShapeId → Shape
  | Function (params : Array ShapeId) (result : ShapeId)
  | Data : Array Variant → Shape
  deriving Inhabited, ToJson

structure Value where
  text : String
  shapes : Array ShapeId
  deriving BEq, Inhabited, ToJson

structure Sample where
  word_bits : Option Nat
  values : Array Value
  deriving ToJson

inductive TypeArgument where
  | Builtin : Builtin → TypeArgument
  | Named : String → TypeArgument
  deriving BEq, Inhabited, ToJson

structure Call where
  generics : Array TypeArgument
  args : Array Nat
  result : Nat
  deriving Inhabited, ToJson

structure Coverage where
  definition : String
  branches : Nat
  missed : Array String
  deriving ToJson

structure Function where
  name : Lean.Name
  words : Array String
  call : Call
  replaced : Array Lean.Name
  samples : Array Sample
  unanswered : Array (Nat × String)
  coverage : Array Coverage
  deriving ToJson

structure Found where
  shapes : Array Shape
  functions : Array Function
  skipped : Array Omitted
  deriving ToJson

/-- `lungo_dump::samples::Request`. -/
structure Request where
  seed : Nat
  count : Nat
  /-- The user's own calls, each with the place where it is written. -/
  calls : Array (String × String)
  deriving FromJson

end LungoWorker.Bridge.Samples
