/-!
Loops as the author of a codec or a parser writes them: `Nat` indices, and no tuning. Each takes the
same text, and has a twin in `Loops.rs`.
-/

/-! ## Hashes -/

private def rotl (x n : UInt32) : UInt32 := (x <<< n) ||| (x >>> (32 - n))

private def wordAt (data : ByteArray) (i : Nat) : UInt32 :=
  data[i]!.toUInt32 ||| (data[i + 1]!.toUInt32 <<< 8) ||| (data[i + 2]!.toUInt32 <<< 16) |||
    (data[i + 3]!.toUInt32 <<< 24)

/-- The block loop of MurmurHash3. -/
def blockHash (data : ByteArray) : UInt64 := Id.run do
  let mut h : UInt32 := 0
  for block in [:data.size / 4] do
    let k := rotl (wordAt data (4 * block) * 0xcc9e2d51) 15 * 0x1b873593
    h := rotl (h ^^^ k) 13 * 5 + 0xe6546b64
  return h.toUInt64

/-- The message schedule and rounds of SHA-1, over little-endian words. -/
def rounds (data : ByteArray) : UInt64 := Id.run do
  let mut state : Array UInt32 := #[0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476, 0xC3D2E1F0]
  let mut w : Array UInt32 := .replicate 80 0
  for block in [:data.size / 64] do
    for t in [:16] do
      w := w.set! t (wordAt data (64 * block + 4 * t))
    for t in [16:80] do
      w := w.set! t (rotl (w[t - 3]! ^^^ w[t - 8]! ^^^ w[t - 14]! ^^^ w[t - 16]!) 1)
    let mut (a, b, c, d, e) := (state[0]!, state[1]!, state[2]!, state[3]!, state[4]!)
    for t in [:80] do
      let f :=
        if t < 20 then ((b &&& c) ||| (~~~b &&& d)) + 0x5A827999
        else if t < 40 then (b ^^^ c ^^^ d) + 0x6ED9EBA1
        else if t < 60 then ((b &&& c) ||| (b &&& d) ||| (c &&& d)) + 0x8F1BBCDC
        else (b ^^^ c ^^^ d) + 0xCA62C1D6
      (a, b, c, d, e) := (rotl a 5 + f + e + w[t]!, a, rotl b 30, c, d)
    state := #[state[0]! + a, state[1]! + b, state[2]! + c, state[3]! + d, state[4]! + e]
  return state.foldl (fun sum x => sum * 31 + x.toUInt64) 0

/-- Adler-32. -/
def checksum (data : ByteArray) : UInt64 :=
  let (low, high) := data.foldl (init := (1, 0)) fun (low, high) byte =>
    let low := (low + byte.toNat) % 65521
    (low, (high + low) % 65521)
  (high * 65536 + low).toUInt64

/-! ## Bits -/

private structure BitReader where
  data : ByteArray
  position : Nat := 0

private def BitReader.bit (reader : BitReader) : Nat × BitReader :=
  let byte := reader.data[reader.position / 8]!.toNat
  ((byte >>> (reader.position % 8)) % 2, { reader with position := reader.position + 1 })

private def BitReader.bits (reader : BitReader) : Nat → Nat × BitReader
  | 0 => (0, reader)
  | count + 1 =>
    let (high, reader) := reader.bits count
    let (low, reader) := reader.bit
    (2 * high + low, reader)

/-- Reads fields one bit at a time. Three bits give the width of each. -/
def bitReader (data : ByteArray) : UInt64 := Id.run do
  let mut reader : BitReader := { data }
  let mut sum := 0
  while reader.position + 16 ≤ 8 * data.size do
    let (width, rest) := reader.bits 3
    let (field, rest) := rest.bits (width + 1)
    reader := rest
    sum := sum + field
  return sum.toUInt64

/-- Decodes a prefix code by looking up ten bits at a time. An entry is a symbol and its length. -/
def huffman (data : ByteArray) : ByteArray := Id.run do
  let table : Array (UInt8 × Nat) := .ofFn (n := 1024) fun code =>
    let length := 3 + code.val % 8
    ((code.val % 2 ^ length % 251).toUInt8, length)
  let mut out := ByteArray.empty
  let mut (buffer, count, next) := ((0 : UInt64), 0, 0)
  while h : next < data.size do
    buffer := buffer ||| (data[next].toUInt64 <<< count.toUInt64)
    count := count + 8
    next := next + 1
    while count ≥ 10 do
      let (symbol, length) := table[(buffer &&& 1023).toNat]!
      out := out.push symbol
      buffer := buffer >>> length.toUInt64
      count := count - length
  return out

/-- Adds up numbers of six bits a byte, in which a set low bit means that more follows. -/
def varints (data : ByteArray) : UInt64 := go 0 0 0 0
where
  go (i shift value : Nat) (sum : UInt64) : UInt64 :=
    if h : i < data.size then
      let value := value + (data[i].toNat / 2 % 64) <<< shift
      if data[i] &&& 1 == 1 && shift < 36 then go (i + 1) (shift + 6) value sum
      else go (i + 1) 0 0 (sum + value.toUInt64)
    else sum

/-! ## Text -/

private def isLetter (byte : UInt8) : Bool := 97 ≤ byte && byte ≤ 122

private def isDigit (byte : UInt8) : Bool := 48 ≤ byte && byte ≤ 57

private def skipWord (text : ByteArray) (i : Nat) : Nat :=
  if h : i < text.size then if isLetter text[i] then skipWord text (i + 1) else i else i

private def readNumber (text : ByteArray) (i value : Nat) : Nat × Nat :=
  if h : i < text.size then
    if isDigit text[i] then readNumber text (i + 1) (10 * value + (text[i].toNat - 48)) else (i, value)
  else (i, value)

/-- Splits the text into words, numbers and lines. -/
def scanner (text : ByteArray) : UInt64 := Id.run do
  let mut (i, longest, total, lines) := (0, 0, 0, 0)
  while i < text.size do
    let byte := text[i]!
    if isLetter byte then
      let stop := skipWord text i
      longest := max longest (stop - i)
      i := stop
    else if isDigit byte then
      let (stop, value) := readNumber text i 0
      total := total + value
      i := stop
    else
      if byte == 10 then lines := lines + 1
      i := i + 1
  return (total + 1000 * lines + longest).toUInt64

/-- For each position, the length of its match with the last place that had the same three bytes. -/
def matchFinder (data : ByteArray) : UInt64 := Id.run do
  let mut last : Array Nat := .replicate 4096 0
  let mut total := 0
  for i in [1:data.size - 2] do
    let key := (data[i]!.toNat * 961 + data[i + 1]!.toNat * 31 + data[i + 2]!.toNat) % 4096
    let earlier := last[key]!
    last := last.set! key i
    let mut length := 0
    while length < 32 && i + length < data.size && data[earlier + length]! == data[i + length]! do
      length := length + 1
    total := total + length
  return total.toUInt64

/-! ## Tables -/

/-- The product of two square matrices that are filled from the text. -/
def matrixProduct (data : ByteArray) : UInt64 := Id.run do
  let n := data.size.log2 * 10
  let a : Array UInt32 := .ofFn (n := n * n) fun i => wordAt data i
  let b : Array UInt32 := .ofFn (n := n * n) fun i => wordAt data (n * n + i)
  let mut c : Array UInt32 := .replicate (n * n) 0
  for i in [:n] do
    for j in [:n] do
      let mut sum : UInt32 := 0
      for k in [:n] do
        sum := sum + a[i * n + k]! * b[k * n + j]!
      c := c.set! (i * n + j) sum
  return c.foldl (fun sum x => sum * 31 + x.toUInt64) 0

/-- Breadth-first search of a grid whose walls are the text's spaces. Adds up the distances. -/
def graphSearch (data : ByteArray) : UInt64 := Id.run do
  let width := 1024
  let mut distance : Array Nat := (Array.replicate data.size 0).set! 0 1
  let mut queue := #[0]
  let mut head := 0
  while h : head < queue.size do
    let cell := queue[head]
    head := head + 1
    for next in [cell + 1, cell - 1, cell + width, cell - width] do
      if next < data.size && data[next]! != 32 && distance[next]! == 0 then
        distance := distance.set! next (distance[cell]! + 1)
        queue := queue.push next
  return (distance.foldl (· + ·) 0).toUInt64

/-- The edit distance between two stretches of the text, one row at a time. -/
def editDistance (data : ByteArray) : UInt64 := Id.run do
  let n := data.size / 512
  let mut row := Array.range (n + 1)
  for i in [:n] do
    let mut diagonal := row[0]!
    row := row.set! 0 (i + 1)
    for j in [:n] do
      let above := row[j + 1]!
      let cost := if data[i]! == data[n + j]! then 0 else 1
      row := row.set! (j + 1) (min (min (above + 1) (row[j]! + 1)) (diagonal + cost))
      diagonal := above
  return row[n]!.toUInt64

/-- Sorts the bytes by counting them. -/
def countingSort (data : ByteArray) : ByteArray := Id.run do
  let mut starts : Vector Nat 256 := .replicate 256 0
  for byte in data do
    have := byte.toNat_lt
    starts := starts.set byte.toNat (starts[byte.toNat] + 1)
  let mut sum := 0
  for h : i in [:256] do
    let count := starts[i]
    starts := starts.set i sum
    sum := sum + count
  let mut out : ByteArray := ⟨.replicate data.size 0⟩
  for byte in data do
    have := byte.toNat_lt
    out := out.set! starts[byte.toNat] byte
    starts := starts.set byte.toNat (starts[byte.toNat] + 1)
  return out
