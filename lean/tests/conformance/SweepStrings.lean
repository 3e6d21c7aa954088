import Sweep.Basic

/-! Every primitive of `String`. Those that take a position are also checked against their Lean
definitions, at every byte offset and past the end. -/

open Sweep String

def alphabet : List Char :=
  [0, 0x41, 0x7f, 0x80, 0x7ff, 0x800, 0xd7ff, 0xe000, 0xffff, 0x10000, 0x10ffff].map Char.ofNat

def randomString (seed : Nat) : String :=
  ofList <| (List.range (seed % 7)).map fun i => alphabet[(random (8 * seed + i)).toNat % alphabet.length]!

def strings : List String :=
  ["", "a", "ab", "hello", "héllo", "∀x", "a😀é∃z", "\x00a\x00", "sixteen bytes ok"] ++
    (List.range 20).map randomString

def near (s : String) : List Pos.Raw := (List.range (s.utf8ByteSize + 3)).map (⟨·⟩)

def far : List Pos.Raw := [2 ^ 31 - 1, 2 ^ 32, 2 ^ 63 - 1, 2 ^ 63, 2 ^ 64, 2 ^ 64 + 1].map (⟨·⟩)

/-- A string with its length, which the runtime keeps apart from its bytes. -/
def described (s : String) : String := s!"{s.toUTF8.toList}/{s.length}"

/-- Prints a primitive's results, and fails unless they are those of its definition. -/
@[noinline, nospecialize]
def agree {α : Type} [ToString α] (name : String) (positions : List Pos.Raw)
    (primitive definition : Pos.Raw → α) : IO Unit := do
  unary name positions primitive
  for p in positions do
    unless toString (primitive p) == toString (definition p) do
      throw <| .userError s!"{name} at {p.byteIdx}: {primitive p}, but by definition {definition p}"

@[noinline] def rebuilt (s : String) : String := ofList s.toList

/-- A new copy for each position, which the optimiser cannot hoist out of the loop. -/
@[noinline] def rebuiltFor (p : Pos.Raw) (s : String) : String := ofList (s.toList.take (p.byteIdx + s.length))

def positional (s : String) : IO Unit := do
  IO.println (described s)
  let all := near s ++ far
  let get (p : Pos.Raw) : Char := Pos.Raw.utf8GetAux s.toList 0 p
  let get? (p : Pos.Raw) : Option Char := Pos.Raw.utf8GetAux? s.toList 0 p
  let size := s.toUTF8.size
  agree "get" all (·.get s |>.toNat) (get · |>.toNat)
  agree "get?" all (·.get? s |>.map Char.toNat) (get? · |>.map Char.toNat)
  agree "next" all (·.next s |>.byteIdx) fun p => p.byteIdx + (get p).utf8Size
  agree "prev" all (·.prev s |>.byteIdx) (Pos.Raw.utf8PrevAux s.toList 0 · |>.byteIdx)
  agree "atEnd" all (·.atEnd s) (·.byteIdx ≥ size)
  agree "isValid" all (·.isValid s) fun p => (get? p).isSome || p.byteIdx == size
  agree "get' next'" all
    (fun p => if h : p.atEnd s then none else some ((p.get' s h).toNat, (p.next' s h).byteIdx))
    (fun p => if p.byteIdx ≥ size then none else some ((get p).toNat, p.byteIdx + (get p).utf8Size))
  agree "byte" all (fun p => if h : p < s.rawEndPos then some (s.getUTF8Byte p h) else none)
    (s.toUTF8.data[·.byteIdx]?)
  for c in ['x', 'é', '∀', '😀'] do
    let definition (p : Pos.Raw) : String := described (ofList (Pos.Raw.utf8SetAux c s.toList 0 p))
    agree "set shared" all (described <| ·.set s c) definition
    agree "set unshared" all (fun p => described (p.set (rebuiltFor p s) c)) definition
  -- Native Lean corrupts its heap on an offset of 2^63 or more here. The runtime's own tests go there.
  for start in near s ++ far.take 3 do
    agree "extract" (near s ++ far.take 3) (described <| Pos.Raw.extract s start ·) fun stop =>
      described (if start.byteIdx ≥ stop.byteIdx then "" else ofList (Pos.Raw.extract.go₁ s.toList 0 start stop))

/-- Byte sequences on both sides of each rule of UTF-8. -/
def encodings : List (List UInt8) :=
  [[], [0x80], [0xc0, 0x80], [0xc1, 0xbf], [0xc2], [0xc2, 0x80], [0xc2, 0x41], [0xe0, 0x9f, 0xbf],
    [0xe0, 0xa0, 0x80], [0xed, 0x9f, 0xbf], [0xed, 0xa0, 0x80], [0xef, 0xbf], [0xf0, 0x8f, 0xbf, 0xbf],
    [0xf0, 0x90, 0x80, 0x80], [0xf4, 0x8f, 0xbf, 0xbf], [0xf4, 0x90, 0x80, 0x80], [0xf8, 0x88, 0x80, 0x80, 0x80], [0xff]]

def names : List Lean.Name := [.anonymous, `a, `b, `a.b, `b.b, .num `a 1, .num `a (2 ^ 64), .num `a (2 ^ 65), .str `a "1"]

def main : IO Unit := do
  strings.forM positional
  unary "get!" (near "aé" ++ far) (·.get! "aé")
  binary "order" strings strings fun a b => shown[a == rebuilt b, decide (a < b), repr (a.compare b)]
  binary "append" strings strings fun a b => [described (a ++ b), described (rebuilt a ++ b ++ a)]
  binary "push" strings alphabet fun s c => described ((s.push c).push c)
  binary "slices" strings strings fun a b =>
    shown[decide (a.drop 1 < b.dropEnd 1), a.drop 1 == b.dropEnd 1, a.startsWith b, a.endsWith b]
  unary "hash" (strings ++ (List.range 20).map (ofList <| List.replicate · 'q')) fun s =>
    [hash s, hash s.toUTF8, hash (s.drop 1)]
  unary "UTF-8" encodings fun bytes => (fromUTF8? ⟨bytes.toArray⟩).map described
  unary "unchecked byte" strings fun s =>
    if h : (0 : USize).toNat < s.utf8ByteSize then some (String.Internal.ugetUTF8Byte s 0 h) else none
  unary "growth" [1000] fun n => hash (Nat.fold n (fun i _ s => s.push alphabet[i % alphabet.length]! ++ "ab") "")
  binary "names" names names fun a b => (a == b, a == b.appendCore .anonymous, .str a "x" == Lean.Name.str b (rebuilt "x"))
  unary "bootstrap" strings fun s =>
    shown[Internal.any s Char.isAlpha, Internal.capitalize s, Internal.contains s 'l', Internal.drop s 1,
      Internal.dropRight s 1, Internal.foldl push "" s, Internal.front s, Internal.intercalate s ["a", "b"],
      Internal.isEmpty s, Internal.isPrefixOf "h" s, (Internal.nextWhile s Char.isAlpha 0).byteIdx,
      Internal.offsetOfPos s ⟨3⟩, (Internal.posOf s 'l').byteIdx, Internal.pushn s '!' 2, Internal.trim s,
      (Pos.Raw.Internal.min s.rawEndPos ⟨2⟩).byteIdx, (Pos.Raw.Internal.sub s.rawEndPos ⟨2⟩).byteIdx]
  unary "bootstrap parts" (strings.map toRawSubstring) fun s => open Substring.Raw in
    shown[Internal.all s Char.isAlpha, Internal.beq s s, Internal.toString (Internal.drop s 1),
      Internal.extract s ⟨1⟩ ⟨3⟩, Internal.front s, Internal.get s ⟨1⟩, Internal.isEmpty s,
      (Internal.prev s ⟨2⟩).byteIdx, Internal.takeWhile s Char.isAlpha]
