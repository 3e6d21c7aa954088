module

/-! Binary formats that carry the proof of their round trip, and a macro that makes one for a record. -/

public section

/-- A way to write values so that reading finds where each ends. -/
class Wire (α : Type) where
  write : α → List UInt8
  read : List UInt8 → Option (α × List UInt8)
  read_write : ∀ value rest, read (write value ++ rest) = some (value, rest)

namespace Wire
attribute [simp] read_write

/-- Seven bits to a byte, the lowest first. The top bit says that more follow. -/
def writeNat (n : Nat) : List UInt8 :=
  if n < 128 then [.ofNat n] else .ofNat (n % 128 + 128) :: writeNat (n / 128)

def readNat : List UInt8 → Option (Nat × List UInt8)
  | [] => none
  | byte :: rest =>
    if byte.toNat < 128 then some (byte.toNat, rest)
    else (readNat rest).map fun (high, rest) => (byte.toNat - 128 + 128 * high, rest)

theorem readNat_writeNat (n : Nat) (rest : List UInt8) : readNat (writeNat n ++ rest) = some (n, rest) := by
  fun_induction writeNat n <;> simp only [List.cons_append, List.nil_append, readNat, UInt8.toNat_ofNat'] <;> grind

instance : Wire Nat := ⟨writeNat, readNat, readNat_writeNat⟩

/-- The format of `β`, for a type that converts to it without loss. -/
@[instance_reducible] def via {α β : Type} [Wire β] (to : α → β) (back : β → α) (lossless : ∀ a, back (to a) = a) : Wire α where
  write a := write (to a)
  read bytes := (read bytes).map fun (b, rest) => (back b, rest)
  read_write := by simp [lossless]

instance : Wire Bool := via Bool.toNat (· != 0) (by decide)

instance : Wire Char := via Char.toNat Char.ofNat (by simp)

/-- Zigzag, so that small negative numbers are short too. -/
instance : Wire Int :=
  via (fun i : Int => (if i < 0 then -2 * i - 1 else 2 * i).toNat)
    (fun n : Nat => if n % 2 = 0 then n / 2 else -(n / 2 : Int) - 1) (by grind)

instance {α β : Type} [Wire α] [Wire β] : Wire (α × β) where
  write pair := write pair.1 ++ write pair.2
  read bytes := (read bytes).bind fun (a, rest) => (read rest).map fun (b, rest) => ((a, b), rest)
  read_write := by simp

def readMany {α : Type} [Wire α] : Nat → List UInt8 → Option (List α × List UInt8)
  | 0, rest => some ([], rest)
  | count + 1, bytes =>
    (read bytes).bind fun (a, rest) => (readMany count rest).map fun (items, rest) => (a :: items, rest)

theorem readMany_write {α : Type} [Wire α] (items : List α) (rest : List UInt8) :
    readMany items.length (items.flatMap write ++ rest) = some (items, rest) := by
  induction items <;> simp [readMany, *]

instance {α : Type} [Wire α] : Wire (List α) where
  write items := write items.length ++ items.flatMap write
  read bytes := (read bytes).bind fun (count, rest) => readMany count rest
  read_write := by simp [readMany_write]

instance : Wire String := via String.toList String.ofList (by simp)

open Lean in
/-- Nests `parts` as pairs. It runs only while Lean elaborates, so it is not in the dump. -/
meta def tuple : List Term → MacroM Term
  | [] => Macro.throwError "a record needs a field"
  | [last] => pure last
  | first :: others => do `(($first, $(← tuple others)))

/-- Declares a structure, with a format that writes its fields in order. -/
macro doc:docComment "wire_record " name:ident " { " fields:(ident " : " term),+ " }" : command => do
  let names : Array Lean.Ident := fields.getElems.map (⟨·.raw[0]⟩)
  let types : Array Lean.Term := fields.getElems.map (⟨·.raw[2]⟩)
  let parts ← tuple (names.toList.map (⟨·.raw⟩))
  `($doc:docComment structure $name where $[($names : $types)]*
    instance : Wire $name := Wire.via (fun ⟨$names,*⟩ => $parts) (fun $parts => ⟨$names,*⟩) fun _ => rfl)

end Wire
