module
public import LungoWorker.Interface.Check
public import LungoWorker.Interface.Layout
public import LungoWorker.Interface.Maps
public import LungoWorker.Interface.Pattern

/-! The Rust type of each Lean type. One that has no better is an opaque handle. -/

public section
namespace LungoWorker.Interface
open Lean Meta

/-- The most parameters that the runtime's function types have. -/
def maxClosureParams : Nat := 8

private def builtins : List (Name × Bridge.Builtin) := [(``Bool, .Bool), (``Char, .Char),
  (``UInt8, .UInt8), (``UInt16, .UInt16), (``UInt32, .UInt32), (``UInt64, .UInt64), (``USize, .USize),
  (``Int8, .Int8), (``Int16, .Int16), (``Int32, .Int32), (``Int64, .Int64), (``ISize, .ISize),
  (``Float32, .Float32), (``Float, .Float), (``Nat, .Nat), (``Int, .Int), (``String, .String),
  (``ByteArray, .ByteArray), (``FloatArray, .FloatArray), (``PUnit, .Unit)]

/-- The structures that are one value and a proof, and that Rust sees as that value. -/
def isRefinement (type : Expr) : Bool := [``Fin, ``Subtype, ``BitVec, ``Vector].any type.isAppOf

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

private def displayOf (head : Name) (type : Expr) : BuildM (Option Bridge.DeclRef) := do
  let display ← attempt do
    let found ← synthInstance (← mkAppM ``ToString #[type])
    if (← inToolchain found.getAppFn.constName) || (← isUnreliable found) then failure
    withLocalDeclD `value type fun value => do
      compile (head ++ `display) ((← read).generics.push value) (← mkAppOptM ``toString #[type, found, value])
  return display.toOption

mutual

/--
The shape of `type`. With `exact`, a refinement or an index without variables becomes part of the Rust
type instead of a check, as it must where no check can run: inside a handle or a closure.
-/
partial def describe (type : Expr) (exact : Bool := false) : BuildM Shape := do
  let type ← whnfCore (← instantiateMVars type).cleanupAnnotations
  if let some shape := (← get).shapes[(type, exact)]? then return shape
  let shape ← describeNew type exact
  unless type.hasFVar do modify fun s => { s with shapes := s.shapes.insert (type, exact) shape }
  return shape

partial def describeNew (type : Expr) (exact : Bool) : BuildM Shape := do
  let unfolded ← whnf type
  let args := unfolded.getAppArgs
  let leaf (builtin : Bridge.Builtin) (check : Check := .always) : BuildM Shape :=
    return { ty := ← intern (.Builtin builtin), check }
  let collection (ty : Bridge.TyId → Bridge.Ty) (all : Expr → Expr → MetaM Expr) : BuildM Shape := do
    let element ← describe args[0]! exact
    return { ty := ← intern (ty element.ty), check := ← element.check.every unfolded all }
  let pair (ty : Bridge.TyId → Bridge.TyId → Bridge.Ty) : BuildM Shape := do
    let (first, second) := (← describe args[0]! exact, ← describe args[1]! exact)
    let free := first.check.isAlways && second.check.isAlways
    return { ty := ← intern (ty first.ty second.ty), check := ← if free then pure .always else checkFields unfolded exact }
  if let some index := (← read).generics.idxOf? unfolded then
    return { ty := ← intern (.Param index) }
  if unfolded.isForall then
    return ← (← describeFunction? unfolded).getDM (describeNamed type exact)
  let head := unfolded.getAppFn.constName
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
    if isMap unfolded && !(← getEnv).hasUnsafe unfolded then
      if let (some key, some value) := (← exactly? args[0]!, ← exactly? args[1]!) then
        if let .ok map ← attempt (mapIdOf unfolded key) then
          return { ty := ← intern (.Map map value) }
    let written ← whnfR type
    let isAlias := !written.isAppOf head && written.getAppFn.isConst
    if isRefinement unfolded then
      if isAlias && !(← inToolchain written.getAppFn.constName) then describeNamed written exact
      else if exact then describeNamed unfolded exact
      else describeRefinement unfolded
    else if (← getEnv).find? head matches some (.inductInfo _) || !isAlias then describeNamed unfolded exact
    else describeNamed written exact

/-- The `TyId` of `type`, if it has one that needs no check. -/
partial def exactly? (type : Expr) : BuildM (Option Bridge.TyId) := do
  let shape ← describe type (exact := true)
  return if shape.check.isAlways then shape.ty else none

/-- Checks the fields of `type` that `suspect` picks out by their types, and its indices. -/
partial def checkFields (type : Expr) (exact : Bool := false) (suspect : Expr → Bool := fun _ => true) :
    BuildM Check :=
  checkByCases type fun field unproved => do
    let fieldType ← inferType field
    if !suspect fieldType then return toExpr true
    if ← isProp fieldType then return ← decide? fieldType unproved
    return (← describe fieldType exact).check.on? field

partial def describeRefinement (type : Expr) : BuildM Shape := do
  let ctor := getStructureCtor (← getEnv) type.getAppFn.constName!
  let ctorType ← inferType (mkAppN (mkConst ctor.name type.getAppFn.constLevels!) type.getAppArgs)
  return { ty := (← describe (← whnf ctorType).bindingDomain!).ty, check := ← checkFields type }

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
      if onlyCalledByLean then return (← describe type).ty else exactly? type
    let effect ← OptionT.mk (effectOf? action exactly?)
    let result ← OptionT.mk (exactly? action.result)
    return { ty := ← intern (.Fn params effect result) }

partial def describeNamed (type : Expr) (exact : Bool) : BuildM Shape := do
  let isExact (arg : Expr) : BuildM Bool := return (← exactly? arg).isSome
  let mut pattern ← patternOf type (forgetClosed := false) isExact
  unless exact do
    let general ← patternOf type (forgetClosed := true) isExact
    if general.forgotten.size > pattern.forgotten.size then
      let id ← define general
      if (← get).defs[id]!.checkable then pattern := general
  let id ← define pattern
  let args ← pattern.typeArgs.mapM fun arg => return (← describe arg (exact := true)).ty
  let ty ← intern (.Named id args)
  let definition := { (← get).defs[id]! with abstraction := pattern.abstraction }
  let check ←
    if pattern.forgotten.isEmpty then pure .always
    else if !definition.checkable then pure .never
    else match ← checkForgotten definition with
      | .test test => pure (.test (test.beta (pattern.typeArgs ++ pattern.forgotten)))
      | check => pure check
  return { ty, check, head := pattern.head }

/--
The check of a `Definition`, as a function of all its variables. It is made with the forgotten values
unknown, so it holds whichever of them the value was really built with.
-/
partial def checkForgotten (definition : Definition) : BuildM Check := definition.enter fun forgotten type => do
  let some (info, type) ← insideOf? type forgotten | return .never
  let params := type.getAppArgs.take info.numParams
  let suspects := forgotten.filter fun x => params.any (·.containsFVar x.fvarId!)
  if !suspects.isEmpty && (info.isRec || info.ctors.any isPrivateName) then return .never
  match ← checkFields type (suspect := fun field => suspects.any (field.containsFVar ·.fvarId!)) with
  | .test test => return .test (← mkLambdaFVars ((← read).generics ++ forgotten) test)
  | check => return check

/-- The `DefId` of `pattern`. -/
partial def define (pattern : Pattern) : BuildM Bridge.DefId := do
  let { abstraction, head, typeArgs, forgotten } := pattern
  -- With its argument forgotten, a generic type is another Rust type.
  let mark := if ← forgotten.anyM (isType ·) then s!"/{typeArgs.size}" else ""
  let identity := (← identityOf head abstraction) ++ mark
  if let some id := (← get).defIds[identity]? then return id
  let definition : Definition := { abstraction, head, generics := typeArgs.size, forgotten := forgotten.size }
  let known ← (← get).defs.findIdxM? fun other =>
    pure (other.head == head && other.generics == definition.generics && other.forgotten == definition.forgotten)
      <&&> isDefEq other.abstraction abstraction
  let id := known.getD (← get).defs.size
  modify fun s => { s with defIds := s.defIds.insert identity id }
  if known.isSome then return id
  modify fun s => { s with defs := s.defs.push definition }
  let checkable := !forgotten.isEmpty && !((← checkForgotten definition) matches .never)
  modify fun s => { s with defs := s.defs.modify id ({ · with checkable }) }
  let description ← definition.enter (describeTypeDef head identity)
  modify fun s => { s with defs := s.defs.modify id ({ · with description }) }
  return id

partial def describeTypeDef (head : Name) (identity : String) (forgotten : Array Expr) (type : Expr) :
    BuildM Bridge.TypeDef := do
  let suffix := (← suffixOf type) ++ (if ← forgotten.anyM (isType ·) then #["Any"] else #[])
  let text ← if suffix.isEmpty && !head.isAnonymous then pure none else some <$> render type
  let name ← itemName head text suffix (atRoot := !suffix.isEmpty && (← inToolchain head))
  let inside ← insideOf? type forgotten
  let ctors ← inside.elim (pure []) fun (info, type) => info.ctors.mapM (describeConstructor · type)
  let env ← getEnv
  let isStruct := inside.any fun (info, _) => isStructure env info.name
  let hidden := !isStruct && inside.any (·.1.ctors.any isPrivateName)
  return {
    name, identity, params := (← read).generics.size, declared := false, «structure» := isStruct
    plain := inside.isSome && forgotten.isEmpty && ctors.all (·.2)
    ctors := if hidden && !inside.any (isPrivateName ·.1.name) then #[] else ctors.toArray.map (·.1)
    display := ← if forgotten.isEmpty then displayOf head type else pure none }

/-- The `Constructor` `name` of `type`, and whether it is fit for a plain type. -/
partial def describeConstructor (name : Name) (type : Expr) : BuildM (Bridge.Constructor × Bool) := do
  let env ← getEnv
  let ctor ← getConstInfoCtor name
  let (layout, places) ← layoutOf ctor
  let applied := mkAppN (mkConst name type.getAppFn.constLevels!) (type.getAppArgs.take ctor.numParams)
  let isHidden (member : Name) : Bool := isPrivateName member && !isPrivateName ctor.induct
  let fields ← forallBoundedTelescope (← inferType applied) ctor.numFields fun fields _ =>
    (fields.zip places).mapM fun (field, place) => do
      let decl ← field.fvarId!.getDecl
      let projection := if isStructure env ctor.induct then getProjFnForField? env ctor.induct decl.userName else none
      let visible := place != .Erased && !projection.any isHidden && !(← isErased decl.type)
      let shape ← if visible then some <$> describe decl.type else pure none
      if visible then modify fun s => { s with documented := s.documented ++ projection.toArray }
      let field : Bridge.Field := { name := binderName? decl.userName, projection, ty := shape.map (·.ty), place }
      return (field, shape.any (·.check.isAlways))
  let make ← if (storedAs? env name).isSome && ctor.numFields > 0 then some <$> reference (name ++ `_override) else pure none
  return ({ name := ← itemName name, layout, fields := fields.map (·.1), make }, !isHidden name && fields.all (·.2))

end

end LungoWorker.Interface
