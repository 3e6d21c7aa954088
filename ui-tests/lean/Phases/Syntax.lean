module
public meta import Lean

/-! A command that works out a table while the file is being compiled. -/

open Lean Elab Command

meta initialize tablesMade : IO.Ref (List String) ← IO.mkRef ["compile-time state"]

/-- `squares name below n` defines `name i` as the square of `i`, or else zero. -/
elab "squares " name:ident " below " count:num : command => do
  if count.getNat == 0 then throwError "compile-time error"
  tablesMade.modify (toString name.getId :: ·)
  let table := (Array.range count.getNat).map fun i => Syntax.mkNatLit (i * i)
  elabCommand (← `(public def $name (i : Nat) : Nat := #[$table,*].getD i 0))
