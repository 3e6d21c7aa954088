/-!
Arrays of machine numbers that Rust passes and gets unboxed, and those that must be boxed on the way after all.
`Slices.rs` makes the calls that `main` makes here, each with slices and with `Kept` values.
-/

def say (line : String) : IO Unit := IO.println line

def total (words : @& Array UInt64) : UInt64 := words.foldl (· * 3 + ·) 7
def stirred (words : Array UInt64) (by_ : UInt64) : Array UInt64 := (words.map (· * 8 + by_)).push (total words)
def same (halves : Array UInt16) : Array UInt16 := halves
def negated (bytes : Array Int8) : Array Int8 := bytes.reverse.map (-·)
def spread (wide : Array Int64) (narrow : Array Int32) : Array Int64 := wide.zipWith (· - ·.toInt64) narrow
def flipped (flags : Array Bool) (index : Nat) : Array Bool := flags.modify index not
def shouted (letters : Array Char) : Array Char := letters.map fun c => .ofNat (c.toNat + 1)
def halved (floats : Array Float) : Array Float := floats.map (· / 2)
def bits (floats : Array Float32) : Array UInt32 := floats.map (·.toBits)

/-- The argument is read after its update, which must therefore be a copy. -/
def both (cells : Array UInt32) : Array UInt32 := (cells.setIfInBounds 0 9).push (cells.getD 0 5)

/-- One array ends in a structure, and the other is only read. -/
def paired (first second : Array UInt32) : Array UInt32 × Nat := (first.push 1, second.foldl (· + ·.toNat) 0)

/-- The second array is only borrowed, and ends in a list. -/
def listed (bytes : Array UInt8) (words : @& Array UInt64) : List (Array UInt64) := if bytes.size < 2 then [] else [words]

/-- The argument stays unboxed, and the result is boxed. -/
def raised (bytes : Array UInt8) : Array UInt8 := #[bytes.getD 0 0 + 1]

/-- The result is a constant on one path. -/
def orTable (cells : Array UInt8) : Array UInt8 := if cells.size < 2 then #[1, 2, 255] else cells.pop

def toBytes (cells : Array UInt8) : ByteArray := ⟨cells.map (· + 1)⟩
def ofBytes (bytes : ByteArray) (cells : Array UInt8) : Array UInt8 := (bytes.data.map (· ^^^ 3)).push (cells.getD 1 0)
def doubled (floats : FloatArray) (scale : Array Float) : FloatArray := ⟨floats.data.map (· * scale.getD 0 2)⟩

def counted (words : Array UInt64) : IO UInt64 := if words.isEmpty then throw (.userError "no words") else pure (total words)

def main : IO Unit := do
  for n in [0, 1, 3, 70] do
    let words : Array UInt64 := .ofFn (n := n) fun i => .ofNat i.val * 0x8000000000000004 + 0x100000008
    let (cells, bytes) := (words.map (·.toUInt32 - 9), words.map (·.toUInt8 * 33))
    let floats := words.map fun word => Float.ofBits (word * 0x7001 ||| 0x10000000000000 |>.land 0xDFFFFFFFFFFFFFFF)
    say s!"{total words} {(stirred words 8).toList} {(same (words.map (·.toUInt16 - 9))).toList}"
    say s!"{(negated (bytes.map (·.toInt8))).toList} {(spread (words.map (·.toInt64)) (cells.map (·.toInt32))).toList}"
    say s!"{(flipped (bytes.map (· > 99)) 1).toList} {(shouted (cells.map fun it => .ofNat (0x1F600 + it.toNat % 9))).toList.map (·.toNat)}"
    say s!"{(halved floats).toList.map (·.toBits)} {(bits (cells.map fun (it : UInt32) => .ofBits (it >>> 2))).toList}"
    say s!"{(both cells).toList} {(paired cells cells).1.toList} {(paired cells cells).2} {(orTable bytes).toList}"
    say s!"{(toBytes bytes).toList} {(ofBytes ⟨bytes⟩ bytes).toList} {(doubled ⟨floats⟩ #[0.5]).toList.map (·.toBits)}"
    say s!"{(listed bytes words).map (·.toList)} {(raised bytes).toList}"
    say (← try toString <$> counted words catch error => pure (toString error))
