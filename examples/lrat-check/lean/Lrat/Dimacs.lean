module

public import Std.Sat.CNF.Basic

/-! Reads the DIMACS format for formulas in conjunctive normal form. -/

namespace Lrat
open Std.Sat

/--
The words of each line that is neither blank nor a comment, with the line's number.
A byte order mark is no part of the first line.
-/
def significantLines (text : String) : List (List String.Slice × Nat) :=
  let words (line : String.Slice) := (line.split Char.isWhitespace).toList.filter (!·.isEmpty)
  (((text.dropPrefix '\uFEFF').split '\n').toList.map words).zipIdx 1
    |>.filter fun (words, _) => words.head?.any (!·.startsWith 'c')

/-- The numbers of variables and of clauses that a header declares. -/
def parseHeader (words : List String.Slice) : Option (Nat × Nat) := do
  let ["p", "cnf", variables, clauses] := words.map (·.copy) | none
  return (← variables.toNat?, ← clauses.toNat?)

/-- Leaves out the last lines `%` and `0`, with which SATLIB ends its formulas. -/
def withoutTrailer (lines : List (List String.Slice × Nat)) : List (List String.Slice × Nat) :=
  let (clauses, rest) := lines.span fun (words, _) => !words.head?.any (·.startsWith '%')
  match rest.map fun (words, _) => words.map (·.copy) with
  | [["%"]] | [["%"], ["0"]] => clauses
  | _ => lines

/-- Parses a DIMACS file. Its variable `n` becomes `n - 1`, as Lean's checker expects. -/
public def parseDimacs (text : String) : Except String (CNF Nat) := do
  let (header, number) :: lines := significantLines text | throw "the formula is empty"
  let some (variables, clauses) := parseHeader header
    | throw s!"line {number} of the formula: expected `p cnf VARIABLES CLAUSES`"
  if variables ≥ 2 ^ 31 then throw "the formula has more variables than DIMACS allows"
  let mut formula : CNF Nat := .empty
  let mut clause : CNF.Clause Nat := []
  for (words, number) in withoutTrailer lines do
    for word in words do
      let some literal := word.toInt?.filter (·.natAbs ≤ variables)
        | throw s!"line {number} of the formula: `{word}` is not a literal of its {variables} variables"
      if literal == 0 then
        formula := formula.add clause.reverse
        clause := []
      else
        clause := (literal.natAbs - 1, literal > 0) :: clause
  unless clause.isEmpty do throw "the formula's last clause does not end with 0"
  unless formula.clauses.size == clauses do
    throw s!"the formula declares {clauses} clauses and has {formula.clauses.size}"
  return formula

end Lrat
