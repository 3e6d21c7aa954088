module

/-! All that the editions describe differently. The rest of the worker asks for a feature, never for a number. -/

public section
namespace LungoWorker.Interface

structure Edition where
  /-- `BitVec` and `Fin` of a literal are types of the runtime. -/
  leaves : Bool
  /-- Instances are bounds, an extern may be generic, and a parameter that Rust has no form for gets its usual value. -/
  instances : Bool
  /-- A handle holds its indices. -/
  indices : Bool
  /-- Types get traits and methods from Lean's instances, and abbreviations are exported. -/
  traits : Bool
  /-- Any type of one constructor is a struct. -/
  structs : Bool

def Edition.first : Edition := ⟨false, false, false, false, false⟩

def Edition.second : Edition := ⟨true, true, true, true, true⟩

end LungoWorker.Interface
