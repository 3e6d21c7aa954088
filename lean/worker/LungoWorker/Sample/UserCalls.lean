module
public import LungoWorker.Sample.Generate
public import LungoWorker.Sample.Subject

/-! The calls that the user has written down as inputs. -/

public section
namespace LungoWorker.Sample
open Lean Meta Elab

structure OwnCall where
  /-- The file and line. -/
  place : String
  /-- The position of its subject. -/
  subject : Nat
  /-- One for each parameter of that. A proof that is left as `_` has none. -/
  args : Array (Option Expr)

/-- The most steps for the user's own call, who is willing to wait for it. -/
def ownLimit : Nat := 4000000

/-- Reads the call `text` of each of `subjects` that it fits. -/
def readCall (subjects : Array Subject) (place text : String) : MetaM (Array OwnCall) := do
  let fail {α : Type} (reason : MessageData) : MetaM α := throwError "{place}: {reason}"
  let stx ← match Parser.runParserCategory (← getEnv) `term text place with
    | .ok stx => pure stx
    | .error message => fail (message.drop (place.length + 1) |>.dropWhile (· != ' ') |>.drop 1).copy
  let term ← tryCatchRuntimeEx (handler := (fail ·.toMessageData)) <| Term.TermElabM.run' <| Term.withoutErrToSorry do
    let term ← Term.elabTerm stx none
    Term.synthesizeSyntheticMVarsUsingDefault
    Term.synthesizeSyntheticMVarsNoPostponing
    instantiateMVars term
  if term.hasSorry then fail "it has `sorry`; write `_` for a proof, and the kernel decides it"
  let name := term.getAppFn.constName
  let candidates := subjects.zipIdx.filter (·.1.name == name)
  if candidates.isEmpty then fail m!"`{text}` is not a call of a pure export"
  let calls ← candidates.filterMapM fun (subject, position) => withoutModifyingMCtx do
    let (args, _, call) ← lambdaMetaTelescope subject.call subject.arity
    unless call.getAppNumArgs == term.getAppNumArgs do fail m!"`{name}` needs all its arguments"
    unless ← (call.getAppArgs.zip term.getAppArgs).allM (fun (wanted, given) => isDefEq wanted given) do return none
    let args ← args.mapM fun arg => do
      let arg ← instantiateMVars arg
      if arg.hasMVar && !(← isProof arg) then fail "only a proof, and not one inside a value, may be left as `_`"
      return Option.filter (!·.hasMVar) arg
    return some { place, subject := position, args }
  if calls.isEmpty then fail m!"`{name}` is sampled at other types or instances; `cargo lungo inspect --samples` shows calls that fit"
  return calls

/-- The arguments of `call` as values, once the kernel has decided the proofs that are left out. -/
def OwnCall.values (call : OwnCall) (subject : Subject) : GenM (Array Value) := do
  let machine := (← readThe Evaluator).machine
  let mut values : Array Value := #[]
  for binder in ← bindersOf (← inferType subject.call) subject.arity, arg in call.args do
    let args := values.map (·.expr)
    let type := binder.type.instantiateRev args
    match binder.claims, arg with
    | none, some term => values := values.push (← evaluate type (← machine.prepare term) ownLimit)
    | claims, _ =>
      for claim in if arg.isSome then #[] else claims.getD #[] do
        let proposition ← ppExpr (claim.proposition.instantiateRev args)
        let some test := claim.test | throwThe Stop (.because s!"`{proposition}` cannot be decided; write its proof")
        if (← evaluate (mkConst ``Bool) (test.instantiateRev args) ownLimit).number == 0 then
          throwThe Stop (.because s!"`{proposition}` is false")
      values := values.push (proofOf type)
  return values

end LungoWorker.Sample
