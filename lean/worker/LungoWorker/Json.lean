import Lean.Data.Json

/-! JSON as serde reads it. -/

namespace LungoWorker
open Lean

/-- A variant of a Rust enum that has a payload. One without is its name, as a string. -/
def variant (tag : String) (payload : Json) : Json := .mkObj [(tag, payload)]

/-- A variant of a Rust enum that has named fields. -/
def record (tag : String) (fields : List (String × Json)) : Json := variant tag (.mkObj fields)

end LungoWorker
