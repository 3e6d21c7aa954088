module
public import LungoWorker.Interface.Advice
public import LungoWorker.Interface.Instances.Subclasses
public import LungoWorker.Interface.Monads
public import LungoWorker.Interface.Signature

/-!
The use of a definition that Rust gets.

| Parameter | Argument |
|---|---|
| a type | a Rust type parameter |
| an instance | a trait bound if it is about those, or else what Lean synthesises, or else a value |
| a monad | `IO`, under a transformer for each effect that it lacks |
| the state of `ST` | that of `IO` |
| a pattern to search text for | a string |
| a family of types | one Rust type parameter, whatever the index |
| a decidable predicate | a function to `Bool` |
| an implicit comparison on which a type depends | `compare` |
-/

public section
namespace LungoWorker.Interface
open Lean Meta

private def lacksInstance {α : Type} (info : ConstantInfo) (type : Expr) : BuildM α := do
  throwError "it needs an instance of `{← render type}`; {← specialisation info}"

private def lacksForm {α : Type} (info : ConstantInfo) (name : Name) (type : Expr) : BuildM α :=
  withLocalDeclD name type fun param => do
    throwError "Rust has no form for its parameter `{← render param} : {← render type}`; {← specialisation info}"

private def elaboratorTypes : List Name :=
  [``Core.Context, `Lean.Elab.Command.Context, ``Macro.Context, ``Environment]

/-- Whether the type `rest`, which is under one binder, has a parameter that decides that binder's variable. -/
private def isDecided (rest : Expr) (depth : Nat := 0) : Bool :=
  match rest with
  | .forallE _ type rest _ =>
    ([``Decidable, ``DecidablePred, ``DecidableRel].any type.getForallBody.isAppOf && type.hasLooseBVar depth) || isDecided rest (depth + 1)
  | _ => false

/-- The argument for a parameter of `type` before `rest`, if it is the type of a pattern or of a search for one. -/
private def forPattern? (type rest : Expr) : MetaM (Option Expr) := do
  let isSearch (e : Expr) : Bool := e.getAppFn.constName?.any (`String.Slice.Pattern).isPrefixOf
  if (rest.find? isSearch).isNone then return none
  let hole ← mkFreshExprMVar type
  forallTelescope (rest.instantiate1 hole) fun later _ => do
    for param in later do
      let goal ← inferType param
      unless isSearch goal && (← isClass? goal).isSome && goal.getAppArgs.contains hole do continue
      if goal.getArg! 0 == hole then return mkConst ``String
      discard <| withLocalDeclD `pattern (mkConst ``String) fun pattern =>
        trySynthInstance (mkApp3 goal.getAppFn (mkConst ``String) pattern hole)
      let state ← instantiateMVars hole
      unless state.hasMVar || state.hasFVar do return state
    return none

/-- Whether Rust can make a value of the structure `type` from data and closures of its own. -/
private partial def canBuild (type : Expr) : BuildM Bool := do
  let type ← whnf type
  let some ctor := getNonRecStructureCtor? (← getEnv) type.getAppFn.constName | return false
  if isPrivateName ctor.name then return false
  forallBoundedTelescope (← inferType (mkAppN (mkConst ctor.name type.getAppFn.constLevels!) type.getAppArgs)) ctor.numFields fun fields _ =>
    fields.allM fun field => do
      let type ← inferType field
      if ← isErased type then return false
      if (← whnf type).isForall then return (← describeFunction? describer type (onlyCalledByLean := true)).isSome
      pure (← isClass? type).isNone <||> canBuild type

/-- Applies `call` to all its arguments, and runs `action` on Rust's parameters and the result. -/
private partial def applyAll {α : Type} (info : ConstantInfo) (call : Expr) (params : Array Expr)
    (action : Array Expr → Expr → BuildM α) : BuildM α := do
  let .forallE name type rest binder ← whnf (← inferType call) | action params call.headBeta
  let next (arg : Expr) (added : Array Expr) : BuildM α := do
    let params := params ++ added
    applyAll info (call.app arg) (params ++ ((← read).instances.map (·.1)).filter (!params.contains ·)) action
  let withGeneric (name : Name) (type : Expr) (action : Expr → BuildM α) : BuildM α :=
    withLocalDeclD name type fun generic => do withGenerics ((← read).generics.push generic) (action generic)
  let ordinary : BuildM α := withLocalDecl name binder type fun param => next param #[param]
  let bare := (← instantiateMVars type).cleanupAnnotations.headBeta
  if ← isTypeFormerType bare then
    if let some argument ← forPattern? bare rest then return ← next argument #[]
  if ← isUniverse bare then
    let isThread ← withLocalDeclD name type fun σ => forallTelescopeReducing (rest.instantiate1 σ) fun later _ =>
      later.anyM fun param => do
        let type ← whnfR (← inferType param)
        return type == mkApp (mkConst ``Void) σ || (type.isAppOfArity ``MonadLiftT 2 && type.getArg! 0 == mkApp (mkConst ``ST) σ)
    return ← if isThread then next (mkConst ``IO.RealWorld) #[] else withGeneric name type fun generic => next generic #[generic]
  if ← isTypeFormerType bare then
    if ← isDefEq bare (← inferType (mkConst ``IO)) then
      let some stacked ← inStack? call | return ← next (mkConst ``IO) #[]
      return ← applyAll info stacked params action
    let (sort, predicate) ← forallTelescopeReducing bare fun indices sort => return (sort, ← mkForallFVars indices (mkConst ``Bool))
    let family (body : Array Expr → MetaM Expr) : MetaM Expr :=
      forallTelescopeReducing bare fun indices _ => do mkLambdaFVars indices (← body indices)
    if ← isUniverse sort then
      return ← withGeneric name sort fun generic => do next (← family fun _ => pure generic) #[generic]
    unless isDecided rest do lacksForm info name type
    return ← withLocalDeclD name predicate fun test => do
      next (← family fun indices => mkEq (mkAppN test indices) (toExpr true)) #[test]
  if binder.isInstImplicit || (!binder.isExplicit && (← isClass? bare).isSome) then
    -- A failure after the instance is found is about a later parameter, and must not be taken for the lack of it.
    let supply (source : (Expr → BuildM (Except Exception α)) → BuildM (Except Exception α)) : BuildM (Option α) := do
      let some outcome ← attempt? (source fun found => backtracking (next found #[])) | return none
      match outcome with
      | .ok value => return value
      | .error error => throw error
    let asBound := supply fun continuation => do
      let bound ← boundOf exactly? bare
      assumingAll exactly? [bound] do
        let found ← resolve exactly? bound
        guard (← isDefEq (← inferType found) bare)
        continuation found
    let synthesised := supply (synthesising exactly? bare)
    let (first, second) := if ← isAboutGeneric bare then (asBound, synthesised) else (synthesised, asBound)
    if let some value ← first then return value
    if let some value ← second then return value
    if binder.isInstImplicit && !(← isProp bare) then
      -- An instance that a type is built on, or that is about a value, must be Lean's.
      let isBuiltOn := rest.hasLooseBVars || rest.getForallBody.isSort
      unless !isBuiltOn && !(← isOpen bare) && (← attempt? (canBuild bare)) == some true do lacksInstance info bare
      let name := if name.hasMacroScopes then .mkSimple (stemOf bare.getAppFn.constName).decapitalize else name
      return ← withLocalDeclD name type fun param => next param #[param]
  if let .forallE _ compared (.forallE _ _ (.const ``Ordering _) _) _ := bare then
    if rest.hasLooseBVars && (← read).generics.contains compared && (!binder.isExplicit || type.isAutoParam) then
      let bound ← boundOf exactly? (← mkAppM ``Ord #[compared])
      return ← assumingAll exactly? [bound] do next (← mkCompare compared (← resolve exactly? bound)) #[]
  ordinary

/--
Runs `action` on the parameters that Rust passes to `info`, the world token among them, and on the call of
`info` in their terms. Fails with the reason if it has a parameter that Rust cannot supply.
-/
def withCallOf {α : Type} (info : ConstantInfo) (action : Array Expr → Expr → BuildM α) : BuildM α := do
  forallTelescopeReducing info.type fun params _ => params.forM fun param => do
    if elaboratorTypes.any (← whnf (← inferType param)).isConstOf then throwError "it runs inside Lean's elaborator"
  applyAll info (atLowestUniverses info) #[] fun params call => do
    let some { params := own, error, result, .. } ← actionOf? params (← inferType call) | action params call
    let result := if ← isType call then call else result
    let types ← ((← own.mapM (inferType ·)) ++ error.toArray.push result).filterM fun type => do
      not <$> isErased type <&&> return (← isClass? type).isNone
    withAgreements types do
      let added := ((← read).instances.map (·.1)).filter (!params.contains ·)
      action (own ++ added ++ params.extract own.size) call

end LungoWorker.Interface
