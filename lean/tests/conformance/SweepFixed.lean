import Sweep.Basic

/-! Every primitive of the integer types whose width is the same on all targets. -/

open Sweep

def main : IO Unit := do
  integer "UInt8" 8 UInt8.ofNat Bool.toUInt8 fun a =>
    shown[a.toNat, a.log2, a.toUInt16, a.toUInt32, a.toUInt64, a.toFloat, a.toFloat32]
  integer "UInt16" 16 UInt16.ofNat Bool.toUInt16 fun a =>
    shown[a.toNat, a.log2, a.toUInt8, a.toUInt32, a.toUInt64, a.toFloat, a.toFloat32]
  integer "UInt32" 32 UInt32.ofNat Bool.toUInt32 fun a =>
    shown[a.toNat, a.log2, a.toUInt8, a.toUInt16, a.toUInt64, a.toFloat, a.toFloat32]
  integer "UInt64" 64 UInt64.ofNat Bool.toUInt64 fun a =>
    shown[a.toNat, a.log2, a.toUInt8, a.toUInt16, a.toUInt32, a.toFloat, a.toFloat32]
  integer "Int8" 8 Int8.ofNat Bool.toInt8 fun a =>
    shown[a.toInt, a.abs, a.toInt16, a.toInt32, a.toInt64, a.toFloat, a.toFloat32]
  integer "Int16" 16 Int16.ofNat Bool.toInt16 fun a =>
    shown[a.toInt, a.abs, a.toInt8, a.toInt32, a.toInt64, a.toFloat, a.toFloat32]
  integer "Int32" 32 Int32.ofNat Bool.toInt32 fun a =>
    shown[a.toInt, a.abs, a.toInt8, a.toInt16, a.toInt64, a.toFloat, a.toFloat32]
  integer "Int64" 64 Int64.ofNat Bool.toInt64 fun a =>
    shown[a.toInt, a.abs, a.toInt8, a.toInt16, a.toInt32, a.toFloat, a.toFloat32]
  unary "ofInt" ints fun i => shown[Int8.ofInt i, Int16.ofInt i, Int32.ofInt i, Int64.ofInt i]
  unary "ofBitVec" nats fun n => shown[UInt8.ofBitVec (.ofNat _ n), UInt16.ofBitVec (.ofNat _ n),
    UInt32.ofBitVec (.ofNat _ n), UInt64.ofBitVec (.ofNat _ n)]
  unary "Char.ofNat" (nats ++ [0xd7ff, 0xd800, 0xdfff, 0xe000, 0x10ffff, 0x110000]) (Char.ofNat · |>.toNat)
  binary "mixHash" (nats.map Nat.toUInt64) (nats.map Nat.toUInt64) mixHash
  binary "strict" [false, true] [false, true] fun a b => [strictAnd a b, strictOr a b]
