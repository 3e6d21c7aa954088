import Sweep.Basic

/-! Every primitive of `Nat` and `Int`, on edge values and on seeded random ones. -/

open Sweep

/-- Prints `f` on all pairs of edge values and on random pairs. `copy` must give an equal value that
is newly made: so it finds a result in the wrong form, and gives `f` an operand to update in place. -/
@[noinline, nospecialize]
def operation {α : Type} [ToString α] [BEq α] (edges : List α) (random : Nat → α) (copy : α → α)
    (name : String) (f : α → α → α) : IO Unit := do
  let checked (a b : α) : String :=
    let result := f a b
    if result == copy result && result == f (copy a) b then toString result else "INCONSISTENT"
  binary name edges edges checked
  unary s!"{name} random" (List.range 200) fun i => checked (random (2 * i)) (random (2 * i + 1))

@[noinline] def copyNat (n : Nat) : Nat := n + 1 - 1
@[noinline] def copyInt (i : Int) : Int := i + 1 - 1

def natOperations : IO Unit := do
  let sweep := operation nats randomNat copyNat
  sweep "add" (· + ·)
  sweep "sub" (· - ·)
  sweep "mul" (· * ·)
  sweep "div" (· / ·)
  sweep "mod" (· % ·)
  sweep "land" (· &&& ·)
  sweep "lor" (· ||| ·)
  sweep "xor" (· ^^^ ·)
  sweep "gcd" Nat.gcd
  sweep "divExact" fun a b => Nat.divExact (a * b) b (Nat.dvd_mul_left b a)
  sweep "shiftLeft" fun a b => a <<< (b % 131)
  sweep "shiftRight" fun a b => a >>> (b % 131)
  sweep "pow" fun a b => a ^ (b % 5)
  binary "order" nats nats fun a b => [a == b, decide (a < b), decide (a ≤ b), a == copyNat b]
  binary "shiftRight far" nats nats fun a b => a >>> b
  unary "shiftLeft zero" nats ((← opaqueId 0) <<< ·)
  binary "shift" [1, 3] (List.range 70) fun (a : Nat) b => [a <<< b, (a <<< 61) >>> b]
  binary "pow" [0, 1, 2, 3, 10] (List.range 70) fun (a b : Nat) => a ^ b
  unary "unary" nats fun n => shown[n.log2, n.pred, n.succ, hash n, Int.ofNat n, Int.negSucc n]
  unary "pred" nats (← opaqueId Nat.pred)
  unary "with itself" nats fun n =>
    [let m := copyNat n; m + m, let m := copyNat (n + 1); m * m, let m := copyNat (n + 2); m - m]

def intOperations : IO Unit := do
  let sweep := operation ints randomInt copyInt
  sweep "add" (· + ·)
  sweep "sub" (· - ·)
  sweep "mul" (· * ·)
  sweep "ediv" (· / ·)
  sweep "emod" (· % ·)
  sweep "tdiv" Int.tdiv
  sweep "tmod" Int.tmod
  binary "divExact" ints [0, 1, -1, 3, 2 ^ 64] fun a b => Int.divExact (a * b) b (Int.dvd_mul_left a b)
  binary "order" ints ints fun a b => [a == b, decide (a < b), decide (a ≤ b), a == copyInt b]
  binary "shiftRight" ints [0, 1, 31, 62, 64, 200] fun (a : Int) (b : Nat) => a >>> b
  unary "unary" ints fun i => shown[-i, i.natAbs, i.toNat, ~~~i, hash i, @decide _ (Int.decNonneg i)]
  unary "forms" ints fun i => [-i == copyInt (-i), i.natAbs == copyNat i.natAbs, ~~~i == copyInt (~~~i),
    Int.ofNat i.natAbs == copyInt i.natAbs]

def main : IO Unit := do
  natOperations
  intOperations
  IO.println [1073741823, 1073741824, 2147483647, 2147483648, 4294967296, 4611686018427387904,
    9223372036854775807, 9223372036854775808, 18446744073709551616, 340282366920938463463374607431768211456]
  let large := 7 ^ (← opaqueId 5000) + 1
  IO.println [large * large % (3 ^ 4000 + 2), large / 5 ^ 5800, large.gcd (7 ^ 3000 + 1)]
