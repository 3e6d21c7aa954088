-- tags: 4.33
import Sweep.Basic

/-! The fused multiply-add of releases after 4.33, against C's own. Valgrind gives a zero from it the wrong sign. -/

open Sweep

@[extern "fma"] opaque fma (x y z : Float) : Float
@[extern "fmaf"] opaque fma32 (x y z : Float32) : Float32

def main : IO Unit := do
  let some : List Float := (0 / 0) :: [0, 1, 0.1, 1e-39, 1e300, 1 / 0].flatMap fun x => [x, -x]
  let narrow := some.map (·.toFloat32)
  -- Without the fusing, the last of each would be zero.
  binary "fma" some some fun x y => [fma x y 1, fma x y (-0), fma x y (-(x * y))].map (·.toBits)
  binary "narrow fma" narrow narrow fun x y => [fma32 x y 1, fma32 x y (-0), fma32 x y (-(x * y))].map (·.toBits)
