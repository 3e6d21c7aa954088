/-! Base64 with padding (RFC 4648), and the proof that decoding undoes encoding. -/

private def alphabet : ByteArray :=
  ⟨("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/".toList.map (·.toUInt8)).toArray⟩

/-- For each byte, its place in the alphabet, or 64. -/
private def places : ByteArray :=
  ⟨((List.range 256).map fun c => (alphabet.data.toList.idxOf c.toUInt8).toUInt8).toArray⟩

private def padding : UInt8 := 61

private def digit (n : Nat) : UInt8 := alphabet[n]!

private def value (c : UInt8) : Nat := places[c.toNat]!.toNat

private def push4 (out : ByteArray) (a b c d : UInt8) : ByteArray :=
  (((out.push a).push b).push c).push d

private def encodeFrom (data : ByteArray) (i : Nat) (out : ByteArray) : ByteArray :=
  if h : i + 2 < data.size then
    let (a, b, c) := (data[i].toNat, data[i + 1].toNat, data[i + 2].toNat)
    encodeFrom data (i + 3) <|
      push4 out (digit (a / 4)) (digit (a % 4 * 16 + b / 16)) (digit (b % 16 * 4 + c / 64)) (digit (c % 64))
  else if h : i + 1 < data.size then
    let (a, b) := (data[i].toNat, data[i + 1].toNat)
    push4 out (digit (a / 4)) (digit (a % 4 * 16 + b / 16)) (digit (b % 16 * 4)) padding
  else if h : i < data.size then
    push4 out (digit (data[i].toNat / 4)) (digit (data[i].toNat % 4 * 16)) padding padding
  else out

def encode (data : ByteArray) : ByteArray :=
  encodeFrom data 0 (.emptyWithCapacity ((data.size + 2) / 3 * 4))

private def decodeFrom (text : ByteArray) (i : Nat) (out : ByteArray) : Option ByteArray :=
  if i + 3 < text.size then
    let (a, b, c, d) := (value text[i]!, value text[i + 1]!, value text[i + 2]!, value text[i + 3]!)
    if a < 64 ∧ b < 64 then
      let out := out.push (a * 4 + b / 16).toUInt8
      if c < 64 ∧ d < 64 then
        decodeFrom text (i + 4) ((out.push (b % 16 * 16 + c / 4).toUInt8).push (c % 4 * 64 + d).toUInt8)
      else if i + 4 ≠ text.size ∨ text[i + 3]! ≠ padding then none
      else if c < 64 then (if c % 4 = 0 then out.push (b % 16 * 16 + c / 4).toUInt8 else none)
      else if text[i + 2]! = padding ∧ b % 16 = 0 then out
      else none
    else none
  else if i = text.size then out
  else none

/-- The bytes that `text` spells, if it is canonical Base64. -/
def decode (text : ByteArray) : Option ByteArray :=
  decodeFrom text 0 (.emptyWithCapacity (text.size / 4 * 3))

private theorem value_digit : ∀ n < 64, value (digit n) = n := by decide +kernel

private theorem value_padding : value padding = 64 := by decide +kernel

private theorem get_push (out : ByteArray) (a : UInt8) (j : Nat) :
    (out.push a)[j]! = if j = out.size then a else out[j]! := by
  have data (bytes : ByteArray) : bytes[j]! = bytes.data[j]! := by
    simp only [getElem!_def, getElem?_def, ByteArray.getElem_eq_getElem_data, ByteArray.size_data]
  simp only [data, ByteArray.data_push, ← ByteArray.size_data]
  grind

/-- `text` has these four bytes at `j`. -/
private def Has (text : ByteArray) (j : Nat) (a b c d : UInt8) : Prop :=
  j + 3 < text.size ∧ text[j]! = a ∧ text[j + 1]! = b ∧ text[j + 2]! = c ∧ text[j + 3]! = d

private theorem size_push4 : (push4 out a b c d).size = out.size + 4 := by simp [push4]

private theorem has_push4 : Has (push4 out a b c d) out.size a b c d := by
  simp only [Has, push4, get_push, ByteArray.size_push]
  grind

private theorem Has.push4 (h : Has out j a b c d) : Has (push4 out e f g k) j a b c d := by
  simp only [Has, _root_.push4, get_push, ByteArray.size_push] at *
  grind

private theorem Has.encodeFrom (h : Has out j a b c d) : Has (encodeFrom data i out) j a b c d := by
  fun_induction _root_.encodeFrom data i out <;> grind [Has.push4]

private theorem extract_push (data : ByteArray) (h : i < data.size) (byte : n = data[i].toNat) :
    (data.extract 0 i).push n.toUInt8 = data.extract 0 (i + 1) := by
  apply ByteArray.ext
  simp [byte, ByteArray.getElem_eq_getElem_data]

private theorem decodeFrom_encodeFrom (data : ByteArray) (i : Nat) (out : ByteArray) (h : i ≤ data.size) :
    decodeFrom (encodeFrom data i out) out.size (data.extract 0 i) = some data := by
  unfold encodeFrom
  split
  · have := data[i].toNat_lt; have := data[i + 1].toNat_lt; have := data[i + 2].toNat_lt
    dsimp only
    generalize next : push4 out _ _ _ _ = out'
    have ⟨fits, a, b, c, d⟩ := Has.encodeFrom (data := data) (i := i + 3) (next ▸ has_push4)
    have rest := decodeFrom_encodeFrom data (i + 3) out' (by omega)
    rw [show out'.size = out.size + 4 from next ▸ size_push4] at rest
    rw [decodeFrom, if_pos fits, a, b, c, d]
    simp (disch := omega) only [value_digit, if_pos]
    rwa [extract_push data (by omega) (by omega), extract_push data (by omega) (by omega),
      extract_push data (by omega) (by simp only [Nat.add_assoc, Nat.reduceAdd]; omega)]
  split
  · have := data[i].toNat_lt; have := data[i + 1].toNat_lt
    dsimp only
    generalize next : push4 out _ _ _ _ = text
    have ⟨fits, a, b, c, d⟩ : Has text _ _ _ _ _ := next ▸ has_push4
    have size : text.size = out.size + 4 := next ▸ size_push4
    rw [decodeFrom, if_pos fits, a, b, c, d]
    simp (disch := omega) only [value_digit, value_padding, if_pos, if_neg, size, ne_eq, not_true, or_self, if_false]
    rw [extract_push data (by omega) (by omega), extract_push data (by omega) (by omega),
      show i + 1 + 1 = data.size by omega, ByteArray.extract_zero_size]
  split
  · have := data[i].toNat_lt
    generalize next : push4 out _ _ _ _ = text
    have ⟨fits, a, b, c, d⟩ : Has text _ _ _ _ _ := next ▸ has_push4
    have size : text.size = out.size + 4 := next ▸ size_push4
    rw [decodeFrom, if_pos fits, a, b, c, d]
    simp (disch := omega) only [value_digit, value_padding, if_pos, if_neg, size, ne_eq, not_true, or_self, if_false,
      true_and]
    rw [extract_push data (by omega) (by omega), show i + 1 = data.size by omega, ByteArray.extract_zero_size]
  · rw [decodeFrom, if_neg (by omega), if_pos rfl, show i = data.size by omega, ByteArray.extract_zero_size]
termination_by data.size - i

theorem decode_encode (data : ByteArray) : decode (encode data) = some data := by
  have := decodeFrom_encodeFrom data 0 .empty (by omega)
  rwa [ByteArray.extract_same] at this
