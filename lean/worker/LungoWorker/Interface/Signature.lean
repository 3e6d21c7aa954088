module
public import LungoWorker.Interface.Types

/-! The Rust signature of a definition, with a guard for each thing that its Rust types leave unsaid. -/

public section
namespace LungoWorker.Interface
open Lean Meta

/-- What a parameter of this type must satisfy, in the words of its proof field if it has one. -/
private def claimOf (name : Name) (type : Expr) : MetaM String := do
  let name := name.eraseMacroScopes
  let unfolded ← whnf type
  let about (base : Expr) (claim : Expr → MetaM Expr) : MetaM String :=
    withLocalDeclD name base fun value => do render (← claim value)
  let typed : MetaM String := return s!"{name} : {← render type}"
  unless isRefinement (← whnfR type) do return ← typed
  match_expr unfolded with
  | Fin bound => about (mkConst ``Nat) (mkLt · bound)
  | BitVec width => about (mkConst ``Nat) fun value => do mkLt value (← mkAppM ``HPow.hPow #[mkNatLit 2, width])
  | Subtype base predicate => if isRefinement (← whnf base) then typed else about base (pure <| predicate.beta #[·])
  | _ => typed

/-- The `Guard` of the last of `params`. One whose test cannot be compiled has no check. -/
private def guardOf (hint : Name) (params : Array Expr) (proposition : String) (test : Option Expr) :
    BuildM Bridge.Guard := do
  let check ← test.bindM fun test => return (← attempt (compile (hint ++ `check) params test)).toOption
  if let (some test, some _) := (test, check) then
    modify fun s => { s with checks := s.checks.insert hint (s.checks.getD hint #[] ++ test.getUsedConstants) }
  return { proposition, check }

private def paramOf (param : Expr) (ty : Option Bridge.TyId) (guard : Option Bridge.Guard := none) :
    MetaM Bridge.Param :=
  return { name := binderName? (← param.fvarId!.getUserName), ty, guard }

/-- The `Param` and shape of each of the `params` that Rust passes to the function `hint`. -/
def describeParams (hint : Name) (params : Array Expr) : BuildM (Array (Bridge.Param × Option Shape)) :=
  params.mapIdxM fun index param => do
    let type := (← inferType param).cleanupAnnotations
    let known := params.take (index + 1)
    if ← isProp type then
      let guard ← guardOf hint known (← render type) (← decide? type (params.extract index))
      return (← paramOf param none guard, none)
    if ← isTypeFormerType type then return (← paramOf param none, none)
    let callback ← if (← whnf type).isForall then describeFunction? type (onlyCalledByLean := true) else pure none
    let shape ← callback.getDM (describe type)
    if shape.check.isAlways then return (← paramOf param shape.ty, shape)
    let guard ← guardOf hint known (← claimOf (← param.fvarId!.getUserName) type) (shape.check.on? param)
    return (← paramOf param shape.ty guard, shape)

def signatureOf (params : Array Bridge.Param) (effect : Bridge.Effect) (result : Bridge.TyId) :
    BuildM Bridge.Signature :=
  return { generics := (← read).generics.size, params, effect, result }

/-- Runs `continuation` with the types among `params` as Rust type parameters. -/
def withGenericsOf {α : Type} (params : Array Expr) (continuation : BuildM α) : BuildM α := do
  withGenerics (← params.filterM fun param => do isUniverse (← inferType param)) continuation

/-- Splits the whole telescope of a definition, or says why Rust cannot call it. -/
def actionOf (params : Array Expr) (body : Expr) : MetaM Action := do
  let some action ← actionOf? params body | throwError "it runs in `ST`; export a definition that applies `runST` to it"
  return action

/-- The `Signature` of a Rust function that implements the `@[extern]` declaration `info`. -/
def externSignature (info : ConstantInfo) : BuildM Bridge.Signature := forallTelescopeReducing info.type fun params body => do
  let action ← actionOf params body
  let inexact : MessageData := "its result has an invariant that depends on its arguments"
  let described ← action.params.mapM fun param => do
    let type ← inferType param
    if ← isTypeFormerType type then throwError "it is generic over types"
    paramOf param (← if ← isProp type then pure none else some <$> (·.ty) <$> describe type)
  unless (← arityOf? info.name) == some params.size do throwError "its compiled code takes arguments that its type hides"
  let some effect ← effectOf? action exactly? | throwError inexact
  let some result ← exactly? action.result | throwError inexact
  signatureOf described effect result

end LungoWorker.Interface
