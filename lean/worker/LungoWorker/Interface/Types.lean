module
public import LungoWorker.Interface.Instances
public import LungoWorker.Interface.Layout
public import LungoWorker.Interface.Library
public import LungoWorker.Interface.Maps
public import LungoWorker.Interface.Packing

/-! The Rust type of each Lean type. One that has no better is an opaque handle. -/

public section
namespace LungoWorker.Interface
open Lean Meta

/-- The most parameters that the runtime's function types have. -/
def maxClosureParams : Nat := 8

/-- A function type split at its world token. -/
structure Action where
  params : Array Expr
  /-- Whether it takes the world token. -/
  world : Bool
  error : Option Expr
  result : Expr

/-- Splits a whole telescope. Gives nothing for an action in some other `ST` than `IO`'s. -/
def actionOf? (params : Array Expr) (body : Expr) : MetaM (Option Action) := do
  let tokens ← params.filterM fun param => return (← whnfR (← inferType param)).isAppOf ``Void
  if tokens.isEmpty then return some { params, world := false, error := none, result := body }
  unless tokens == #[params.back!] do return none
  let action (σ : Expr) (error : Option Expr) (result : Expr) : MetaM (Option Action) :=
    return if ← isDefEq σ (mkConst ``IO.RealWorld) then some { params := params.pop, world := true, error, result } else none
  match_expr ← whnf body with
  | EST.Out ε σ α => action σ ε α
  | ST.Out σ α => action σ none α
  | _ => return none

/-- The inductive type that `type` unfolds to, if Rust may look inside its values. -/
def insideOf? (type : Expr) (forgotten : Array Expr) : MetaM (Option (InductiveVal × Expr)) := do
  let type ← whnf type
  let env ← getEnv
  let some (.inductInfo info) := type.getAppFn.constName?.bind env.find? | return none
  let args := type.getAppArgs
  let computed := info.ctors.any (storedAs? env · |>.isSome)
  if hasOwnRepresentation env info || (← isProp type) || !(args.extract info.numParams).all forgotten.contains
    || (computed && !(← (args.take info.numParams).allM isType)) then return none
  return some (info, type)

def isErased (type : Expr) : MetaM Bool := isProp type <||> isTypeFormerType type

/-- Whether `abstraction` is a map with its key, its value and its instances left open. -/
private def isAnyMap (abstraction : Abstraction) : Bool :=
  let { function, generics, bounds, forgotten, .. } := abstraction
  let body := function.getLambdaBody
  let isOpen (arg : Expr) : Bool := arg.isBVar || (arg.isAppOfArity ``Ord.compare 2 && arg.appArg!.isBVar)
  isMap body && generics == 2 && forgotten == 0 && !bounds.isEmpty && body.getAppArgs.all isOpen

private def kindOf (abstraction : Abstraction) (type : Expr) : BuildM Bridge.Kind := do
  if let some (kind, _) ← leafOf? type then return kind
  if isAnyMap abstraction then return .Map (some <| ← mapOperations type (← staticParams)) #[]
  if isCollection (← whnfR type) then return .Collection
  return if ← isOpaque type then .Opaque else .Ordinary

/-- The shape of the definition `id`, at these arguments. It has no check. -/
def shapeOfDef (id : Bridge.DefId) (args : Array Bridge.TyId) (family : Expr) (forgotten : Array Expr) : BuildM Shape := do
  let { head, description, .. } ← defAt id
  let packing ← if description.indices == 0 then pure none else some <$> Packing.ofHandle family forgotten
  return { ty := ← intern (.Named id args), packing, head := if description.kind matches .Ordinary | .Opaque | .Collection then head else .anonymous }

mutual

/--
The shape of `type`. With `exact`, a refinement or an index without variables becomes part of the Rust
type instead of a check, as it must where no check can run: inside a handle or a closure.
-/
partial def describe (type : Expr) (exact : Bool := false) : BuildM Shape := do
  let type ← whnfCore (← instantiateMVars type).cleanupAnnotations
  if let some (pinned, shape) := (← read).pinned then
    if pinned == type then return shape
    if pinned.occurs type then return ← describeNew type exact
  if let some shape := (← get).shapes.find? (type, exact) then return shape
  let shape ← describeNew type exact
  unless type.hasFVar do modify fun s => { s with shapes := s.shapes.insert (type, exact) shape }
  return shape

partial def describeNew (type : Expr) (exact : Bool) : BuildM Shape := do
  let unfolded ← whnf type
  let args := unfolded.getAppArgs
  let head := unfolded.getAppFn.constName
  let leaf (builtin : Bridge.Builtin) (check : Check := .always) : BuildM Shape :=
    return { ty := ← intern (.Builtin builtin), check }
  let collection (ty : Bridge.TyId → Bridge.Ty) (all : Expr → Expr → MetaM Expr) : BuildM Shape := do
    let element ← describe args[0]! exact
    return {
      ty := ← intern (ty element.ty), check := ← element.check.every unfolded all
      packing := ← element.packing.mapM (Packing.ofCollection head args[0]! · all) }
  let pair (ty : Bridge.TyId → Bridge.TyId → Bridge.Ty) : BuildM Shape := do
    let (first, second) := (← describe args[0]! exact, ← describe args[1]! exact)
    let free := first.check.isAlways && second.check.isAlways
    return {
      ty := ← intern (ty first.ty second.ty), check := ← if free then pure .always else checkFields unfolded exact
      packing := ← Packing.ofPair unfolded first.packing second.packing }
  if let some index := (← read).generics.idxOf? unfolded then
    return { ty := ← intern (.Param index) }
  if unfolded.isForall then
    return ← (← describeFunction? unfolded).getDM (describeNamed type exact)
  if let some builtin := builtins.lookup head then return ← leaf builtin
  match head with
  | ``Decidable => leaf .Bool .never
  | ``List => collection .List fun items test => mkAppM ``List.all #[items, test]
  | ``Option => collection .Option fun item test => mkAppM ``Option.all #[test, item]
  | ``Array => collection .Array fun items test => do
      mkAppM ``Array.all #[items, test, mkNatLit 0, ← mkAppM ``Array.size #[items]]
  | ``Prod => pair .Prod
  | ``Except => pair .Except
  | ``Task =>
    let some value ← exactly? args[0]! | describeNamed unfolded exact
    return { ty := ← intern (.Task value) }
  | _ =>
    if let some shape ← describeMap? unfolded then return shape
    if let some (_, leaf) ← leafOf? unfolded then return ← describeNamed leaf (exact := true)
    if let some slice ← sliceName? unfolded then return ← describeNamed slice exact
    let written ← whnfR type
    let isAlias := !written.isAppOf head && written.getAppFn.isConst
    if isRefinement unfolded then
      if isAlias && !(← inToolchain written.getAppFn.constName) then describeNamed written exact
      else if exact then describeNamed unfolded exact
      else describeRefinement unfolded
    else if !isAlias then describeNamed unfolded exact
    else if (← getEnv).find? head matches some (.inductInfo _) && !(← settlesIndices unfolded) then describeNamed unfolded exact
    else describeNamed written exact

/-- Whether `type` has indices and gives each a fixed value. A definition that does so is a type of its own. -/
partial def settlesIndices (type : Expr) : BuildM Bool := do
  unless !(← isOpen type) && !isCollection type do return false
  return (← boundedPattern exactly? type (forgetClosed := true)).forgotten > 0

partial def describeMap? (type : Expr) : BuildM (Option Shape) := OptionT.run do
  guard (isMap type && !(← getEnv).hasUnsafe type)
  let (key, value) := (← OptionT.mk (exactly? (type.getArg! 0)), ← OptionT.mk (exactly? (type.getArg! 1)))
  let pattern ← boundedPattern exactly? type (forgetClosed := false)
  let id ← OptionT.mk (m := BuildM) do
    unless isAnyMap pattern.toAbstraction do
      return ← if isClosedMap type then attempt? (defineUnusualMap type key) else pure none
    let id ← define pattern
    if isClosedMap type then discard <| attempt? (addKeyedOperations id type key)
    return some id
  return { ty := ← intern (.Named id #[key, value]) }

/-- The `TyId` of `type`, if it has one that needs no check. -/
partial def exactly? (type : Expr) : BuildM (Option Bridge.TyId) := do
  let shape ← describe type (exact := true)
  return if shape.check.isAlways && shape.packing.isNone then shape.ty else none

/--
Checks the fields of `type` that `suspect` picks out by their types, and its indices. Unless the value was
`packed`, nothing has compared the indices of its fields.
-/
partial def checkFields (type : Expr) (exact : Bool := false) (suspect : Expr → Bool := fun _ => true)
    (packed : Bool := true) : BuildM Check :=
  checkByCases type fun field unproved => do
    let fieldType ← inferType field
    if !suspect fieldType then return toExpr true
    if ← isProp fieldType then return ← decide? fieldType unproved
    let shape ← describe fieldType exact
    return if shape.packing.isSome && !packed then none else shape.check.on? field

partial def describeRefinement (type : Expr) : BuildM Shape := do
  let ctor := getStructureCtor (← getEnv) type.getAppFn.constName!
  let ctorType ← inferType (mkAppN (mkConst ctor.name type.getAppFn.constLevels!) type.getAppArgs)
  let baseType := (← whnf ctorType).bindingDomain!
  let base ← describe baseType
  return { ty := base.ty, check := ← checkFields type, packing := ← base.packing.mapM (Packing.ofRefinement type baseType ·) }

/-- The `Effect` of `action`, given the `TyId` of its error. -/
partial def effectOf? (action : Action) (typeOf? : Expr → BuildM (Option Bridge.TyId)) :
    BuildM (Option Bridge.Effect) := do
  let some error := action.error | return some (if action.world then .BaseIo else .Pure)
  if (← whnf error).isConstOf ``IO.Error then return some .Io
  return (← typeOf? error).map .Eio

/--
A function type that is not dependent. With `onlyCalledByLean` its parameters may lose their
invariants: Rust can do no harm by accepting more.
-/
partial def describeFunction? (type : Expr) (onlyCalledByLean : Bool := false) : BuildM (Option Shape) :=
  forallTelescopeReducing type fun params body => OptionT.run do
    let action ← OptionT.mk (m := BuildM) (actionOf? params body)
    guard (!params.isEmpty && action.params.size ≤ maxClosureParams && !(← isErased action.result))
    let params ← action.params.mapM fun param => OptionT.mk do
      let type ← inferType param
      if ← isErased type then return none
      if onlyCalledByLean then readably? type else exactly? type
    let effect ← OptionT.mk (effectOf? action exactly?)
    let result ← OptionT.mk (exactly? action.result)
    return { ty := ← intern (.Fn params effect result) }

/-- A `TyId` as which Rust can read a value of `type` that Lean passes as it is. -/
partial def readably? (type : Expr) : BuildM (Option Bridge.TyId) := do
  let shape ← describe type
  if shape.packing.isNone then return shape.ty else exactly? type

partial def describeNamed (type : Expr) (exact : Bool) : BuildM Shape := do
  -- An iterator's instances are about its state and its items together.
  let isWhole := (isIterator type || type.isAppOf ``Std.IterM) && !(type.getArg! 0).isFVar
  let tyOf? (arg : Expr) : BuildM (Option Bridge.TyId) := do
    if isWhole && !(← whnf arg).isFVar then return none else exactly? arg
  let mut pattern ← boundedPattern tyOf? type (forgetClosed := false)
  unless exact do
    let general ← boundedPattern tyOf? type (forgetClosed := true)
    if general.forgotten > pattern.forgotten then
      if (← defAt (← define general)).checkable then pattern := general
  let id ← define pattern
  let args ← pattern.typeArgs.mapM fun arg => return (← describe arg (exact := true)).ty
  let known := pattern.typeArgs ++ pattern.instanceArgs
  let shape ← shapeOfDef id args (pattern.function.beta known) pattern.forgottenArgs
  if pattern.forgotten == 0 || shape.packing.isSome then return shape
  unless (← defAt id).checkable do return { shape with check := .never }
  match ← checkForgotten pattern.toAbstraction with
  | .test test => return { shape with check := .test (test.beta (known ++ pattern.forgottenArgs)) }
  | check => return { shape with check }

/--
The check of a type, as a function of all its variables. It is made with the forgotten values
unknown, so it holds whichever of them the value was really built with.
-/
partial def checkForgotten (abstraction : Abstraction) : BuildM Check := abstraction.enter fun forgotten type => do
  let some (info, type) ← insideOf? type forgotten | return .never
  let params := type.getAppArgs.take info.numParams
  let suspects := forgotten.filter fun x => params.any (·.containsFVar x.fvarId!)
  if !suspects.isEmpty && (info.isRec || info.ctors.any isPrivateName) then return .never
  match ← checkFields type (suspect := fun field => suspects.any (field.containsFVar ·.fvarId!)) (packed := false) with
  | .test test => return .test (← mkLambdaFVars ((← staticParams) ++ forgotten) test)
  | check => return check

/-- The `DefId` of `pattern`. -/
partial def define (pattern : Pattern) : BuildM Bridge.DefId := do
  let abstraction := pattern.toAbstraction
  let { function, head, generics, bounds, forgotten } := abstraction
  -- With its argument forgotten, a generic type is another Rust type. So it is with its instance forgotten.
  let mark := if ← pattern.forgottenArgs.anyM (isType ·) then s!"/{generics}" else ""
  let identity := (← identityOf head function) ++ mark ++ (if bounds.isEmpty then "" else s!"+{bounds.size}")
  findOrDefine abstraction identity fun id => abstraction.enter fun indices type => do
    let held ← canHold indices
    let kind ← kindOf abstraction type
    modifyDef id ({ · with description.kind := kind, description.indices := if held then forgotten else 0 })
    let checkable ← if held then indices.allM fun index => return (← equality? (← inferType index)).isSome
      else pure (forgotten > 0) <&&> (return !(← checkForgotten abstraction) matches .never)
    modifyDef id ({ · with checkable })
    describeTypeDef id head kind indices type

partial def describeTypeDef (id : Bridge.DefId) (head : Name) (kind : Bridge.Kind) (forgotten : Array Expr) (type : Expr) :
    BuildM Unit := do
  let env ← getEnv
  let suffix := (← suffixOf type) ++ (if ← forgotten.anyM (isType ·) then #["Any"] else #[])
  let text ← if suffix.isEmpty && !head.isAnonymous then pure none else some <$> render type
  let name ← itemName head text suffix (atRoot := (!suffix.isEmpty || !kind matches .Ordinary) && (← inToolchain head))
  let inside ← if kind matches .Ordinary then insideOf? type forgotten else pure none
  let ctors ← inside.elim (pure #[]) fun (info, type) => info.ctors.toArray.mapM (describeConstructor · type)
  let declaredStruct := inside.any fun (info, _) => isStructure env info.name
  let hidden := !declaredStruct && inside.any fun (info, _) => info.ctors.any isPrivateName && !isPrivateName info.name
  let handle ← match kind, forgotten[0]?, inside with
    | .BitVec _, _, _ | .Fin _, _, _ => pure none
    | .Map .., _, _ | .Collection, _, _ => pure (some libraryInvariant)
    | .Opaque, _, _ => pure (some "it is `opaque`")
    | _, some index, _ => pure (some s!"its type depends on `{← render index}`")
    | _, _, none => pure (some (if type.isForall then "it is a function that Rust has no type for" else "Lean does not show what is in it"))
    | _, _, _ => pure (ctors.findSome? (·.2))
  let home := (← read).scope.moduleOf env head
  modifyDef id fun definition => { definition with description := { definition.description with
    name, handle, «module» := if text.isNone then home else none
    «structure» := declaredStruct || (ctors.size == 1 && !hidden), ctors := if hidden then #[] else ctors.map (·.1) } }

/-- The `Constructor` `name` of `type`, and why it is unfit for a plain type if it is. -/
partial def describeConstructor (name : Name) (type : Expr) : BuildM (Bridge.Constructor × Option String) := do
  let env ← getEnv
  let ctor ← getConstInfoCtor name
  let (layout, places) ← layoutOf ctor
  let applied := mkAppN (mkConst name type.getAppFn.constLevels!) (type.getAppArgs.take ctor.numParams)
  let isHidden (member : Name) : Bool := isPrivateName member && !isPrivateName ctor.induct
  let fields ← forallBoundedTelescope (← inferType applied) ctor.numFields fun fields _ =>
    (fields.zip places).mapM fun (field, place) => do
      let decl ← field.fvarId!.getDecl
      let projection := if isStructure env ctor.induct then getProjFnForField? env ctor.induct decl.userName else none
      let field : Bridge.Field := { name := binderName? decl.userName, projection, ty := none, place }
      let which := field.name.elim s!"a field of `{stemOf name}`" (s!"its field `{·}`")
      if projection.any isHidden then return (field, some s!"{which} is private")
      if place == .Erased || (← isErased decl.type) then
        return (field, some s!"{which} is {if ← isProp decl.type then "a proof" else "a type"}")
      let shape ← describe decl.type
      projection.forM document
      if shape.check.isAlways && shape.packing.isNone then return ({ field with ty := shape.ty }, none)
      -- A field is stored without its indices. It is shown once there is a function that packs it.
      return ({ field with ty := if shape.packing.isNone then shape.ty else none },
        some s!"Rust has no plain type for `{← render decl.type}`, the type of {which}")
  let make ← if (storedAs? env name).isSome && ctor.numFields > 0 then some <$> reference (name ++ `_override) else pure none
  let unfit := if isHidden name then some s!"its constructor `{stemOf name}` is private" else fields.findSome? (·.2)
  return ({ name := ← itemName name, layout, fields := fields.map (·.1), make }, unfit)

end

end LungoWorker.Interface
