import Std.Net

/-! Parsing and printing IP addresses, which needs no feature. -/

open Std.Net

def texts : List String := [
  "", "0.0.0.0", "127.0.0.1", "255.255.255.255", "256.0.0.1", "1.2.3", "1.2.3.4.5", "1.2.3.", ".1.2.3",
  "01.2.3.4", "1.2.3.00", "0x1.2.3.4", " 1.2.3.4", "1.2.3.4 ", "1.2.3.4\x00", "+1.2.3.4", "1.2.3.4%lo",
  "١.2.3.4", "::", ":", ":::", "::1", "1::", ":1", "1:", "1::2::3", "::1\x00", "[::1]", "::g", "::ABCD:ef",
  "::00001", "::0001", "1:2:3:4:5:6:7:8", "1:2:3:4:5:6:7", "1:2:3:4:5:6:7:8:9", "1:2:3:4:5:6:7::",
  "::2:3:4:5:6:7:8", "1:2:3:4::5:6:7:8", "1:2:3:4:5:6:7:8:", "1:2:3:4:5:6:7:8::", "::1:", "::1.2.3.4",
  "::ffff:1.2.3.4", "::ffff:1.2.3", "::ffff:01.2.3.4", "1:2:3:4:5:6:1.2.3.4", "1:2:3:4:5:6:7:1.2.3.4",
  "1:2:3:4:5::1.2.3.4", "1:2:3:4:5:6::1.2.3.4", "1.2.3.4::", "::1.2.3.4:5", "fe80::1%lo", "::1%", "%lo",
  "::1%a%b", "::1%\x00", "0000:0000:0000:0000:0000:ffff:255.255.255.255%zone"]

/-- Every text of `length` pieces. -/
def words (pieces : List String) : (length : Nat) → List String
  | 0 => [""]
  | length + 1 => (words pieces length).flatMap fun word => pieces.map (word ++ ·)

def main : IO Unit := do
  for text in texts do
    IO.println s!"{repr text}: {IPv4Addr.ofString text} {IPv6Addr.ofString text}"
  for length in [1:7] do
    for text in words [":", "0", "1f:", "9.8.", "7"] length do
      if let some address := IPv4Addr.ofString text then IO.println s!"{text} is {address}"
      if let some address := IPv6Addr.ofString text then IO.println s!"{text} is {address}"
  -- Each pattern of zero segments, since the longest run of them is left out.
  for filler in [1, 0xffff, 0x1a0] do
    for pattern in [0:256] do
      let address : IPv6Addr := ⟨.ofFn fun index => if pattern.testBit index then filler else 0⟩
      IO.println s!"{address} {IPv6Addr.ofString address.toString == some address}"
