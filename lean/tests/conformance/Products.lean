import Language.Basic

/-! `(a * b + c) % m` with a modulus that is known only at run time, which the pass `products` does in one step. -/

/-- Around each border of a tagged `Int`, a tagged `Nat` and a limb. -/
def edges : List Nat := [0, 1, 7, 3 ^ 50] ++ [30, 31, 62, 63, 64].flatMap fun bits => [2 ^ bits - 1, 2 ^ bits]

@[noinline] def naturals (a b c m : Nat) : List Nat :=
  [(a * b + c) % m, (c + a * a) % m, b * c % m, (m * a + m) % m, (a * c + b * m) % m, (a + 1) * (b + 1) % (m + 1),
    -- A product and a sum that are needed again.
    let product := b * b; (product + a) % m + product, let sum := c * c + 1; sum % m + sum % (m + 2)]

@[noinline] def integers (a b c m : Int) : List Int :=
  [(a * b + c) % m, (c + a * a) % m, b * c % m, (m * a + m) % m, (a - 1) * (b + 1) % (m - 1), (a * c - b) % m, (b * b + c).tmod m]

/-- In a loop, which gets a copy on machine words. -/
@[specialize] def iterate (step : α → α) : Nat → α → α
  | 0, state => state
  | turns + 1, state => iterate step turns (step state)

def onQuadruples (values : Array α) (operation : α → α → α → α → List Int) : Array Int :=
  values.map fun m => Id.run do
    let mut sum := 0
    for a in values, i in [:values.size] do
      for b in values, j in [:values.size] do
        let c := if (i + j) % 2 == 0 then a else values.getD (values.size - 1 - j) b
        sum := (operation a b c m).foldl (fun sum n => (sum * 1000003 + n).tmod (2 ^ 127 - 1)) sum
    return sum

def main : IO Unit := do
  report "naturals" <| onQuadruples edges.toArray fun a b c m =>
    (iterate (fun x => (x * b + c) % m) 3 a :: naturals a b c m).map .ofNat
  report "integers" <| onQuadruples (edges.flatMap fun n => [.ofNat n, .negSucc n]).toArray fun a b c m =>
    iterate (fun x => (x * b + c) % m) 3 a :: integers a b c m
