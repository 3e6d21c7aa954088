import LungoWorker.Json
import LungoWorker.Reach

/-! What a module offers to Rust. -/

namespace LungoWorker.Interface
open Lean

def plan (_scope : Scope) : MetaM Plan :=
  let parts := ["types", "defs", "maps", "functions", "externs", "omitted"]
  return { roots := #[], documented := #[], json := fun _ => .mkObj (parts.map (·, .arr #[])) }

end LungoWorker.Interface
