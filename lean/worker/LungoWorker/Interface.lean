import LungoWorker.Json
import LungoWorker.Reach

/-! What a module offers to Rust. -/

namespace LungoWorker.Interface
open Lean

def plan (_scope : Scope) : MetaM Plan :=
  return { roots := #[], documented := #[], json := fun _ => .mkObj [] }

end LungoWorker.Interface
