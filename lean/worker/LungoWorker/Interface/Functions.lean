module
public import LungoWorker.Interface.Signature

/-! Definitions and constructors as functions that Rust can call. -/

public section
namespace LungoWorker.Interface
open Lean Meta

/-- A definition that fixes the first parameters of `info`, for which Lean then specialises it. -/
private def specialisation (info : ConstantInfo) (params : Array Expr) : MetaM String := do
  let mut arguments := ""
  for param in params do
    let decl ← param.fvarId!.getDecl
    if (← isTypeFormerType decl.type) && !decl.userName.hasMacroScopes then
      let choice := if ← isUniverse decl.type then "Nat" else if decl.type.getForallBody.isProp then "…" else "Id"
      arguments := arguments ++ s!" ({decl.userName} := {choice})"
  let suffix := if arguments.contains ":= Nat" then "Nat" else "'"
  return s!"`def {info.name.appendAfter suffix} := {info.name}{arguments}`"

private def elaboratorTypes : List Name :=
  [``Core.Context, ``Elab.Command.Context, ``Macro.Context, ``Environment]

/-- Fails if a parameter is of a kind that Rust cannot supply. -/
private def requireCallable (info : ConstantInfo) (params : Array Expr) : MetaM Unit := do
  for param in params do
    let decl ← param.fvarId!.getDecl
    if decl.binderInfo.isInstImplicit && !(← isProp decl.type) then
      throwError "it needs an instance of `{← render decl.type}`; \
        export a definition that supplies it, such as {← specialisation info params}"
  for param in params do
    let type ← inferType param
    if (← isTypeFormerType type) && !(← isUniverse type) then
      throwError "Rust has no form for its parameter `{← render param} : {← render type}`; \
        export a definition that supplies it, such as {← specialisation info params}"
    if elaboratorTypes.any (← whnf type).isConstOf then throwError "it runs inside Lean's elaborator"

/-- Whether the compiler runs another definition in the place of `info`. -/
private def isReplaced (info : ConstantInfo) : CoreM Bool := do
  let env ← getEnv
  let call := mkConst info.name (info.levelParams.map .param)
  return (Compiler.getImplementedBy? env info.name).isSome || (← Compiler.CSimp.replaceConstant env call) != call

/-- Compiled code with the whole telescope `params` that does what a call of `info` does. -/
private def targetOf (info : ConstantInfo) (params : Array Expr) : BuildM Bridge.DeclRef := do
  if (← isReplaced info) || (← arityOf? info.name) != some params.size then
    return ← compile info.name params (mkAppN (mkConst info.name (info.levelParams.map .param)) params)
  if let some reason ← obstacle? (← read).scope info.name then throwError reason
  reference info.name

/-- The use of the type `owner` that a function in its namespace without a receiver belongs to. -/
private def ownerOf? (owner : Name) (types : Array Expr) : BuildM (Option Bridge.TyId) := do
  let some info := (← getEnv).find? owner | return none
  unless (← isTypeFormerType info.type) && !(← isPropFormerType info.type) do return none
  let arity ← forallTelescopeReducing info.type fun params _ => pure params.size
  let mention := types.findSome? (·.find? fun e => e.isAppOfArity owner arity && !e.hasLooseBVars)
  if mention.isNone && (← inToolchain owner) then return none
  let shape ← attempt <| match mention with
    | some type => describe type
    | none => do describe (← mkAppOptM owner (.replicate arity (mkConst ``Unit)))
  return shape.toOption.filter (·.head == owner) |>.map (·.ty)

/-- The `Function` for the definition `info`. Fails with the reason if there can be none. -/
def describeDefinition (info : ConstantInfo) : BuildM Bridge.Function := forallTelescopeReducing info.type fun params body => do
  let env ← getEnv
  if isMarkedMeta env info.name then throwError "it is `meta`, so it exists only at compile time"
  if isNoncomputable env info.name && !(← isReplaced info) then throwError "it is noncomputable"
  requireCallable info params
  let action ← actionOf params body
  let target ← targetOf info params
  withGenericsOf action.params do
    let described ← describeParams info.name action.params
    let effect ← effectOf? action fun error => return (← describe error).ty
    let result ← describe action.result
    let space := info.name.getPrefix
    let receiver := described.findIdx? fun (_, shape) => !space.isAnonymous && shape.any (·.head == space)
    let owner ← match receiver with
      | some index => pure (described[index]!.2.map (·.ty))
      | none => ownerOf? space (#[action.result] ++ (← action.params.mapM (inferType ·)))
    let signature ← signatureOf (described.map (·.1)) effect.get! result.ty
    return { name := ← itemName info.name, owner, receiver, is_unsafe := info.isUnsafe, signature, target := .Call target }

/-- A `Function` for each constructor of the `TypeDef` `id` that Rust may use. -/
def describeConstructors (id : Bridge.DefId) : BuildM (Array Bridge.Function) := do
  (← get).defs[id]!.enter fun forgotten type => do
    let some (info, type) ← insideOf? type forgotten | return #[]
    if info.ctors.any isPrivateName && !isPrivateName info.name then return #[]
    let generics := (← read).generics
    let args ← generics.mapIdxM fun index _ => intern (.Param index)
    let result ← intern (.Named id args)
    let values := forgotten.filter fun x => !(type.getAppArgs.extract info.numParams).contains x
    let functions ← info.ctors.toArray.mapIdxM fun tag ctor => attempt do
      let applied := mkAppN (mkConst ctor type.getAppFn.constLevels!) (type.getAppArgs.take info.numParams)
      forallBoundedTelescope (← inferType applied) (← getConstInfoCtor ctor).numFields fun fields _ => do
        let params := generics ++ values ++ fields
        for param in values ++ fields do
          let type ← inferType param
          if (← isTypeFormerType type) && !(← isUniverse type) then failure
        withGenericsOf params do
          let signature ← signatureOf ((← describeParams ctor params).map (·.1)) .Pure result
          return {
            name := ← itemName ctor, owner := result, receiver := none, is_unsafe := false, signature
            target := .Construct tag : Bridge.Function }
    return functions.filterMap (·.toOption)

end LungoWorker.Interface
