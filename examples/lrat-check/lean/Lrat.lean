module

public import Lrat.Dimacs
import Lrat.Proof
import Std.Tactic.BVDecide.LRAT.Checker

namespace Lrat
open Std.Tactic.BVDecide

/--
What to say if the checker rejects `steps`. It ignores the numbers of the steps and counts on from
the formula's `clauses`, so after a gap the hints name the wrong clauses.
-/
def whyRejected (steps : Array LRAT.IntAction) (clauses : Nat) : String := Id.run do
  let mut last := clauses
  for step in steps do
    match step with
    | .del _ => continue
    | .addEmpty .. => break
    | .addRup id .. | .addRat id .. =>
      if id != last + 1 then
        return s!"the step after clause {last} has the wrong number: if the proof is for this \
          formula, number its steps without gaps, as cadical --lrat does"
      last := id
  return "the proof does not refute the formula"

/--
Checks that `proof`, in text or binary LRAT, refutes the DIMACS formula `dimacs`.
An error says why it does not; the formula may be unsatisfiable all the same.
-/
public def refute (dimacs : String) (proof : ByteArray) : Except String Unit :=
  match parseDimacs dimacs, parseProof proof with
  | .error message, _ => .error message
  | _, .error message => .error message
  | .ok formula, .ok steps =>
    let reason := whyRejected steps formula.clauses.size
    if LRAT.check steps formula then .ok () else .error reason

/-- If `refute` accepts a proof, then no assignment satisfies the formula. -/
public theorem refute_sound {dimacs : String} {proof : ByteArray}
    (accepted : refute dimacs proof = .ok ()) :
    ∃ formula, parseDimacs dimacs = .ok formula ∧ formula.Unsat := by
  unfold refute at accepted
  split at accepted
  · contradiction
  · contradiction
  · next formula steps parsed _ =>
    dsimp only at accepted
    split at accepted
    · next checked => exact ⟨formula, parsed, LRAT.check_sound steps formula checked⟩
    · contradiction

end Lrat
