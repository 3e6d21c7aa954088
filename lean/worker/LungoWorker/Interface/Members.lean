module
import Lean.Meta.Structure
public import LungoWorker.Interface.Functions

/-! The functions that lungo adds to a type: getters that Rust cannot do alone, defaults, and Lean's instances. -/

public section
namespace LungoWorker.Interface
open Lean Meta
open Bridge (Function)

/-- A definition, inside its own `enter`. -/
private structure Subject where
  id : Bridge.DefId
  definition : Definition
  type : Expr
  indices : Array Expr
  shape : Shape

/-- The inductive type whose constructors are those of `subject`. -/
private def Subject.inside? (subject : Subject) : MetaM (Option (InductiveVal × Expr)) :=
  if subject.definition.isWrapper then pure none else insideOf? subject.type subject.indices

/-- The function `fun params => body` of `subject`. It also takes the instances and indices that it needs. -/
private def Subject.member (subject : Subject) (role : Bridge.Role) (stem : String) (params : Array Expr) (body : Expr)
    (result : Option Shape := none) : BuildM Function := do
  let own := subject.definition.description.name
  let name := { own with text := s!"{own.text}.{stem}", stem, constant := subject.definition.head ++ `_member }
  withInstancesOf (params ++ #[body, subject.type]) do
    let function ← Call.describe {
      name, role, params := (← staticParams) ++ subject.indices ++ params, body, result, owner := fun _ => pure subject.shape.ty
      receiver := fun slots => if role matches .New | .Coerce then none else slots.findIdx? (·.shape.any (·.ty == subject.shape.ty)) }
    -- A trait's method has no place for an index that no handle holds.
    guard (role matches .New || function.signature.params.countP (·.ty.isSome) == params.size)
    return function

/-- `casesOn` of `value`, to the type `result`. `arm` gets the tag and the fields of each constructor. -/
private def byCases (value result : Expr) (arm : Nat → Array Expr → BuildM Expr) : BuildM Expr := do
  let type ← whnf (← inferType value)
  let .const name levels := type.getAppFn | failure
  let info ← getConstInfoInduct name
  let params := type.getAppArgs.take info.numParams
  let family := mkAppN (mkConst name levels) params
  let motive ← forallTelescopeReducing (← inferType family) fun indices _ =>
    withLocalDeclD `value (mkAppN family indices) fun value => mkLambdaFVars (indices.push value) result
  let arms ← info.ctors.toArray.mapIdxM fun tag ctor => do
    forallBoundedTelescope (← inferType (mkAppN (mkConst ctor levels) params)) (← getConstInfoCtor ctor).numFields fun fields _ => do
      mkLambdaFVars fields (← arm tag fields)
  let cases := mkConst (mkCasesOnName name) ((← getLevel result) :: levels)
  return mkAppN cases (params.push motive ++ (type.getAppArgs.extract info.numParams).push value ++ arms)

/-- A reader for each field that is stored without its indices. It is for values of that constructor only. -/
private def fieldReaders (subject : Subject) (self : Expr) : BuildM (Array Function) := do
  let inside ← subject.inside?
  let isHidden (projection : Name) : Bool := isPrivateName projection && inside.all (!isPrivateName ·.1.name)
  let mut readers := #[]
  for ctor in subject.definition.description.ctors, tag in 0...* do
    for field in ctor.fields, position in 0...* do
      if field.ty.isSome || field.place == .Erased || field.projection.any isHidden then continue
      let reader? ← attempt? do
        let shape ← IO.mkRef (none : Option Shape)
        let any := mkConst ``NonScalar
        let packed (value : Expr) : BuildM Expr := do
          let described ← describe (← inferType value)
          shape.set (some { ty := described.ty })
          reinterpret any ((← described.packing.getDM failure).pack.beta #[value])
        let body ← match inside with
          | none => do packed (← mkExpectedTypeHint self (← (← wrapped? describer subject.type).getDM failure))
          | some (_, type) => do
            byCases (← mkExpectedTypeHint self type) any fun other fields =>
              if other == tag then packed fields[position]! else reinterpret any (toExpr ())
        withReader ({ · with pinned := (subject.type, subject.shape) }) do
          subject.member (.Field tag position) s!"field{tag}x{position}" #[self] body (← shape.get)
      let some reader := reader? | continue
      let ty := reader.signature.result
      modifyDef subject.id fun definition => { definition with
        description.ctors := definition.description.ctors.modify tag fun ctor =>
          { ctor with fields := ctor.fields.modify position ({ · with ty }) } }
      readers := readers.push { reader with is_unsafe := true }
  return readers

/-- The structure from those of its fields that have no default, if any has one. -/
private partial def withDefaults (subject : Subject) : BuildM Function := do
  let env ← getEnv
  let some (info, type) ← subject.inside? | failure
  guard (isStructure env info.name && !info.ctors.any isPrivateName)
  let names := getStructureFieldsFlattened env info.name (includeSubobjectFields := false)
  guard (names.any (getEffectiveDefaultFnForField? env info.name · |>.isSome))
  let levels := type.getAppFn.constLevels!
  let flat ← getConstInfo (mkFlatCtorOfStructCtorName info.ctors.head!)
  let rec fill (rest : Expr) (values params : Array Expr) : BuildM Function := do
    let some name := names[values.size]? | do
      guard (params.size < values.size && !(← isUnreliable rest))
      subject.member .New "new" params rest (some subject.shape)
    let valueOf (field : Name) : MetaM (Option Expr) := pure ((names.idxOf? field).bind (values[·]?))
    let default ← (getEffectiveDefaultFnForField? env info.name name).bindM fun default =>
      (instantiateStructDefaultValueFn? default levels type.getAppArgs valueOf : MetaM _)
    if let some (_, value) := default then return ← fill (rest.beta #[value]) (values.push value) params
    guard !(← isTypeFormerType rest.bindingDomain!)
    withLocalDeclD name rest.bindingDomain! fun param => fill (rest.beta #[param]) (values.push param) (params.push param)
  fill ((← instantiateValueLevelParams flat levels).beta type.getAppArgs) #[] #[]

/-- The functions that come from Lean's instances. Each fails if there is no such instance. -/
private def fromInstances (subject : Subject) (self other : Expr) : BuildM (Array (BuildM Function)) := do
  let type := subject.type
  let isCollection := subject.definition.description.kind matches .Collection
  let applying (cls : Name) (args : Array (Option Expr)) (action : Array Expr → Expr → BuildM Function) : BuildM Function := do
    let head ← mkConstWithFreshMVarLevels cls
    let (holes, _, _) ← forallMetaTelescope (← inferType head)
    for hole in holes, arg in args do arg.forM fun arg => do guard (← isDefEq hole arg)
    synthesising exactly? (← instantiateMVars (mkAppN head holes)) fun found => do action (← holes.mapM instantiateMVars) found
  let method (role : Bridge.Role) (cls function : Name) (params : Array Expr) (finish : Expr → MetaM Expr := pure) : BuildM Function :=
    applying cls #[type] fun _ found => do
      subject.member role (stemOf cls) params (← finish (← mkAppOptM function (#[some type, some found] ++ params.map some)))
  let items := applying ``ForIn #[mkConst ``Id [.zero], type] fun args found => do
    let (item, array) := (args[2]!, ← mkAppM ``Array #[args[2]!])
    let step ← withLocalDeclD `item item fun item => withLocalDeclD `items array fun items => do
      mkLambdaFVars #[item, items] (← mkAppM ``ForInStep.yield #[← mkAppM ``Array.push #[items, item]])
    let all ← mkAppOptM ``ForIn.forIn #[args[0]!, type, item, found, array, self, ← mkArrayLit item [], step]
    subject.member .Items "items" #[self] (← mkExpectedTypeHint all array)
  -- The one slice that `for` cannot visit.
  let bytes : BuildM Function := do
    subject.member .Items "items" #[self] (← mkAppM ``ByteArray.data #[← mkAppM `ByteSlice.toByteArray #[self]])
  let next : BuildM Function := do
    let iterator ← whnfR type
    guard (isIterator iterator)
    let item := iterator.appArg!
    applying ``Std.Iterator #[iterator.getArg! 0, mkConst ``Id [.zero], item] fun _ found => do
      let outcome ← mkAppM ``Prod #[← mkAppM ``Option #[item], type]
      let step ← mkAppOptM ``Std.Iter.step #[iterator.getArg! 0, item, found, self]
      let body ← byCases (.proj ``Subtype 0 step) (← mkAppM ``Option #[outcome]) fun _ fields => do
        if fields.isEmpty then return ← mkNone outcome
        let out ← if fields.size == 1 then mkNone item else mkSome item fields.back!
        mkSome outcome (← mkAppOptM ``Prod.mk #[none, type, out, (fields[0]! : Expr)])
      subject.member .Next "next" #[self] body
  let insert := applying ``Insert #[none, type] fun args found => withLocalDeclD `item args[0]! fun item => do
    subject.member .Insert "insert" #[self, item] (← mkAppOptM ``Insert.insert #[args[0]!, type, found, item, self])
  let contains := applying ``Membership #[none, type] fun args found => withLocalDeclD `item args[0]! fun item => do
    let claim ← mkAppOptM ``Membership.mem #[args[0]!, type, found, self, item]
    subject.member .Contains "contains" #[self, item] (← (← decide? claim #[]).getDM failure)
  let coerce := applying ``Coe #[mkConst ``String, type] fun _ found => withLocalDeclD `text (mkConst ``String) fun text => do
    subject.member .Coerce "coerce" #[text] (← mkAppOptM ``Coe.coe #[none, type, found, text])
  let display := method .ToString ``ToString ``ToString.toString #[self]
  let isHandle := subject.definition.description.handle.isSome
  -- A plain type has the rest only if it is put under `handles`, which nobody does with those of Lean's library.
  if !isHandle && (← inToolchain subject.definition.head) then return #[display]
  let debug := if isHandle && subject.definition.generics == 0 then #[method .Repr ``Repr ``reprStr #[self]] else #[]
  return debug ++ #[display, method .Equal ``BEq ``BEq.beq #[self, other], method .Hash ``Hashable ``Hashable.hash #[self],
    method .Compare ``Ord ``Ord.compare #[self, other] fun order => do mkAppM ``Nat.toUInt8 #[← mkAppM ``Ordering.ctorIdx #[order]],
    method .Empty ``EmptyCollection ``EmptyCollection.emptyCollection #[], insert, coerce,
    if isIterator (← whnfR type) then next else if type.isConstOf `ByteSlice then bytes else items]
    ++ if isCollection then #[contains] else #[]

/-- Between a type with fixed indices, and the handle that holds them. -/
private def conversions (subject : Subject) (self : Expr) : BuildM (Array (BuildM Function)) := do
  let generalise (type : Expr) : BuildM (Expr × Pattern × Shape) := do
    guard (type.getAppFn.isConst && !isRefinement type && !isCollection type)
    let pattern ← boundedPattern exactly? type .all
    guard (pattern.forgottenArgs.any (!·.isFVar))
    let shape ← describePattern describer pattern
    guard (shape.packing.isSome && shape.ty != subject.shape.ty)
    return (type, pattern, shape)
  let ofBody : BuildM (Expr × Pattern × Shape) := do
    let body ← whnf subject.type
    guard (subject.indices.isEmpty && !subject.definition.isWrapper && body != subject.type)
    generalise body
  let some (type, pattern, general) ← (OptionT.mk (attempt? (withoutNewTypes (generalise subject.type))) <|> OptionT.mk (attempt? ofBody)).run
    | return #[]
  let narrow := withLocalDeclD `value type fun value => withReader ({ · with pinned := (type, general) }) do
    guard !(← pattern.forgottenArgs.anyM makesClosure)
    subject.member .Narrow "narrow" #[value] (← mkExpectedTypeHint value subject.type) subject.shape
  return #[do subject.member .Widen "widen" #[self] (← mkExpectedTypeHint self type) general, narrow]

private def withSubject (id : Bridge.DefId) (action : Subject → Expr → BuildM (Array Function)) : BuildM (Array Function) := do
  let definition ← defAt id
  unless definition.description.kind matches .Ordinary | .Opaque | .Collection && definition.forgotten == definition.description.indices do return #[]
  definition.enter fun indices type => withLocalDeclD `self type fun self => do
    action { id, definition, type, indices, shape := ← ownShape id indices } self

/-- What a handle for the definition `id` needs to show its fields. -/
def describeReaders (id : Bridge.DefId) : BuildM (Array Function) := withSubject id fieldReaders

/-- The other functions that lungo adds to the definition `id`. -/
def describeMembers (id : Bridge.DefId) : BuildM (Array Function) := withSubject id fun subject self =>
  withLocalDeclD `other subject.type fun other => do
    let getters := subject.indices.mapIdx fun position index => do
      guard !(← isProof index)
      subject.member (.Index position) ((binderName? (← index.fvarId!.getUserName)).getD "index") #[self] index
    let members := getters.push (withDefaults subject) ++ (← conversions subject self) ++ (← fromInstances subject self other)
    withReader ({ · with pinned := (subject.type, subject.shape) }) (members.filterMapM attempt?)

end LungoWorker.Interface
