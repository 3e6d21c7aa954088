-- run: 20000000
import Common.Basic

/-! Byte loops: run-length coding there and back, CRC-32 and a histogram. -/

def makeInput (size : Nat) : ByteArray := Id.run do
  let mut rng : Rng := {}
  let mut bytes := ByteArray.emptyWithCapacity size
  while bytes.size < size do
    rng := rng.next
    for _ in [:1 + rng.below 6] do
      bytes := bytes.push rng.state.toUInt8
  return bytes

def encode (input : ByteArray) : ByteArray := Id.run do
  let mut output := ByteArray.empty
  let mut current : UInt8 := 0
  let mut run : UInt8 := 0
  for byte in input do
    if byte == current && run < 255 then
      run := run + 1
    else
      output := (output.push run).push current
      current := byte
      run := 1
  return (output.push run).push current

def decode (input : ByteArray) : ByteArray := Id.run do
  let mut output := ByteArray.empty
  for i in [:input.size / 2] do
    for _ in [:input[2 * i]!.toNat] do
      output := output.push input[2 * i + 1]!
  return output

def crcTable : Array UInt32 :=
  Array.ofFn (n := 256) fun i =>
    let step (c : UInt32) : UInt32 := if c &&& 1 == 1 then (c >>> 1) ^^^ 0xEDB88320 else c >>> 1
    Nat.repeat step 8 i.val.toUInt32

def crc32 (bytes : ByteArray) : UInt32 :=
  ~~~bytes.foldl (init := 0xFFFFFFFF) fun crc byte =>
    crcTable[(crc.toUInt8 ^^^ byte).toNat]! ^^^ (crc >>> 8)

def histogram (bytes : ByteArray) : Array Nat :=
  bytes.foldl (fun counts byte => counts.modify byte.toNat (· + 1)) (.replicate 256 0)

def main (args : List String) : IO Unit := do
  let input := makeInput (← sizeFrom args)
  let packed := encode input
  let unpacked := decode packed
  IO.println s!"{crc32 input} {crc32 packed} {crc32 unpacked} {(histogram unpacked).foldl mix 0}"
