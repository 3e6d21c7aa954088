/-! What the benchmark's programs share: their size, their input and their checksum. -/

/-- The size of the problem, which is the first argument. -/
def sizeFrom (args : List String) : IO Nat := do
  let some size := args.head?.bind String.toNat? | throw (.userError "expected a size")
  return size

/-- A xorshift generator. -/
structure Rng where
  state : UInt64 := 0x2545F4914F6CDD1D

def Rng.next (rng : Rng) : Rng :=
  let x := rng.state ^^^ (rng.state <<< 13)
  let x := x ^^^ (x >>> 7)
  ⟨x ^^^ (x <<< 17)⟩

/-- The current number, reduced to less than `bound`. -/
def Rng.below (rng : Rng) (bound : Nat) : Nat :=
  (rng.state >>> 33).toNat % bound

/-- Adds `value` to a checksum that depends on order. -/
def mix (checksum value : Nat) : Nat :=
  (checksum * 31 + value) % 1000000007
