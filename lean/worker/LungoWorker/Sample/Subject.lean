module
public import LungoWorker.Bridge.Samples
public import LungoWorker.Interface

/-! The call of an export that is sampled, and how the Rust function makes that call. -/

public section
namespace LungoWorker.Sample
open Lean Meta Interface
open Bridge (TyId)
open Bridge.Samples (TypeArgument)

structure Subject where
  name : Name
  /-- The call as a closed function of values and proofs. -/
  call : Expr
  arity : Nat
  /-- The text of the call around the parameters that are not proofs. -/
  words : Array String
  /-- What Rust passes or gets beyond those and the answer, as functions of the parameters and the answer. -/
  extras : Array Expr
  rustCall : Bridge.Samples.Call
  deriving Inhabited

/-- The types at which a generic function is sampled, the best first. The module's own come after them. -/
private def preferred : List Bridge.Builtin :=
  [.Nat, .Int, .UInt64, .UInt32, .UInt8, .Int64, .Int32, .String, .Char, .Bool, .UInt16, .Int16, .Int8]

private def typeArgument? (id : TyId) : BuildM (Option (Nat × TypeArgument)) := do
  match ← tyAt id with
  | .Builtin builtin => return (preferred.idxOf? builtin).map (·, .Builtin builtin)
  | .Named id #[] => return some (preferred.length, .Named (← defAt id).description.identity)
  | _ => return none

/-- Extends `chosen`, which has a type for some type parameters, until Rust has an instance for each of `bounds`. -/
private def chooseTypes (known : Array Bridge.Bound) (chosen : Array (Option TyId)) :
    List Bridge.Bound → BuildM (Option (Array (Option TyId)))
  | [] => return chosen
  | bound :: rest => known.findSomeM? fun other => do
    unless other.class == bound.class do return none
    let mut chosen := chosen
    for wanted in bound.args, given in other.args do
      match ← tyAt wanted with
      | .Param index =>
        if chosen[index]!.all (· == given) then chosen := chosen.set! index given else return none
      | _ => if wanted != given then return none
    chooseTypes known chosen rest

/-- The instances that are about types for `typeArgument?` alone, the best first. -/
def plainInstances (interface : Bridge.Interface) : BuildM (Array Bridge.Bound) := do
  let ranked ← interface.instances.filterMapM fun { bound, .. } => do
    let ranks ← bound.args.mapM typeArgument?
    return (ranks.mapM id).map fun ranks => ((ranks.map (·.1)).sum, bound)
  return (ranked.insertionSort (·.1 < ·.1)).map (·.2)

/-- `terms` applied to `args`, with `free` for each universe that those leave open. -/
private def lowered (terms args : Array Expr) (free : Level) : MetaM (Array Expr) := do
  let names := (terms.foldl collectLevelParams {}).params.toList
  let levels ← mkFreshLevelMVars names.length
  let terms := terms.map (·.instantiateLevelParams names levels)
  let (params, _, _) ← lambdaMetaTelescope terms[0]! args.size
  unless ← (params.zip args).allM (fun (param, arg) => do isDefEq (← inferType param) (← inferType arg) <&&> isDefEq param arg) do
    throwError "it is about types in a higher universe"
  terms.mapM fun term => do
    Core.betaReduce <| (← instantiateMVars (term.beta args)).replaceLevel fun level => if level.isMVar then some free else none

/-- `pack`, in which a refinement is taken for its value by a projection, as the kernel needs, and not by a cast. -/
private def withoutCasts (pack : Expr) : MetaM Expr := Meta.transform pack fun e => do
  unless [``unsafeCast, copyOf ``unsafeCast].any (e.isAppOfArity · 3) do return .continue
  return .visit (.proj (← whnf e.getAppArgs[0]!).getAppFn.constName 0 e.appArg!)

/-- The text of a call around its values. `given` has the arguments that are the same in every sample. -/
private def wordsOf (name : Name) (params : Array Expr) (given : Array (Expr × Expr)) : MetaM (Array String) := do
  let mut words := #[toString (privateToUserName name)]
  for param in params do
    let decl ← param.fvarId!.getDecl
    let add (words : Array String) (text : String) : Array String := words.modify (words.size - 1) (· ++ text)
    let (before, after) := if decl.binderInfo.isExplicit then (" ", "") else (s!" ({decl.userName.eraseMacroScopes} := ", ")")
    if let some (_, arg) := given.find? (·.1 == param) then
      if decl.binderInfo.isInstImplicit || decl.userName.hasMacroScopes then continue
      words := add words (before ++ (← render arg) ++ after)
    else if ← isProp decl.type then words := if decl.binderInfo.isExplicit then add words " _" else words
    else words := (add words before).push after
  return words

/-- The subject for the export `function`, in the state that its interface was built in. Fails with the reason if there is none. -/
def subjectOf (instances : Array Bridge.Bound) (function : Bridge.Function) : BuildM Subject := do
  let name := function.name.constant
  unless function.signature.effect == .Pure do throwError "it is an action"
  if function.is_unsafe then throwError "it is `unsafe`"
  withCallOf (← getConstInfo name) fun params body => do
    let context ← read
    let some chosen ← chooseTypes instances (context.generics.map fun _ => none) (context.instances.map (·.2)).toList
      | throwError "no type without parameters has the instances that it needs"
    let chosen ← chosen.mapM (·.getDM (intern (.Builtin .Nat)))
    let bounds ← context.instances.mapM fun (_, bound) => do
      return { bound with args := ← bound.args.mapM fun arg => do if let .Param index ← tyAt arg then pure chosen[index]! else pure arg }
    let args ← inIsolation do return (← chosen.mapM (typeOf exactly?)) ++ (← bounds.mapM (resolve exactly?))
    let static ← staticParams
    let others := params.filter (!static.contains ·)
    let values ← others.filterM (notM <| isProof ·)
    withLocalDeclD `answer (← inferType body) fun answer => do
      -- A handle with indices is passed beside them.
      let mut (extras, positions) := (#[], #[])
      let passed := function.signature.params.filterMap fun param => param.ty.map fun _ => params[param.place]!
      for value in passed.push answer do
        let type := (← inferType value).cleanupAnnotations
        if let some { pack, .. } := (← if value == answer then describe type else describeParam type).packing then
          positions := positions.push (values.size + 1 + extras.size)
          extras := extras.push (← mkLambdaFVars (static ++ others.push answer) (← withoutCasts (pack.beta #[value])))
        else positions := positions.push (values.idxOf value)
      let general := #[← mkLambdaFVars (static ++ others) body] ++ extras
      let lowest ← lowered general args .zero
      -- In the lowest universe, a value of `PUnit` or `PProd` can be a proof.
      let data ← lambdaBoundedTelescope lowest[0]! others.size fun params _ => params.filterM (notM <| isProof ·)
      let terms ← if data.size == values.size then pure lowest else lowered general args (.succ .zero)
      let generics ← chosen.filterMapM fun type => return (← typeArgument? type).map (·.2)
      return {
        name, call := terms[0]!, extras := terms.extract 1, arity := others.size, words := ← wordsOf name params (static.zip args)
        rustCall := { generics, args := positions.pop, result := positions.back! } }

end LungoWorker.Sample
