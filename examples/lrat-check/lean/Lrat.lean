module

public import Lrat.Dimacs
import Lrat.Proof
import Std.Tactic.BVDecide.LRAT.Checker

namespace Lrat
open Std.Tactic.BVDecide

/--
Checks that `proof`, in text or binary LRAT, refutes the DIMACS formula `dimacs`.
An error says why it does not; the formula may be unsatisfiable all the same.
-/
public def refute (dimacs : String) (proof : ByteArray) : Except String Unit :=
  match parseDimacs dimacs, parseProof proof with
  | .error message, _ => .error message
  | _, .error message => .error message
  | .ok formula, .ok steps =>
    if LRAT.check steps formula then .ok () else .error "the proof does not refute the formula"

/-- If `refute` accepts a proof, then no assignment satisfies the formula. -/
public theorem refute_sound {dimacs : String} {proof : ByteArray}
    (accepted : refute dimacs proof = .ok ()) :
    ∃ formula, parseDimacs dimacs = .ok formula ∧ formula.Unsat := by
  unfold refute at accepted
  split at accepted
  · contradiction
  · contradiction
  · next formula steps parsed _ =>
    split at accepted
    · next checked => exact ⟨formula, parsed, LRAT.check_sound steps formula checked⟩
    · contradiction

end Lrat
