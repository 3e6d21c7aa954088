/-! Frames that are masked and summed by Rust. -/

private opaque Digest.pointed : NonemptyType

/-- A checksum under way. Its state is a Rust value. -/
def Digest : Type := Digest.pointed.type

instance : Nonempty Digest := Digest.pointed.property

/-- The checksum of nothing. -/
@[extern "digest_start"] private opaque Digest.start (_ : Unit) : Digest

/-- Takes in more bytes. -/
@[extern "digest_add"] private opaque Digest.add (digest : Digest) (bytes : @& ByteArray) : Digest

/-- The checksum of all that was taken in. -/
@[extern "digest_finish"] private opaque Digest.finish (digest : @& Digest) : UInt32

private def digestOf (blocks : List ByteArray) : UInt32 := (blocks.foldl Digest.add (.start ())).finish

/-- The Adler-32 of `blocks`, end to end. A `Digest` computes it, and the samples hold that to this definition. -/
@[implemented_by digestOf] def checksumOf (blocks : List ByteArray) : UInt32 :=
  let (low, high) := (blocks.flatMap (·.data.toList)).foldl (init := (1, 0)) fun (low, high) byte =>
    (low + byte.toNat, high + low + byte.toNat)
  .ofNat (high % 65521 * 65536 + low % 65521)

/-- Each byte, with the bits of `key` flipped. -/
@[extern "mask"] def mask (key : UInt8) (bytes : ByteArray) : ByteArray := ⟨bytes.data.map (· ^^^ key)⟩

/-- Masking twice gives the bytes back. -/
theorem mask_mask (key : UInt8) (bytes : ByteArray) : mask key (mask key bytes) = bytes := by
  simp [mask, Function.comp_def, UInt8.xor_assoc]

/-- Masked blocks, and the checksum of what they were before. -/
structure Frame where
  blocks : List ByteArray
  checksum : UInt32

/-- Sums `blocks`, and masks them where they lie. -/
def Frame.pack (key : UInt8) (blocks : List ByteArray) : Frame :=
  let checksum := checksumOf blocks
  { checksum, blocks := blocks.map (mask key) }

/-- The blocks, if they have their checksum. -/
def Frame.unpack (frame : Frame) (key : UInt8) : Option (List ByteArray) :=
  let blocks := frame.blocks.map (mask key)
  if checksumOf blocks = frame.checksum then some blocks else none

/-- The key that packed a frame unpacks it. -/
theorem Frame.unpack_pack (key : UInt8) (blocks : List ByteArray) : (pack key blocks).unpack key = some blocks := by
  simp [pack, unpack, Function.comp_def, mask_mask]
