-- tags: proof
-- run: 8
import Std.Sat.CNF.Dimacs
import Std.Tactic.BVDecide.LRAT.Checker
import Std.Tactic.BVDecide.LRAT.Parser
import Common.Basic

/-!
Lean's verified LRAT checker, on a proof that `n + 1` pigeons do not fit in `n` holes.
Given only `n`, it prints the formula for a solver; given a proof's path as well, it checks it.
-/

open Std.Sat Std.Tactic.BVDecide

def pigeonhole (holes : Nat) : CNF Nat := Id.run do
  let mut formula : CNF Nat := .empty
  for pigeon in [:holes + 1] do
    formula := formula.add ((List.range holes).map fun hole => (pigeon * holes + hole, true))
    for other in [:pigeon] do
      for hole in [:holes] do
        formula := formula.add [(pigeon * holes + hole, false), (other * holes + hole, false)]
  return formula

def main (args : List String) : IO Unit := do
  let formula := pigeonhole (← sizeFrom args)
  let [_, path] := args | IO.print formula.dimacs
  let proof ← LRAT.loadLRATProof ⟨path⟩
  unless LRAT.check proof formula do
    throw (.userError "the proof is wrong")
  IO.println s!"{proof.size} steps"
