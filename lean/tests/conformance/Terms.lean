import Lean.Expr

/-! Terms and levels as data, with the hash, depth and flags that each caches. -/

open Lean

@[noinline] def levels (n : Nat) : List Level :=
  [.zero, .param `u, .mvar ⟨`m⟩, .max (.param `u) (.mvar ⟨`m⟩), .imax .zero (Level.ofNat n)]

@[noinline] def terms (n : Nat) : List Expr :=
  let leaves : List Expr := [.bvar n, .bvar 1048574, .fvar ⟨`x⟩, .mvar ⟨`m⟩, .lit (.natVal n), .lit (.strVal "é")] ++
    (levels n).map fun level => .const `f [level]
  let deep := n.repeat (fun e => .lam `x (.sort .zero) (.app e (.bvar 0)) .default) (.bvar 400)
  deep :: .letE `y deep deep (.proj `Prod 1 deep) false :: leaves ++ leaves.flatMap fun f => leaves.map (.app f)

def main : IO Unit := do
  for level in levels 300 do
    IO.println (level.hash, level.depth, level.hasMVar, level.hasParam)
  for e in terms 3 ++ terms 300 do
    IO.println (e.hash, e.approxDepth, e.looseBVarRange, e.hasFVar, e.hasExprMVar, e.hasLevelMVar, e.hasLevelParam)
