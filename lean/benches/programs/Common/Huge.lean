import Common.Basic

/-- A pseudorandom number of `bits` bits, which is a multiple of 32. -/
def hugeNumber (bits : Nat) (seed : Nat) : Nat :=
  go (bits / 32) seed ||| 1 <<< (bits - 1)
where
  go (words seed : Nat) : Nat :=
    if words ≤ 1 then (hash (toString seed)).toNat % 2 ^ 32 else
      go (words / 2) (2 * seed) ||| go (words - words / 2) (2 * seed + 1) <<< (words / 2 * 32)

/-- Prints a checksum of `operation` on `rounds` pairs of numbers, of the size that `args` gives. The
first has `factor` times as many bits. -/
def hugeRounds (args : List String) (rounds factor : Nat) (operation : Nat → Nat → Nat) : IO Unit := do
  let bits ← sizeFrom args
  let (a, b) := (hugeNumber (factor * bits) 1000003, hugeNumber bits 7000003)
  IO.println <| rounds.fold (init := 0) fun i _ sum => mix sum (operation (a + i) (b + 2 * i) % 1000003)
