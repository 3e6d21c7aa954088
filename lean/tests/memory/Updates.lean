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

/-- The list of indices is joined with the loop that updates the array. -/
@[noinline] def joined (values : Array Nat) : Array Nat :=
  ((List.range values.size).map (· * 7 % 1000)).foldl (fun values i => values.modify i (· + 1)) values

/-- It measures the old array after the update, which native Lean therefore does on a copy. -/
@[noinline] def late (values : Array Nat) : Array Nat :=
  let new := values.set! 7 1
  (new.swapIfInBounds 8 (values.size - 1)).swapIfInBounds 9 (new.size / 2)

/-- Native Lean keeps the old `values` at the `return`, and so copies it. -/
@[noinline] def early (values : Array Nat) : Array Nat := Id.run do
  let mut values := values
  for i in [:values.size] do
    if i == 7 then return values.set! i (values[i]! + 1)
    values := values.set! i (i + 1)
  return values

/-- Like `exercise`, on an array whose items stay unboxed. Boxed, each would be an allocation. -/
@[noinline] def unboxed (size : Nat) (shared : Bool) (rounds : Nat) : UInt64 :=
  let digest (items : Array UInt64) : UInt64 := items.foldl mixHash 7
  let first := Array.replicate size (8 * size.toUInt64)
  let updated (start : Array UInt64) : Array UInt64 :=
    rounds.fold (init := start) fun i _ items => (items.set! i (items[7]! + 8)).swapIfInBounds i 7
  if shared then mixHash (digest (updated first)) (digest first) else digest (updated first)

/-- The same for an array that holds its pairs by value. -/
@[noinline] def records (size : Nat) (shared : Bool) (rounds : Nat) : UInt64 :=
  let digest (items : Array (Nat × Nat)) : UInt64 := items.foldl (fun sum (a, b) => mixHash sum (.ofNat (a + b))) 7
  let first := Array.replicate size (size, rounds)
  let updated (start : Array (Nat × Nat)) : Array (Nat × Nat) :=
    rounds.fold (init := start) fun i _ items => (items.set! i (items[7]!.2 + 1, i)).map fun (a, b) => (b + 1, a)
  if shared then mixHash (digest (updated first)) (digest first) else digest (updated first)

/-- It becomes an ordinary array, in which all items but one share a box. Each round makes it longer. -/
@[noinline] def sparse (rounds : Nat) : Array UInt64 :=
  (Array.replicate (1000 + rounds) (8 * (rounds + 1).toUInt64)).set! rounds 1

def main (args : List String) : IO UInt32 := do
  let [operation, sharing, rounds] := args | return 255
  let (shared, rounds, size) := (sharing == "shared", rounds.toNat!, 997 + args.length)
  let digest : UInt64 := match operation with
    | "map" => exercise (·.map (· + 1)) (List.range size) shared rounds
    | "set" => exercise (fun a => a.set! 7 (a[7]! + 1)) (Array.range size) shared rounds
    | "joined" => exercise joined (Array.range size) shared rounds
    | "late" => exercise late (Array.range size) shared rounds
    | "early" => exercise early (Array.range size) shared rounds
    | "unboxed" => unboxed size shared rounds
    | "records" => records size shared rounds
    | "sparse" => (Thunk.pure (sparse rounds)).get.foldl mixHash 7
    | _ => exercise Pair.flip (Thunk.pure (.plain operation sharing)).get shared rounds
  -- Printing would allocate, and by an amount that depends on the digits.
  return (digest % 251).toUInt32
