module
import Crc

/-! Frames on a serial line: a length, so many bytes, and a checksum of both. -/

public section
namespace Frame

/-- Why bytes are not a frame. -/
inductive Fault where
  /-- There are more or fewer of them than the first one says. -/
  | length
  /-- The checksum is wrong. -/
  | checksum

/-- The frame that carries `payload`. -/
def encode (payload : ByteArray) (_ : payload.size < 256) : ByteArray :=
  let body := ByteArray.empty.push (.ofNat payload.size) ++ payload
  body.push (Crc.of body)

/-- The payload of a frame. -/
def decode (frame : ByteArray) : Except Fault ByteArray :=
  if frame[0]?.map (·.toNat + 2) != some frame.size then .error .length
  else if Crc.of frame != 0 then .error .checksum
  else .ok (frame.extract 1 (frame.size - 1))

/-- Every payload survives the trip. -/
theorem decode_encode (payload : ByteArray) (fits : payload.size < 256) :
    decode (encode payload fits) = .ok payload := by
  have data : (encode payload fits).data =
      (#[UInt8.ofNat payload.size] ++ payload.data).push (Crc.of (ByteArray.empty.push (.ofNat payload.size) ++ payload)) := by
    simp [encode]
  have size : (encode payload fits).size = payload.size + 2 := by simp [encode]; omega
  have first : (encode payload fits)[0]? = some (.ofNat payload.size) := by
    rw [getElem?_pos _ _ (by omega), ByteArray.getElem_eq_getElem_data]
    simp only [data]
    grind
  have sealed : Crc.of (encode payload fits) = 0 := Crc.of_sealed _
  have rest : (encode payload fits).extract 1 (payload.size + 1) = payload := by
    ext1
    rw [ByteArray.data_extract, data, ← ByteArray.size_data]
    grind
  simp only [decode, size, first, sealed]
  simp [rest, Nat.mod_eq_of_lt fits]

/-- A frame in which one byte was damaged is refused, wherever that byte is. -/
theorem decode_damaged (frame : ByteArray) (i : Nat) (inside : i < frame.size) (byte : UInt8)
    (good : (decode frame).isOk) (damaged : byte ≠ frame[i]) : ¬(decode (frame.set i byte)).isOk := by
  have := Crc.of_set frame i inside byte
  grind [decode, Except.toBool]

end Frame
