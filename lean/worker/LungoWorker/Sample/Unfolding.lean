module
public import Lean
public import LungoWorker.Scope

/-!
What the kernel unfolds in the place of a constant while it answers samples.

None of these changes an answer that the logic fixes. Each lets the kernel go on where it would wait for a proof to reduce, or
stops it where it could only get stuck or run out of memory. The kernel checks no types as it reduces, so
the terms here have none to speak of.
-/

public section
namespace LungoWorker.Sample
open Lean Meta

/-- An argument that reduction never looks at. -/
def unread : Expr := mkApp (mkConst ``lcProof) (mkConst ``True)

/-- `body` under `count` binders. -/
def lambdas (count : Nat) (body : Expr) : Expr := count.repeat (.lam `x unread · .default) body

def stopPrefix : Name := `_lungo_stop

/-- Ends reduction at once: the kernel asks for the type of a constant that does not exist, and fails with its name. -/
def stopAt (culprit : Name) : Expr :=
  mkApp3 (mkConst ``PUnit.rec [.one, .one]) unread unread (mkConst (stopPrefix.appendCore culprit))

/-- Ends reduction at once with `terms`: the kernel asks for the type of a number applied to them, and fails with that. -/
def stopWith (terms : Array Expr) : Expr :=
  mkApp3 (mkConst ``True.rec [.one]) unread unread (mkAppN (mkConst ``Nat.zero) terms)

/-- The culprit for a number or a collection that would take too much memory. -/
def tooLarge : Name := `_large

private def unless0 (excess value : Expr) : Expr :=
  mkApp4 (mkConst ``Bool.rec [.one]) unread (stopAt tooLarge) value (mkApp2 (mkConst ``Nat.beq) excess (mkRawNatLit 0))

private def maxBits : Expr := mkRawNatLit 16384
private def maxItems : Expr := mkRawNatLit 65536

/-- What the kernel computes by itself, whatever the definition says, and must not compute without bound. -/
private def builtIn? (name : Name) : Option Expr :=
  let op (name : Name) : Expr → Expr → Expr := mkApp2 (mkConst name)
  let (a, b) := (Expr.bvar 1, Expr.bvar 0)
  let guarded (excess : Expr) : Option Expr := lambdas 2 (unless0 excess (op name a b))
  match name with
  | ``Nat.pow => guarded (op ``Nat.shiftRight a (op ``Nat.div maxBits (.app (mkConst ``Nat.succ) b)))
  | ``Nat.shiftLeft => guarded (op ``Nat.add (op ``Nat.shiftRight a maxBits) (op ``Nat.sub b maxBits))
  | ``Nat.mul => guarded (op ``Nat.shiftRight (op ``Nat.lor a b) maxBits)
  -- These two would run compiled code.
  | `Lean.reduceBool | `Lean.reduceNat => stopAt name
  | _ => none

/-- `term`, which is made of `used`, with a bound on each such operation. -/
def bounded? (term : Expr) (used : Array Name) : Option Expr :=
  if used.any (builtIn? · |>.isSome) then term.replace (·.constName? >>= builtIn?) else none

/-- The position of an argument for which compiled code takes memory at once, though the kernel may never look at it. -/
private def sizeArgument? : Name → Option Nat
  | `ByteArray.emptyWithCapacity | `List.range => some 0
  | `Array.mkEmpty | `Array.emptyWithCapacity | `List.replicate | `List.range' | `List.ofFn | `Array.ofFn => some 1
  | `List.finRange => some 0
  | _ => none

/-- Each kind of fixed point, and the names that releases of Lean give the theorem which unfolds it by one step. -/
private def equations : List (Name × List Name) := [
  (`WellFounded.fix, [`WellFounded.fix_eq]),
  (`WellFounded.Nat.fix, [`WellFounded.Nat.fix_eq]),
  (`WellFounded.extrinsicFix, [`WellFounded.extrinsicFix_eq_apply]),
  (`Lean.Order.fix, [`Lean.Order.fix_eq]),
  -- These are about the function that `Loop.forIn` calls, which has changed its name too.
  (`Lean.Loop.forIn, [`repeatM.Internal.eq_of_monadTail, `repeatM_eq_of_monadTail, `whileM_eq_of_monadTail])]

/-- Before the name of a fixed point, the culprit when this Lean has no such theorem that can be used. -/
def noEquation : Name := `_equation

private def byEquation? (info : ConstantInfo) : MetaM (Option Expr) := do
  let env ← getEnv
  equations.findSomeM? fun (kind, names) => do
    let stuck := stopAt (noEquation.appendCore kind)
    let some equation := names.findSome? env.find? | return if info.name == kind then stuck else none
    unless equation.type.getForallBody.eq?.any (·.2.1.isAppOf info.name) do return none
    forallTelescope equation.type fun _ statement => do
      let some (_, left, right) := statement.eq? | return stuck
      let args := left.getAppArgs
      let value := lambdas args.size (right.abstract args)
      if value.hasFVar then return stuck
      return value.instantiateLevelParams (left.getAppFn.constLevels!.filterMap fun | .param name => name | _ => none)
        (info.levelParams.map .param)

/-- The rule of a recursor such as `Eq.rec`, `And.rec` or `Acc.rec`, which holds for any proof, since all are equal. -/
private def forAnyProof? (recursor : RecursorVal) : MetaM (Option Expr) := do
  let [rule] := recursor.rules | return none
  let ctor ← getConstInfoCtor rule.ctor
  unless ← isInductivePredicate ctor.induct do return none
  let known := recursor.numParams + recursor.numMotives + recursor.numMinors
  let arity := known + recursor.numIndices + 1
  let argument (position : Nat) : Expr := .bvar (arity - 1 - position)
  let fields ← forallTelescope ctor.type fun params result =>
    let indices := result.getAppArgs.extract ctor.numParams
    return (params.extract ctor.numParams).map fun field => (indices.idxOf? field).elim unread (argument <| known + ·)
  return lambdas arity (rule.rhs.beta ((Array.range known).map argument ++ fields))

/--
Definitions that push each item onto an array, which takes the kernel as many steps as the array is long. Each has the
theorem that gives its list of items at once, and that as its value.
-/
private def inOnePass? (env : Environment) (info : ConstantInfo) : Option Expr := do
  let array (type items : Expr) : Expr := mkApp2 (mkConst ``Array.mk [info.levelParams.head?.elim .zero .param]) type items
  let joined (rest : Expr) : Expr :=
    lambdas 3 (array (.bvar 2) (mkApp3 (mkConst ``List.append (info.levelParams.map .param)) (.bvar 2) (.proj ``Array 0 (.bvar 1)) rest))
  let (equation, value) ← match info.name with
    | `List.toByteArray => some (`List.data_toByteArray, lambdas 1 (.app (mkConst ``ByteArray.mk) (array (mkConst ``UInt8) (.bvar 0))))
    | `Array.append => some (`Array.toList_append, joined (.proj ``Array 0 (.bvar 0)))
    | `Array.appendList => some (`Array.toList_appendList, joined (.bvar 0))
    | _ => none
  guard (env.contains equation)
  return value

/-- The recursive definition that was written for `name`, if that is `partial`. The logic lets it have any value. -/
def partialBody? (env : Environment) (name : Name) : Option ConstantInfo := do
  guard (env.find? name matches some (.opaqueInfo _))
  env.find? (Compiler.mkUnsafeRecName name)

/-- The value that `info` is to have, if not its own. -/
def ruleFor? (info : ConstantInfo) : MetaM (Option Expr) := do
  match info with
  | .axiomInfo _ => return stopAt info.name
  | .opaqueInfo _ => return some <| (partialBody? (← getEnv) info.name).elim (stopAt info.name) (mkConst ·.name (info.levelParams.map .param))
  | .recInfo recursor => forAnyProof? recursor
  | .defnInfo { value, .. } =>
    if let some value := inOnePass? (← getEnv) info then return value
    let some position := sizeArgument? info.name | byEquation? info
    let args := (Array.range (position + 1)).reverse.map Expr.bvar
    return lambdas args.size (unless0 (mkApp2 (mkConst ``Nat.sub) (.bvar 0) maxItems) (mkAppN value args))
  | _ => return none

end LungoWorker.Sample
