module
public import LungoWorker.Bridge.Edition2
public import LungoWorker.Bridge.Promises

/-! `lungo_ir::section::Sections`, as far as the worker fills it. -/

public section
namespace LungoWorker.Bridge
open Lean (ToJson)

variable [Numbering]

/-- One field for each section, named after its tag. -/
structure Sections where
  edition2 : Edition2
  promises : Array Promise
  deriving ToJson

end LungoWorker.Bridge
