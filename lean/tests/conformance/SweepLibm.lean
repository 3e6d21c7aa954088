-- tags: libm
import Sweep.Basic

/-! The functions of `Float` and `Float32` whose last bit is up to the platform's C library. -/

open Sweep

macro "sweep " name:str values:term:max : term => `(do
  let values := $values
  let bits := fun results : List _ => (results ++ values.take 0).map (·.toBits)
  unary s!"{$name} circular" values fun x => bits [x.sin, x.cos, x.tan, x.asin, x.acos, x.atan]
  unary s!"{$name} hyperbolic" values fun x => bits [x.sinh, x.cosh, x.tanh, x.asinh, x.acosh, x.atanh]
  unary s!"{$name} exponential" values fun x => bits [x.exp, x.exp2, x.log, x.log2, x.log10]
  unary s!"{$name} cbrt" values (·.cbrt.toBits)
  binary s!"{$name} binary" (values.take 80) (values.take 80) fun x y => bits [x.pow y, x.atan2 y])

def main : IO Unit := do
  let values := floats ++ (List.range 300).map fun i => (random i).toInt64.toFloat.scaleB (-58 - i % 8)
  sweep "Float" values
  sweep "Float32" (values.map Float.toFloat32)
