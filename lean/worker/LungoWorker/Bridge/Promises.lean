module
public import Lean.Data.Json

/-! The types of `lungo_ir::section::promises`, which documents them. -/

public section
namespace LungoWorker.Bridge
open Lean (ToJson)

structure Promise where
  (external witness : Lean.Name)
  items : Array Lean.Name
  deriving ToJson

end LungoWorker.Bridge
