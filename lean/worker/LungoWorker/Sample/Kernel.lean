module
public import LungoWorker.Sample.Unfolding
import all Lean.Environment
import all Lean.Shell

/-!
Lean's kernel as an evaluator, with a bound on each run.

Work is counted in the kernel's own steps and never by the clock, so that every machine gives up on the same inputs.
-/

public section
namespace LungoWorker.Sample
open Lean

/-- Why there is no value. -/
inductive Stop where
  /-- It takes too many steps or too much memory. -/
  | costly
  /-- It depends on the size of a word, which is not chosen yet. -/
  | wordSize
  /-- No input was found that meets a condition. -/
  | unmet (what : Expr)
  | because (reason : String)
  deriving Inhabited

structure Machine where
  scope : Scope
  /-- The kernel's own copy of the constants, in which `ruleFor?` has been applied to those that are prepared. -/
  constants : IO.Ref Kernel.Environment
  /-- For each prepared constant, the definitions of Lean's library below it that have `@[implemented_by]`. -/
  prepared : IO.Ref (Std.HashMap Name (Array Name))
  /-- The number of steps that the kernel had taken on this thread when it was last asked. -/
  clock : IO.Ref Nat

namespace Machine

private def install (machine : Machine) (info : ConstantInfo) : BaseIO Unit :=
  machine.constants.modify fun env =>
    -- From Lean 4.37 the imported constants are a tree, which has `override` and no `insert`.
    { env with constants := { env.constants with map₁ := by first
        | exact env.constants.map₁.insert info.name info
        | exact env.constants.map₁.override info.name info } }

/-- Makes `name` unfold to `value`, which may mention it. -/
def define (machine : Machine) (name : Name) (value : Expr) (levelParams : List Name := []) (type : Expr := unread) :
    BaseIO Unit :=
  machine.install (.defnInfo { name, levelParams, type, value, hints := .abbrev, safety := .unsafe })

private def wordSizeName : Name := ``System.Platform.getNumBits

/-- Sets the number of bits in a `USize`. Without one, whatever asks for it ends in `Stop.wordSize`. -/
def setWordSize (machine : Machine) (bits : Option Nat) : BaseIO Unit :=
  machine.define wordSizeName <| bits.elim (stopAt wordSizeName) fun bits =>
    lambdas 1 (mkApp4 (mkConst ``Subtype.mk [.one]) unread unread (mkRawNatLit bits) unread)

/-- Applies the rules to all that `names` can unfold to. Gives what Lean's library replaces among that. -/
partial def prepareAll (machine : Machine) (names : Array Name) : MetaM (Array Name) :=
  names.foldlM (init := #[]) fun found name => do
    let more ← (← machine.prepared.get)[name]?.getDM (visit name)
    return if more.isEmpty then found else found ++ more.filter (!found.contains ·)
where
  visit (name : Name) : MetaM (Array Name) := do
    machine.prepared.modify (·.insert name #[])
    let env ← getEnv
    let some info := env.find? name | return #[]
    if info.isTheorem then return #[]
    let rule ← ruleFor? info
    let some value := rule <|> info.value? | return #[]
    let used := value.getUsedConstants
    if let some changed := bounded? value used <|> rule then machine.define name changed info.levelParams info.type
    else unless env.isImportedConst name do machine.install info
    let below ← machine.prepareAll used
    let isReplaced := (Compiler.getImplementedBy? env name).isSome && machine.scope.inToolchain env name
    let replaced := if isReplaced then #[name] else if isExtern env name then #[] else below
    machine.prepared.modify (·.insert name replaced)
    return replaced

def new (scope : Scope) : MetaM Machine := do
  let machine : Machine := {
    scope, constants := ← IO.mkRef (← getEnv).toKernelEnv, clock := ← IO.mkRef 0
    prepared := ← IO.mkRef {(wordSizeName, #[])} }
  machine.setWordSize none
  -- The kernel unfolds a string literal to this.
  discard <| machine.prepareAll #[`String.ofList]
  return machine

/-- Makes `term` fit for `reduce`. -/
def prepare (machine : Machine) (term : Expr) : MetaM Expr := do
  let used := term.getUsedConstants
  discard <| machine.prepareAll used
  return (bounded? term used).getD term

/-- Reduces `term`, unless the thread's count of steps passes `last`. -/
@[noinline] private def whnfUntil (env : Environment) (last : Nat) (term : Expr) : IO (Except Kernel.Exception Expr) := do
  Internal.setMaxHeartbeat last.toUSize
  let outcome ← IO.lazyPure fun _ => Kernel.whnf env {} term
  Internal.setMaxHeartbeat 0
  return outcome

/--
The thread's count of steps, which is likely to be `guess` or up to `spread` less. Lean does not tell it, only
whether one more step would pass a limit. To hear no is slow, so this comes from above, in ever smaller strides.
Gives the count afterwards, and how many of those steps the asking took.
-/
private def readClock (env : Environment) (guess spread : Nat) : IO (Nat × Nat) := do
  let asked ← IO.mkRef 0
  let wasAtMost (count : Nat) : IO Bool := do
    let steps ← asked.modifyGet fun steps => (steps + 1, steps + 1)
    return (← whnfUntil env (count + steps) (mkConst ``Nat)).isOk
  let mut (most, stride) := (guess, max 1 (spread / 8))
  while !(← wasAtMost most) do (most, stride) := (most + 8 * stride, 8 * stride)
  let mut strides := 0
  while stride > 0 do
    if stride ≤ most && (← wasAtMost (most - stride)) then
      (most, strides) := (most - stride, strides + 1)
      if strides % 16 == 0 then stride := 8 * stride
    else (stride, strides) := (if stride == 1 then 0 else max 1 (stride / 10), 0)
  return (most + (← asked.get), ← asked.get)

private def stopFor (culprit : Name) : CoreM Stop := do
  if culprit == tooLarge then return .costly
  if culprit == wordSizeName then return .wordSize
  if noEquation.isPrefixOf culprit then
    return .because s!"lungo knows no theorem of this Lean that unfolds `{culprit.replacePrefix noEquation .anonymous}`"
  let env ← getEnv
  let name := privateToUserName culprit
  return .because <|
    if [`Float, `Float32].contains name.getRoot then s!"the kernel does not compute with floats, as `{name}` does"
    else if culprit == ``sorryAx then "it reaches `sorry`"
    else if (env.find? culprit).any (·.isAxiom) then s!"it reaches the axiom `{name}`"
    else s!"`{name}` is `opaque`"

/-- What the kernel gives in `run` if that takes `limit` steps at most, and the steps taken. `run` gets the last step allowed. -/
private def timed {α : Type} (machine : Machine) (limit : Nat) (run : Kernel.Environment → Nat → IO α) : IO (α × Nat) := do
  let constants ← machine.constants.get
  let env := Environment.ofKernelEnv constants
  -- The elaborator may have added to the count since, or reset it.
  let (start, _) ← readClock env (← machine.clock.get) 0
  let outcome ← run constants (start + limit)
  let (now, asked) ← readClock env (start + limit + 1) limit
  machine.clock.set now
  return (outcome, now - asked - start)

/-- The weak head normal form of the prepared `term` if that takes `limit` steps at most, and the steps taken. -/
def reduce (machine : Machine) (term : Expr) (limit : Nat) : CoreM (Except Stop Expr × Nat) := do
  let (outcome, steps) ← machine.timed limit fun env last => whnfUntil (.ofKernelEnv env) last term
  let outcome ← match outcome with
    | .ok value => pure (.ok value)
    | .error (.unknownConstant _ name) => .error <$> stopFor (name.replacePrefix stopPrefix .anonymous)
    | .error .deterministicTimeout | .error .deepRecursion | .error .excessiveMemory => pure (.error .costly)
    | .error _ => pure (.error (.because "the kernel gets stuck on it"))
  return (outcome, steps)

/-- The terms of the `stopWith` that the prepared `term` comes to, and the steps taken. -/
def stoppedWith (machine : Machine) (term : Expr) (limit : Nat) : IO (Option (Array Expr) × Nat) :=
  machine.timed limit fun env last => do
    let .error (.funExpected _ _ call) ← whnfUntil (.ofKernelEnv env) last term | return none
    return call.getAppArgs

/--
How often the kernel unfolds each constant as it reduces the prepared `term` to `true`, and the steps taken. It tells
that only of a declaration, so it is given one that holds if the term does.
-/
def unfoldings (machine : Machine) (term : Expr) (limit : Nat) : IO (Option (Array (Name × Nat)) × Nat) := do
  let (bool, run) := (mkConst ``Bool, mkConst `_lungo_run)
  machine.define run.constName! term [] bool
  let claim := Declaration.defnDecl {
    name := `_lungo_claim, levelParams := [], hints := .opaque, safety := .unsafe
    type := mkApp3 (mkConst ``Eq [.one]) bool (toExpr true) run, value := mkApp2 (mkConst ``Eq.refl [.one]) bool run }
  machine.timed limit fun env last => IO.lazyPure fun _ =>
    -- Later releases also take a limit on the depth.
    let checked : Except Kernel.Exception Kernel.Environment := by first
      | exact (env.enableDiag true).addDeclCore last.toUSize 0 claim none
      | exact (env.enableDiag true).addDeclCore last.toUSize claim none
    checked.toOption.map (·.diagnostics.unfoldCounter.toArray)

end Machine
end LungoWorker.Sample
