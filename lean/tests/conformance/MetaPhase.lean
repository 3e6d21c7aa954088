module

public meta import Lean.Elab.Command

/-! A definition that an elaborator generates from the program's own syntax. -/

open Lean Elab Command

meta initialize IO.println "the meta phase does not run"

meta def primesBelow (bound : Nat) : Array Nat :=
  (Array.range bound).filter fun n => n > 1 && (List.range' 2 (n - 2)).all (n % · != 0)

elab "primes " name:ident " below " bound:num : command => do
  elabCommand (← `(def $name : Array Nat := $(quote (primesBelow bound.getNat))))

primes small below 50

public def main : IO Unit := IO.println s!"primes at run time: {small}"
