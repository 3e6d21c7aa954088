module
public import LungoWorker.Interface.Instantiate

/-! Definitions and constructors as functions that Rust can call. -/

public section
namespace LungoWorker.Interface
open Lean Meta
open Bridge (Function)

/-- A Lean term that is to become a `Function`. -/
structure Call where
  name : Bridge.Name
  role : Bridge.Role
  /-- The world token is the last, if there is one. -/
  params : Array Expr
  body : Expr
  /-- The shape of the result, if it is not that of its type. -/
  result : Option Shape := none
  /-- Finds the receiver among the parameters. -/
  receiver : Array Slot → Option Nat := fun _ => none
  /-- The owner, given the types of the result and the parameters. A receiver's type takes its place. -/
  owner : Array Expr → BuildM (Option Bridge.TyId)
  /-- What runs `body` without a wrapper, if the arguments are the parameters as they are. -/
  direct : BuildM (Option Bridge.Target) := pure none

def Call.describe (call : Call) : BuildM Function := do
  let hint := call.name.constant
  let action ← actionOf call.params (← inferType call.body)
  let token := call.params.extract action.params.size
  let slots ← slotsOf action.params
  let some effect ← effectOf? action readably? | throwError "the type of its error depends on an argument"
  let result ← call.result.getDM (namingType action.result (Interface.describe action.result))
  let receiver := call.receiver slots
  let owner ← match receiver with
    | some index => pure (slots[index]!.shape.map (·.ty))
    | none => call.owner (#[action.result] ++ (← action.params.mapM (inferType ·)))
  let body ← match result.packing with
    | none => pure call.body
    | some { pack, type, .. } =>
      if token.isEmpty then pure (pack.beta #[call.body]) else
      let monad := action.error.elim (mkConst ``BaseIO) (mkApp (mkConst ``EIO))
      pure (mkAppN (← mkAppOptM ``Functor.map #[monad, none, action.result, type, pack, call.body.appFn!]) token)
  withPackedSlots slots receiver (call.role matches .Export) fun slots translate => do
    let params := slots.map (·.variable) ++ token
    let direct ← if params == call.params && result.packing.isNone then call.direct else pure none
    let target ← direct.getDM (.Call <$> compile hint params (translate body))
    return {
      name := call.name, role := call.role, owner, is_unsafe := false, target
      receiver := slots.findIdx? fun slot => receiver == slot.place && slot.shape.isSome
      signature := ← signatureOf (← paramsOf hint slots) effect result.ty }

/-- Whether the compiler runs another definition in the place of `info`. -/
private def isReplaced (info : ConstantInfo) : CoreM Bool := do
  let env ← getEnv
  let call := mkConst info.name (info.levelParams.map .param)
  return (Compiler.getImplementedBy? env info.name).isSome || (← Compiler.CSimp.replaceConstant env call) != call

/-- The use of the type `owner` that a function in its namespace without a receiver belongs to. -/
private def ownerOf? (owner : Name) (types : Array Expr) : BuildM (Option Bridge.TyId) := do
  let some info := (← getEnv).find? owner | return none
  unless (← isTypeFormerType info.type) && !(← isPropFormerType info.type) do return none
  let arity ← forallTelescopeReducing info.type fun params _ => pure params.size
  let mention := types.findSome? (·.find? fun e => e.isAppOfArity owner arity && !e.hasLooseBVars)
  if mention.isNone && ((← inToolchain owner) || isClass (← getEnv) owner) then return none
  let shape ← attempt? do
    if let some type := mention then return ← describe type
    if let some shape ← attempt? do describe (← mkAppOptM owner (.replicate arity (mkConst ``Unit))) then return shape
    -- Its arguments are not all types. Any types will do for those that are.
    let shape ← inIsolation (withCallOf info fun _ type => describe type)
    let .Named id args ← tyAt shape.ty | failure
    return { shape with ty := ← intern (.Named id (← args.mapM fun _ => intern (.Builtin .Unit))) }
  return shape.filter (·.head == owner) |>.map (·.ty)

/-- The `Function` for the definition `info`. Fails with the reason if there can be none. -/
def describeDefinition (info : ConstantInfo) : BuildM Function := do
  let env ← getEnv
  if isMarkedMeta env info.name then throwError "it is `meta`, so it exists only at compile time"
  if isNoncomputable env info.name && !(← isReplaced info) then throwError "it is noncomputable"
  if info.name.isInternal then throwError "a part of its name starts with `_`, which marks it as internal; rename it"
  withCallOf info fun params body => do
    let space := info.name.getPrefix
    let direct : BuildM (Option Bridge.Target) := do
      if body.getAppArgs != params || (← isReplaced info) || (← arityOf? info.name) != some params.size then return none
      return some (.Call (← reference info.name))
    if body.getAppArgs != params then restsOn info.name body
    let function ← Call.describe {
      name := ← itemName info.name, role := .Export, params, body, direct, owner := ownerOf? space
      receiver := fun slots => slots.findIdx? fun slot => !space.isAnonymous && slot.shape.any (·.head == space) }
    return { function with is_unsafe := info.isUnsafe }

/-- The shape of the definition `id` inside its own `enter`, with these values for what it forgets. -/
def ownShape (id : Bridge.DefId) (forgotten : Array Expr) : BuildM Shape := do
  let definition ← defAt id
  shapeOfDef id (← paramTys definition.generics) (definition.function.beta (← staticParams)) forgotten

/-- The constructor of the synonym `id`, which is `type` with these values for what it forgets. -/
private def describeWrapping (id : Bridge.DefId) (forgotten : Array Expr) (type : Expr) : BuildM Function := do
  let some body ← wrapped? describer type | failure
  let result ← ownShape id forgotten
  withLocalDeclD `val body fun value => do
    Call.describe {
      name := (← defAt id).description.ctors[0]!.name, role := .Constructor 0, params := (← staticParams) ++ forgotten.push value
      body := ← mkExpectedTypeHint value type, result, owner := fun _ => pure result.ty, direct := pure (some (.Construct 0)) }

/-- A `Function` for each constructor of the `TypeDef` `id` that Rust may use. -/
def describeConstructors (id : Bridge.DefId) : BuildM (Array Function) := do
  let definition ← defAt id
  if definition.description.ctors.isEmpty then return #[]
  definition.enter fun forgotten type => do
    if definition.isWrapper then return (← attempt? (describeWrapping id forgotten type)).toArray
    let some (info, type) ← insideOf? type forgotten | return #[]
    if info.ctors.any isPrivateName && !isPrivateName info.name then return #[]
    let indices := type.getAppArgs.extract info.numParams
    let values := forgotten.filter (!indices.contains ·)
    let known ← staticParams
    let owner := (← ownShape id forgotten).ty
    let functions ← info.ctors.toArray.mapIdxM fun tag ctor => attempt? do
      let applied := mkAppN (mkConst ctor type.getAppFn.constLevels!) (type.getAppArgs.take info.numParams)
      forallBoundedTelescope (← inferType applied) (← getConstInfoCtor ctor).numFields fun fields built => do
        let params := known ++ values ++ fields
        for param in values ++ fields do
          let type ← inferType param
          if (← isTypeFormerType type) && !(← isUniverse type) then failure
        let actual := forgotten.map (·.replaceFVars indices (built.getAppArgs.extract info.numParams))
        let result ← ownShape id actual
        withGenericsOf params <| Call.describe {
          name := ← itemName ctor, role := .Constructor tag, params, body := mkAppN applied fields, result
          owner := fun _ => pure owner, direct := pure (some (.Construct tag)) }
    return functions.reduceOption

end LungoWorker.Interface
