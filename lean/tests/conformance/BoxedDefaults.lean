/-!
Boxed numbers where a primitive takes any value. Lean types them as objects, but most are kept in the word
here, so no operand may be taken for a pointer unless the primitive's declaration says so.
-/

@[noinline] def pick (f : Nat → α) (a : Array α) (i : Nat) : α :=
  have : Inhabited α := ⟨f i⟩
  a[i]!

@[noinline] def look (f : Nat → α) (same : α → α → Bool) (a : Array α) (i : Nat) : Bool :=
  have : Inhabited α := ⟨f i⟩
  same a[i]! a[0]!

/-- The first operand of each of these is a number, and here a big one. -/
@[noinline] def sized (n : Nat) : Nat :=
  let small := n % 4
  (Array.replicate small n).size + (Array.emptyWithCapacity (α := Nat) small).size
    + (ByteArray.emptyWithCapacity small).size + (FloatArray.emptyWithCapacity small).size + small

@[noinline] def stored (f : Nat → α) (i : Nat) : IO (List α) := do
  let a := (((Array.replicate 2 (f i)).push (f 2)).set! 0 (f 3)).setIfInBounds 7 (f 4)
  let cell ← IO.mkRef (f 5)
  let old ← cell.swap (f 6)
  return [a.getD 9 (f 7), old, ← cell.get, (Thunk.pure (f 8)).get, (Task.pure (f 9)).get] ++ a.toList

@[noinline] def exercise [ToString α] [BEq α] (f : Nat → α) (i : Nat) : IO Unit := do
  let a := #[f 0, f 1, f 2]
  IO.println s!"{pick f a i} {look f (· == ·) a i} {← stored f i}"

def main (args : List String) : IO Unit := do
  let i := args.length + 1
  IO.println (pick (fun n => Float32.ofNat n / 2) #[1, 2, 3] i)
  IO.println (sized (2 ^ 70 + i))
  exercise (· % 2 == 0) i
  exercise (Char.ofNat <| 97 + ·) i
  exercise (UInt8.ofNat · * 0x9E) i
  exercise (UInt16.ofNat · * 0x9E37) i
  exercise (UInt32.ofNat · * 0x9E3779BA) i
  exercise (UInt64.ofNat · * 0x9E3779B97F4A7C16) i
  exercise (fun n => (UInt32.ofNat n * 0x9E3779BA).toUSize) i
  exercise (Int8.ofNat · * -77) i
  exercise (Int16.ofNat · * -7777) i
  exercise (Int32.ofNat · * -777777778) i
  exercise (Int64.ofNat · * -7777777777777777778) i
  exercise (fun n => (Int32.ofNat n * -777777778).toISize) i
  exercise (Float32.ofNat · * -0.5) i
  exercise (fun n => Float.ofNat n * if n % 2 == 0 then 0.5 else -1e80) i
  exercise (fun n => n * 2 ^ (10 * n)) i
  exercise (fun (n : Nat) => (-n * 2 ^ (10 * n) : Int)) i
