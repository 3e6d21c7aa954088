import Sweep.Basic
import Std.Data.ByteSlice

/-! Every primitive of `Array`, `ByteArray` and `FloatArray`, in and out of bounds. Each update is made
to a shared array, which must not change, and to an unshared one. -/

open Sweep

def indices : List Nat := [0, 1, 2, 3, 4, 2 ^ 31, 2 ^ 32, 2 ^ 32 + 1, 2 ^ 63 - 1, 2 ^ 63, 2 ^ 64, 2 ^ 64 + 1]

@[noinline, nospecialize]
def updates {α : Type} (name : String) (make : Nat → α) (describe : α → String)
    (operations : List (α → Nat → α)) : IO Unit := do
  for size in [0, 1, 3] do
    let shared ← opaqueId (make size)
    for operation in operations do
      unary s!"{name} shared" indices fun i => describe (operation shared i)
      for i in indices do
        IO.print (describe (operation (make (← opaqueId size)) i))
      IO.println (describe shared)

/-- The three kinds of array have these functions under the same names. -/
macro "sweep " name:str make:term:max item:term:max : term => `(do
  for a in [0, 1, 3].map $make do
    unary s!"{$name} size" [a] fun a => (a.size, a.usize)
    unary s!"{$name} get" indices fun i => if h : i < a.size then some a[i] else none
    unary s!"{$name} uget" [0, 2, 3] fun (i : USize) => if h : i.toNat < a.size then some (a.uget i h) else none
  updates $name $make (toString ·.toList) [
    fun a _ => (a.push $item).push $item,
    fun a i => a.set! i $item,
    fun a i => if h : i < a.size then a.set i $item h else a,
    fun a i => if h : (min i 9).toUSize.toNat < a.size then a.uset _ $item h else a])

def boxed (size : Nat) : Array String := (List.range size).toArray.map (s!"item {·}")
def bytes (size : Nat) : ByteArray := ⟨(Array.range size).map (·.toUInt8 + 254)⟩
def doubles (size : Nat) : FloatArray := ⟨(Array.range size).map fun (i : Nat) => Float.scaleB 1.5 (-300 * i)⟩

def main : IO Unit := do
  let item := toString (← opaqueId 7)
  sweep "Array" boxed item
  sweep "ByteArray" bytes 7
  sweep "FloatArray" doubles 7.5
  updates "Array" boxed toString [
    fun a _ => a.pop,
    fun a i => a.swapIfInBounds 0 i,
    fun a i => a.swapIfInBounds i 1,
    fun a i => if h : i < a.size then a.swap 0 i (by omega) h else a,
    fun a i => a.modify i (· ++ "!"),
    fun a _ => (a.toList.drop 1).toArray]
  for size in [0, 3] do
    let (a, b, d) ← opaqueId (boxed size, bytes size, doubles size)
    unary "get!" indices fun i => shown[a[i]!, b.get! i, (d.get! i).toBits]
    unary "get! borrowed" indices fun i => a[i]!.length
    unary "unapplied" [a] fun a => shown[(Array.get!Internal a 0), a.foldl (· + ·.length) 0]
    IO.println shown[b.data, d.data.map Float.toBits]
  unary "capacity" [0, 1, 1000] fun n =>
    shown[(Array.emptyWithCapacity n).push n, (ByteArray.emptyWithCapacity n).push 1, (FloatArray.emptyWithCapacity n).push 1]
  unary "replicate" [0, 1, 65535, 65536, 131071] fun n => (Array.replicate n (toString n)).foldl (· + ·.length) 0
  unary "growth" [5000] fun n =>
    shown[hash (n.fold (fun i _ a => a.push i) #[]), hash (n.fold (fun i _ a => a.push i.toUInt8) ByteArray.empty)]
  let some := [0, 1, 2, 3]
  binary "equal" some some fun m n => [bytes m == bytes n, decide (bytes m = bytes n),
    (bytes m).toByteSlice 1 2 == (bytes n).toByteSlice 1, (bytes m).toByteSlice == (bytes n).toByteSlice 0 2]
  -- Native Lean runs "out of memory" on an offset of 2^64. The runtime's own tests go there.
  let offsets := [0, 1, 3, 4, 2 ^ 32]
  let source := "abc".toUTF8
  updates "copySlice" bytes toString <| offsets.flatMap fun start => offsets.map fun len =>
    fun target i => source.copySlice start target (min i 9) len (i % 2 == 0)
  updates "copySlice within" bytes toString [fun a i => a.copySlice 1 a (min i 9) 2]
