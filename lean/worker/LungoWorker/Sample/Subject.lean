module
public import LungoWorker.Interface
public import LungoWorker.Sample.Chance

/-! The call of an export that is sampled, and how Rust makes that call. -/

public section
namespace LungoWorker.Sample
open Lean Meta

structure Subject where
  name : Name
  /-- The call as a closed function of values and proofs. -/
  call : Expr
  arity : Nat
  /-- The text of the call around the parameters that are not proofs. -/
  words : Array String
  /-- What Rust passes or gets beyond those and the answer, as functions of the parameters and the answer. -/
  extras : Array Expr := #[]
  calls : Array Bridge.Samples.Call

private def wordsOf (name : Name) (params : Array Expr) : MetaM (Array String) := do
  let mut words := #[toString (privateToUserName name)]
  for param in params do
    let decl ← param.fvarId!.getDecl
    let add (words : Array String) (text : String) : Array String := words.modify (words.size - 1) (· ++ text)
    if ← isProp decl.type then words := if decl.binderInfo.isExplicit then add words " _" else words
    else if decl.binderInfo.isExplicit then words := (add words " ").push ""
    else words := (add words s!" ({decl.userName.eraseMacroScopes} := ").push ")"
  return words

/-- Applies `call` to all its arguments, with `Nat` for each type, and runs `action` on the others. -/
private partial def applyAll {α : Type} (call : Expr) (params : Array Expr) (action : Array Expr → Expr → MetaM α) : MetaM α := do
  let .forallE name type _ binder ← whnf (← inferType call) | action params call
  if ← isTypeFormerType type then
    unless ← isDefEq type (.sort .one) do throwError "it is about types in a higher universe"
    applyAll (call.app (mkConst ``Nat)) params action
  else withLocalDecl name binder type.cleanupAnnotations fun param => applyAll (call.app param) (params.push param) action

/-- The subject for `function`. Fails with the reason if there is none. -/
def subjectOf (function : Bridge.Function) : MetaM Subject := do
  let name := function.name.constant
  unless function.signature.effect == .Pure do throwError "it is an action"
  if function.is_unsafe then throwError "it is `unsafe`"
  applyAll (← mkConstWithFreshMVarLevels name) #[] fun params body => do
    let call ← instantiateMVars (← mkLambdaFVars params body)
    let call := call.replaceLevel fun level => if level.isMVar then some .zero else none
    let words ← wordsOf name params
    let count := words.size - 1
    let generics := .replicate function.signature.generics (.Builtin .Nat)
    return { name, call, arity := params.size, words, calls := #[{ edition := 1, generics, args := .range count, result := count }] }

/-- The literals in `name` and in what it reaches of the project, the code that runs in its place included. -/
partial def hintsOf (scope : Scope) (cache : IO.Ref (NameMap (Hints × Array Name))) (name : Name) : CoreM Hints := do
  let env ← getEnv
  let mut (all, queue, position) := (({} : Hints), #[name], 0)
  while position < min queue.size 40 do
    let current := queue[position]!
    position := position + 1
    let (own, used) ← (← cache.get).find? current |>.getDM do
      let some info := env.find? current | pure ({}, #[])
      let terms := #[info.type] ++ (info.value? (allowOpaque := true)).toArray
      let others := (Compiler.getImplementedBy? env current).toArray ++ (match info with | .inductInfo type => type.ctors.toArray | _ => #[])
      let used := (others ++ terms.flatMap (·.getUsedConstants)).filter fun used =>
        !scope.inToolchain env used && !(env.find? used).any (·.isTheorem)
      let found := (((terms.forM Hints.collect).run ({}, {})).2.1, used)
      cache.modify (·.insert current found)
      pure found
    all := {
      numbers := all.numbers ++ own.numbers.filter (!all.numbers.contains ·)
      strings := all.strings ++ own.strings.filter (!all.strings.contains ·) }
    queue := used.foldl (fun queue next => if queue.contains next then queue else queue.push next) queue
  return all

end LungoWorker.Sample
