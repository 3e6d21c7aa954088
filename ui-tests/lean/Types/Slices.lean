/-! Functions that take arrays of machine numbers, in each position in which an export can. -/

def count (flags : Array Bool) : Nat := flags.foldl (fun sum flag => sum + flag.toNat) 0

def same (bytes : Array UInt8) : Array UInt8 := bytes

def toBytes (bytes : Array UInt8) : ByteArray := ⟨bytes⟩

/-- Its result is kept. -/
def raised (bytes : Array UInt8) : Array UInt8 := #[bytes.getD 0 0 + 1]

/-- Only the first array is unboxed. -/
def tagged (bytes : Array UInt8) (words : Array UInt64) : Array UInt64 × Nat := (words, bytes.size)

def labelled {α : Type} (label : α) (bytes : Array UInt8) : α × Nat := (label, bytes.size)

def told (bytes : Array UInt8) (tell : Nat → IO Unit) : IO Unit := tell bytes.size

unsafe def unchecked (bytes : Array UInt8) : Nat := bytes.size

structure Weights where
  scale : Nat
  names : List String

def Weights.weigh (bytes : Array UInt8) (weights : Weights) : Nat := weights.scale * bytes.size
