module
public import LungoWorker.Bridge.Samples
public import LungoWorker.Interface.Layout
public import LungoWorker.Sample.Kernel

/-!
How the values of each type lie in memory and are written, and how the kernel lists their parts.

A shape forgets indices and proofs, so one serves a whole family of types.
-/

public section
namespace LungoWorker.Sample
open Lean Meta
open Bridge.Samples (Shape ShapeId Variant)

structure Shapes where
  machine : Machine
  table : IO.Ref (Array Shape)
  /-- By the constant at the head of a type, and the shapes of its arguments. -/
  ids : IO.Ref (Std.HashMap (Name × List ShapeId) ShapeId)
  /-- For an inductive type, the shapes of the fields of each constructor, proofs and types included. -/
  fields : IO.Ref (Std.HashMap ShapeId (Array (Array ShapeId)))

def proofShape : ShapeId := 0
def typeShape : ShapeId := 1
def dependentShape : ShapeId := 2
/-- Of a type whose values cannot be made or read. -/
def foreignShape : ShapeId := 3
def natShape : ShapeId := 4

/--
`lister shape value next out` reduces to `next (out part₁ … partₙ)`. A part is the index of a constructor, a number,
or a term that is left as it is. So one run of the kernel, which shares its work, evaluates a whole value.
-/
def lister (shape : ShapeId) : Expr := mkConst (.num `_lungo_list shape)

def builtins : List (Name × Bridge.Builtin) := [(``Char, .Char), (``String, .String), (``ByteArray, .ByteArray),
  (``UInt8, .UInt8), (``UInt16, .UInt16), (``UInt32, .UInt32), (``UInt64, .UInt64), (``USize, .USize),
  (``Int8, .Int8), (``Int16, .Int16), (``Int32, .Int32), (``Int64, .Int64), (``ISize, .ISize), (``Int, .Int)]

/-- Each constructor of the inductive `type` with its parameters, and what is then left of its type. -/
def constructorsOf (info : InductiveVal) (type : Expr) : MetaM (Array (Expr × Expr)) :=
  info.ctors.toArray.mapM fun name => do
    let ctor := mkAppN (mkConst name type.getAppFn.constLevels!) (type.getAppArgs.take info.numParams)
    return (ctor, ← inferType ctor)

/-- For structures around one number or list: that core's type, a value around variable 0, and the core of variable 0. -/
partial def unwrap (type : Expr) (value : Expr := .bvar 0) : MetaM (Expr × Expr × Expr) := do
  let type ← whnf type
  if type.isConstOf ``Nat || type.isAppOf ``List then return (type, .bvar 0, value)
  let info ← getConstInfoInduct type.getAppFn.constName!
  let (ctor, ctorType) := (← constructorsOf info type)[0]!
  let (core, wrapped, read) ← unwrap ctorType.bindingDomain! (.proj info.name 0 value)
  return (core, mkAppN (ctor.app wrapped) (.replicate (ctorType.getForallArity - 1) unread), read)

/-- The text before, between and after the fields of `ctor`, of which `shown` tells those that have a value. -/
private def wordsOf (ctor : ConstructorVal) (fields : Array Expr) (shown : Array Bool) : MetaM (Array String) := do
  let stem := toString (ctor.name.updatePrefix .anonymous)
  let decls ← fields.mapM (·.fvarId!.getDecl)
  let label (decl : LocalDecl) : String := toString decl.userName.eraseMacroScopes
  let spell (first last : String) (around : Nat → LocalDecl → Option (String × String)) : Array String := Id.run do
    let mut words := #[first]
    for decl in decls, isShown in shown, index in 0...* do
      let some (before, after) := around index decl | continue
      words := words.modify (words.size - 1) (· ++ before ++ if isShown then "" else "_" ++ after)
      if isShown then words := words.push after
    return words.modify (words.size - 1) (· ++ last)
  let comma (index : Nat) : String := if index == 0 then "" else ", "
  match ctor.induct with
  | ``PUnit => return #["()"]
  | ``Fin | ``BitVec => return #["", ""]
  | ``Prod => return spell "(" ")" fun index _ => (comma index, "")
  | ``Subtype | ``Sigma | ``PSigma | ``PProd | ``Vector => return spell "⟨" "⟩" fun index _ => (comma index, "")
  | type =>
    if isStructure (← getEnv) type && !fields.isEmpty then
      return spell "{ " " }" fun index decl => (s!"{comma index}{label decl} := ", "")
    let name := if [``Bool, ``Option, ``Decidable].contains type then stem else "." ++ stem
    let words := spell s!"({name}" ")" fun index decl =>
      if decl.binderInfo.isExplicit then (" ", "") else if shown[index]! then (s!" ({label decl} := ", ")") else none
    return if words == #[s!"({name})"] then #[name] else words

namespace Shapes

/-- The lister of `shape`, from its body in terms of the value, the continuation and the output. -/
private def defineLister (shapes : Shapes) (shape : ShapeId) (body : Expr → Expr → Expr → Expr) : MetaM Unit := do
  let value := lambdas 3 (body (.bvar 2) (.bvar 1) (.bvar 0))
  discard <| shapes.machine.prepareAll value.getUsedConstants
  shapes.machine.define (lister shape).constName! value

private def listAsItIs (value next out : Expr) : Expr := next.app (out.app value)

def new (machine : Machine) : MetaM Shapes := do
  let table ← IO.mkRef #[.Hidden, .Hidden, .Dependent, .Hidden, .Builtin .Nat]
  let shapes : Shapes := { machine, table, ids := ← IO.mkRef {((``Nat, []), natShape)}, fields := ← IO.mkRef {} }
  for shape in [proofShape, typeShape, dependentShape, foreignShape] do shapes.defineLister shape listAsItIs
  shapes.defineLister natShape fun value next out =>
    let above := lambdas 2 (listAsItIs (.app (mkConst ``Nat.succ) (.bvar 1)) (.bvar 3) (.bvar 2))
    mkApp4 (mkConst ``Nat.rec [.one]) unread (listAsItIs (mkRawNatLit 0) next out) above value
  return shapes

/-- The shape for `key`. It has its number before `make` runs, which may come back to it. -/
private def intern (shapes : Shapes) (key : Name × List ShapeId) (make : ShapeId → MetaM Shape) : MetaM ShapeId := do
  if let some id := (← shapes.ids.get)[key]? then return id
  let id ← shapes.table.modifyGet fun table => (table.size, table.push .Hidden)
  shapes.ids.modify (·.insert key id)
  let shape ← make id
  shapes.table.modify (·.set! id shape)
  return id

private def listAll (parts : Array (ShapeId × Expr)) (next : Expr) : Expr :=
  parts.foldr (fun (shape, part) next => if shape == proofShape then next else mkApp2 (lister shape) part next) next

/-- Defines the lister of an inductive type whose constructors have these shapes of fields. -/
private def listByCases (shapes : Shapes) (id : ShapeId) (info : InductiveVal) (ctors : Array (Array ShapeId)) : MetaM Unit := do
  let levels := (← getConstInfo (mkCasesOnName info.name)).levelParams.map fun _ => Level.one
  shapes.defineLister id fun value next out =>
    if let (#[fields], 0) := (ctors, info.numIndices) then
      (listAll (fields.mapIdx fun index shape => (shape, .proj info.name index value)) next).app out
    else
      let arms := ctors.mapIdx fun tag fields =>
        let count := fields.size
        let out := if ctors.size == 1 then .bvar count else .app (.bvar count) (mkRawNatLit tag)
        lambdas count ((listAll (fields.mapIdx fun index shape => (shape, .bvar (count - 1 - index))) (.bvar (count + 1))).app out)
      mkAppN (mkConst (mkCasesOnName info.name) levels) ((Array.replicate (info.numParams + 1 + info.numIndices) unread).push value ++ arms)

/-- Whether a value is in memory just what its constructor was given. -/
private def isReadable (env : Environment) (info : InductiveVal) : Bool :=
  (info.name == ``Decidable || !Interface.hasOwnRepresentation env info) && info.ctors.all (Interface.storedAs? env · |>.isNone)

mutual

/-- The shape of `type`, which may have variables. -/
partial def shapeOf (shapes : Shapes) (type : Expr) : MetaM ShapeId := do
  if ← isProp type then return proofShape
  if ← isTypeFormerType type then return typeShape
  let type ← whnf type
  if type.isForall then return ← shapes.functionShape type
  let head := type.getAppFn.constName
  let around (shape : ShapeId → Shape) (body : ShapeId → Expr → Expr → Expr → Expr) : MetaM ShapeId := do
    let inner ← shapes.shapeOf type.getAppArgs[0]!
    shapes.intern (head, [inner]) fun id => shapes.defineLister id (body inner) *> pure (shape inner)
  let wrapper (key : List ShapeId) (shape : Shape) : MetaM ShapeId := shapes.intern (head, key) fun id => do
    let (core, _, read) ← unwrap type (.bvar 2)
    let core ← shapes.shapeOf core
    shapes.defineLister id fun _ => mkApp3 (lister core) read
    return shape
  match head with
  | ``Nat => return natShape
  | ``Int => shapes.intern (head, []) fun id => do
    shapes.listByCases id (← getConstInfoInduct head) #[#[natShape], #[natShape]]
    return .Builtin .Int
  | ``List =>
    let empty := lambdas 2 (listAsItIs (mkRawNatLit 0) (.bvar 1) (.bvar 0))
    let cons (item : ShapeId) : Expr :=
      lambdas 5 (mkApp3 (lister item) (.bvar 4) (.app (.bvar 2) (.bvar 1)) (.app (.bvar 0) (mkRawNatLit 1)))
    around .List fun item => mkApp7 (mkConst ``List.rec [.one, .zero]) unread unread empty (cons item)
  | ``Array =>
    let item ← shapes.shapeOf type.appArg!
    wrapper [item] (.Array item)
  | ``Task => around .Task fun inner value => mkApp3 (lister inner) (.proj head 0 value)
  | ``Thunk => around .Thunk fun inner value => mkApp3 (lister inner) (.app (.proj head 0 value) (mkConst ``Unit.unit))
  | ``Quot =>
    around (fun inner => .Data #[{ words := #["(Quot.mk _ ", ")"], layout := default, fields := #[(inner, .Whole)] }])
      fun inner value => mkApp8 (mkConst ``Quot.lift [.one, .one]) unread unread unread (lister inner) unread value
  | _ =>
    if let some builtin := builtins.lookup head then return ← wrapper [] (.Builtin builtin)
    let env ← getEnv
    let some (.inductInfo info) := env.find? head | return if type.hasFVar then dependentShape else foreignShape
    if isReadable env info then shapes.dataShape info type else return foreignShape

partial def functionShape (shapes : Shapes) (type : Expr) : MetaM ShapeId := forallTelescopeReducing type fun params result => do
  let params ← params.mapM fun param => do shapes.shapeOf (← inferType param)
  let result ← shapes.shapeOf result
  if (params.push result).contains dependentShape && type.hasFVar then return dependentShape
  shapes.intern (.anonymous, result :: params.toList) fun id => do
    shapes.defineLister id listAsItIs
    return .Function params result

partial def dataShape (shapes : Shapes) (info : InductiveVal) (type : Expr) : MetaM ShapeId := do
  let args := type.getAppArgs.take info.numParams
  let key ← args.mapM fun arg => do
    forallTelescopeReducing (← inferType arg) fun indices sort => do
      if sort.isSort && !sort.isProp then shapes.shapeOf (mkAppN arg indices).headBeta else pure dependentShape
  shapes.intern (info.name, key.toList) fun id => do
    let family := mkConst info.name type.getAppFn.constLevels!
    -- What the key does not tell of the arguments must not count.
    forallBoundedTelescope (← inferType family) info.numParams fun unknown _ => do
      let args := args.mapIdx fun index arg => if key[index]! == dependentShape then unknown[index]! else arg
      let variants ← (← constructorsOf info (mkAppN family args)).mapM fun (ctor, ctorType) => do
        let ctor ← getConstInfoCtor ctor.getAppFn.constName!
        let (layout, places) ← Interface.layoutOf ctor
        forallBoundedTelescope ctorType ctor.numFields fun fields _ => do
          let all ← fields.mapM fun field => do shapes.shapeOf (← inferType field)
          let words ← wordsOf ctor fields (all.map (· > typeShape))
          return (all, { words, layout, fields := (all.zip places).filter (·.1 > typeShape) : Variant })
      shapes.listByCases id info (variants.map (·.1))
      shapes.fields.modify (·.insert id (variants.map (·.1)))
      return .Data (variants.map (·.2))

end

end Shapes
end LungoWorker.Sample
