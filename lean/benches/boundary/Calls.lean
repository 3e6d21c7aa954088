import Std.Data.HashMap

/-! Functions that do almost nothing, so that what is measured is the call. -/

namespace Calls

def combine (a b : UInt64) : UInt64 := a * 31 + b

def lastByte (bytes : ByteArray) : UInt8 := bytes[bytes.size - 1]!

def textSize (text : String) : UInt64 := text.utf8ByteSize.toUInt64

def lastWord (words : Array UInt64) : UInt64 := words.back!

structure Index where
  entries : Std.HashMap UInt64 UInt64

def emptyIndex (capacity : Nat) : Index := ⟨.emptyWithCapacity capacity⟩

def Index.insert (index : Index) (key value : UInt64) : Index := ⟨index.entries.insert key value⟩

/-- Inserts the keys `0`, `stride`, `2 * stride` and so on. -/
def Index.insertMany (index : Index) (count : Nat) (stride value : UInt64) : Index :=
  count.fold (fun i _ index => index.insert (i.toUInt64 * stride) value) index

def Index.total (index : Index) : UInt64 := index.entries.fold (fun sum _ value => sum + value) 0

end Calls
