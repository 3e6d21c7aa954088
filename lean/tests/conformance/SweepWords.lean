-- tags: 64-bit
import Sweep.Basic

/-! Every primitive of `USize` and `ISize`, and what a program can ask about the platform. -/

open Sweep

def main : IO Unit := do
  integer "USize" System.Platform.numBits USize.ofNat Bool.toUSize fun a =>
    shown[a.toNat, a.log2, a.toUInt8, a.toUInt16, a.toUInt32, a.toUInt64, a.toFloat, a.toFloat32, a.repr]
  integer "ISize" System.Platform.numBits ISize.ofNat Bool.toISize fun a =>
    shown[a.toInt, a.abs, a.toInt8, a.toInt16, a.toInt32, a.toInt64, a.toFloat, a.toFloat32]
  unary "from unsigned" nats fun n =>
    [n.toUInt8.toUSize, n.toUInt16.toUSize, n.toUInt32.toUSize, n.toUInt64.toUSize, .ofBitVec (.ofNat _ n)]
  unary "from signed" ints fun i =>
    [i.toInt8.toISize, i.toInt16.toISize, i.toInt32.toISize, i.toInt64.toISize, .ofInt i]
  unary "from floats" floats fun x => shown[x.toUSize, x.toISize, x.toFloat32.toUSize, x.toFloat32.toISize]
  unary "digits" (List.range 20) fun n => [(10 ^ n - 1).toUSize.repr, (10 ^ n).toUSize.repr]
  IO.println shown[Lean.version.major, Lean.version.minor, Lean.version.patch, Lean.version.isRelease,
    Lean.version.specialDesc, Lean.versionString, Lean.githash, Lean.Internal.isStage0 (),
    Lean.Internal.hasLLVMBackend ()]
  IO.println (System.Platform.Internal.getHardwareConcurrency () != 0)
