/-! `Updates OPERATION SHARING ROUNDS` updates one value of 1,000 elements that many times. -/

inductive Pair where
  | plain (a b : String)
  | flipped (a b : String)
  deriving Hashable

/-- The test gives this a body that uses `reset` and `reuse`. -/
@[noinline] def Pair.flip : Pair → Pair
  | .plain a b => .flipped b a
  | .flipped a b => .flipped b a

/-- Digests the value after the updates and, if it is `shared`, the value from before them. -/
@[noinline] def exercise [Hashable α] (update : α → α) (value : α) (shared : Bool) (rounds : Nat) :
    UInt64 :=
  if shared then mixHash (hash (rounds.repeat update value)) (hash value)
  else hash (rounds.repeat update value)

def main (args : List String) : IO UInt32 := do
  let [operation, sharing, rounds] := args | return 255
  let (shared, rounds, size) := (sharing == "shared", rounds.toNat!, 997 + args.length)
  let digest : UInt64 := match operation with
    | "map" => exercise (·.map (· + 1)) (List.range size) shared rounds
    | "set" => exercise (fun a => a.set! 7 (a[7]! + 1)) (Array.range size) shared rounds
    | _ => exercise Pair.flip (.plain operation sharing) shared rounds
  -- Printing would allocate, and by an amount that depends on the digits.
  return (digest % 251).toUInt32
