module
public import LungoWorker.Sample.Mutate

/-!
Which parts of an input a call looks at.

Each part gets a mark, which is a constant that stands for the identity. The kernel is lazy, so it unfolds only the
marks of the parts that the answer depends on. A change to any other part could reach nothing new.
-/

public section
namespace LungoWorker.Sample
open Lean

/-- The position of the place that the constant `name` marks. -/
def markOf? : Name → Option Nat
  | .num (.str .anonymous "_lungo_mark") position => some position
  | _ => none

private partial def markedAt (positions : Std.HashMap (Array Nat) Nat) (path : Array Nat) (value : Value) : EvalM Value := do
  let some position := positions[path]? | return value
  let mark := Name.num `_lungo_mark position
  (← read).machine.define mark (lambdas 1 (.bvar 0))
  let parts : EvalM (Array Value) := value.parts.mapIdxM fun index => markedAt positions (path.push index)
  let inner ← match value.view.shape with
    | .List _ | .Array _ => value.view.ofItems (← parts)
    | .Data _ => if value.view.ctors.isEmpty then pure value else value.view.ofFields value.number.toNat <$> parts
    | _ => pure value
  return { value with expr := .app (mkConst mark) inner.expr }

/-- The terms of `args`, with a mark around each of their `places`. -/
def marked (args : Array Value) (places : Array Place) : EvalM (Array Expr) := do
  charge (6 * places.size)
  let positions := Std.HashMap.ofList (places.map (·.path)).zipIdx.toList
  args.mapIdxM fun index arg => (·.expr) <$> markedAt positions #[index] arg

end LungoWorker.Sample
