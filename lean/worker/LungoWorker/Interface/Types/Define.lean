module
public import LungoWorker.Interface.Instances
public import LungoWorker.Interface.Maps
public import LungoWorker.Interface.Types.Indices
public import LungoWorker.Interface.Types.Invariants
public import LungoWorker.Interface.Types.Synonyms

/-! The Rust item for a pattern: its name, its constructors, and whether it must be a handle. -/

public section
namespace LungoWorker.Interface
open Lean Meta

/-- Whether `abstraction` is a map with its key and its value left open, on instances that Rust picks. -/
def isAnyMap (abstraction : Abstraction) : Bool :=
  let { function, generics, bounds, forgotten, .. } := abstraction
  let body := function.getLambdaBody
  isMap body && generics == 2 && forgotten == 0 && !bounds.isEmpty && (body.getAppArgs.take 2) == #[.bvar (bounds.size + 1), .bvar bounds.size]

private def kindOf (abstraction : Abstraction) (type : Expr) : BuildM Bridge.Kind := do
  if let some (kind, _) ← leafOf? type then return kind
  if isAnyMap abstraction then return .Map (some <| ← mapOperations type (← staticParams)) #[]
  if isCollection (← whnfR type) then return .Collection
  return if ← isOpaque type then .Opaque else .Ordinary

variable (d : Describer)

/-- Whether `type` has indices and gives each a fixed value. A definition that does so is a type of its own. -/
def settlesIndices (type : Expr) : BuildM Bool := do
  unless !(← isOpen type) && !isCollection type do return false
  return (← boundedPattern d.exactly? type .all).forgotten > 0

/--
The body of `type`, if it is a synonym that Rust sees as a structure around that. One for a refinement, or for a type
with fixed indices, has the constructors of its body instead. One for what is no inductive type names that.
-/
def wrapped? (type : Expr) : BuildM (Option Expr) := do
  unless ← isToldApart type do return none
  let unfolded ← whnf type
  let hasConstructors ← if (← leafOf? unfolded).isSome then pure false
    else pure (isRefinement unfolded) <||> (pure (← insideOf? type #[]).isSome <&&> settlesIndices d unfolded)
  let isSealed := !unfolded.isFVar && !(unfolded.getAppFn.constName?.bind (← getEnv).find?).any (·.isInductive)
  if hasConstructors || isSealed then return none
  unfoldDefinition? type

/-- `field` with the Rust type of `type`, and why it is unfit for a plain type if it is. `which` names it. -/
private def describeField (field : Bridge.Field) (type : Expr) (which : String) : BuildM (Bridge.Field × Option String) := do
  let shape ← d.describe type
  if shape.check.isAlways && shape.packing.isNone then return ({ field with ty := shape.ty }, none)
  -- A field is stored without its indices. It is shown once there is a function that packs it.
  return ({ field with ty := if shape.packing.isNone then shape.ty else none },
    some s!"Rust has no plain type for `{← render type}`, the type of {which}")

/-- The `Constructor` of the synonym `head` for `body`, and why it is unfit for a plain type if it is. -/
private def describeWrapper (head : Name) (body : Expr) : BuildM (Bridge.Constructor × Option String) := do
  let (field, unfit) ← describeField d { name := "val", projection := none, ty := none, place := .Whole } body "its value"
  let name := { ← itemName (head ++ `mk) with constant := head }
  return ({ name, layout := { tag := 0, objects := 1, usizes := 0, scalar_bytes := 0 }, fields := #[field], make := none }, unfit)

/-- The `Constructor` `name` of `type`, and why it is unfit for a plain type if it is. -/
private def describeConstructor (name : Name) (type : Expr) : BuildM (Bridge.Constructor × Option String) := do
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
      projection.forM document
      describeField d field decl.type which
  let make ← if (storedAs? env name).isSome && ctor.numFields > 0 then some <$> reference (name ++ `_override) else pure none
  let unfit := if isHidden name then some s!"its constructor `{stemOf name}` is private" else fields.findSome? (·.2)
  return ({ name := ← itemName name, layout, fields := fields.map (·.1), make }, unfit)

private def describeTypeDef (id : Bridge.DefId) (head : Name) (kind : Bridge.Kind) (forgotten : Array Expr) (type : Expr)
    (wrapped : Option Expr) : BuildM Unit := do
  let env ← getEnv
  let suffix := (← suffixOf type) ++ (if ← forgotten.anyM (isType ·) then #["Any"] else #[])
  let text ← if suffix.isEmpty && !head.isAnonymous then pure none else some <$> render type
  let name ← itemName head text suffix (atRoot := (!suffix.isEmpty || !kind matches .Ordinary) && (← inToolchain head))
  let inside ← if kind matches .Ordinary && wrapped.isNone then insideOf? type forgotten else pure none
  let ctors ← inside.elim (wrapped.toArray.mapM (describeWrapper d head)) fun (info, type) => info.ctors.toArray.mapM (describeConstructor d · type)
  let declaredStruct := inside.any fun (info, _) => isStructure env info.name
  let hidden := !declaredStruct && inside.any fun (info, _) => info.ctors.any isPrivateName && !isPrivateName info.name
  let handle ← match kind, forgotten[0]? with
    | .BitVec _, _ | .Fin _, _ => pure none
    | .Map .., _ | .Collection, _ => pure (some libraryInvariant)
    | .Opaque, _ => pure (some "it is `opaque`")
    | _, some index => pure (some s!"its type depends on `{← render index}`")
    | _, _ =>
      if inside.isSome || wrapped.isSome then pure (ctors.findSome? (·.2))
      else pure (some (if type.isForall then "it is a function that Rust has no type for" else "Lean does not show what is in it"))
  let home := (← read).scope.moduleOf env head
  modifyDef id fun definition => { definition with description := { definition.description with
    name, handle, «module» := if text.isNone then home else none
    «structure» := declaredStruct || (ctors.size == 1 && !hidden), ctors := if hidden then #[] else ctors.map (·.1) } }

/-- The `DefId` of `pattern`. -/
def define (pattern : Pattern) : BuildM Bridge.DefId := do
  let abstraction := pattern.toAbstraction
  let { function, head, generics, bounds, forgotten } := abstraction
  -- With its argument forgotten, a generic type is another Rust type. So it is with its instance forgotten.
  let mark := if ← pattern.forgottenArgs.anyM (isType ·) then s!"/{generics}" else ""
  let identity := (← identityOf head function) ++ mark ++ (if bounds.isEmpty then "" else s!"+{bounds.size}")
  findOrDefine abstraction identity fun id => abstraction.enter fun indices type => do
    -- What no check of a structure's proofs can confirm, a later call can only compare.
    let isUnchecked := not <$> inToolchain head <&&> canHold indices <&&> return (← checkForgotten d abstraction) matches .never
    let held ← holdsIndices type indices <||> isUnchecked
    let body? ← wrapped? d type
    let kind ← if body?.isSome then pure .Ordinary else kindOf abstraction type
    modifyDef id ({ · with isWrapper := body?.isSome, description.kind := kind, description.indices := if held then forgotten else 0 })
    let checkable ← if held then indices.allM fun index => return (← equality? (← inferType index)).isSome
      else pure (forgotten > 0) <&&> (return !(← checkForgotten d abstraction) matches .never)
    modifyDef id ({ · with checkable })
    describeTypeDef d id head kind indices type body?

end LungoWorker.Interface
