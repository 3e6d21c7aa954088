import Sweep.Basic

/-! The primitives of `Float` and `Float32` whose results IEEE 754 or Lean fixes to the last bit. -/

open Sweep

/-- `Float` and `Float32` have the same functions under the same names, but no class in common. -/
macro "sweep " name:str values:term:max scaleB:term:max : term => `(do
  let values := $values
  let some := values.zipIdx.filterMap fun (x, i) => if i % 3 == 0 then some x else none
  unary s!"{$name} text" values toString
  unary s!"{$name} bits" values fun x => [x, -x, x.abs, x.sqrt, x.ceil, x.floor, x.round].map (·.toBits)
  unary s!"{$name} class" values fun x => [x.isNaN, x.isInf, x.isFinite]
  unary s!"{$name} frExp" values fun x => (x.frExp.1.toBits, x.frExp.2)
  unary s!"{$name} unsigned" values fun x => shown[x.toUInt8, x.toUInt16, x.toUInt32, x.toUInt64]
  unary s!"{$name} signed" values fun x => shown[x.toInt8, x.toInt16, x.toInt32, x.toInt64]
  binary s!"{$name} arithmetic" some values fun x y => [x + y, x - y, x * y, x / y].map (·.toBits)
  binary s!"{$name} order" some values fun x y => [x == y, decide (x < y), decide (x ≤ y)]
  binary s!"{$name} scaleB" some ([127, -126, -149, -150, 1023, -1074, -1075, 2098] ++ ints) fun x i =>
    ($scaleB x i).toBits)

def main : IO Unit := do
  sweep "Float" floats Float.scaleB
  sweep "Float32" (floats.map Float.toFloat32) Float32.scaleB
  unary "widen" floats (·.toFloat32.toFloat.toBits)
  let patterns := [0x7ff0000000000001, 0xfff8000000000000, 0x7f800001, 0xffffffff] ++ (List.range 200).map random
  unary "ofBits" patterns fun bits => shown[(Float.ofBits bits).toBits, (Float32.ofBits bits.toUInt32).toBits]
  unary "random text" patterns fun bits => shown[Float.ofBits bits, bits.toFloat / 1e18, Float32.ofBits bits.toUInt32]
  unary "ties" (List.range 64) fun n => n.toFloat / 128
  unary "ofInt" ints fun i => shown[(Float.ofInt i).toBits, (Float32.ofInt i).toBits]
