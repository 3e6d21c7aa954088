module
public import LungoWorker.Interface.Types.Define
public import LungoWorker.Interface.Types.Handles

/-! The uses of types that have a Rust item: which item, at which arguments, and with what check. -/

public section
namespace LungoWorker.Interface
open Lean Meta

/-- The shape of the definition `id`, at these arguments. It has no check. -/
def shapeOfDef (id : Bridge.DefId) (args : Array Bridge.TyId) (family : Expr) (forgotten : Array Expr) : BuildM Shape := do
  let { head, description, .. } ← defAt id
  let packing ← if description.indices == 0 then pure none else some <$> Packing.ofHandle family forgotten
  return { ty := ← intern (.Named id args), packing, head := if description.kind matches .Ordinary | .Opaque | .Collection then head else .anonymous }

variable (d : Describer)

def describeMap? (type : Expr) : BuildM (Option Shape) := OptionT.run do
  guard (isMap type && !(← getEnv).hasUnsafe type)
  let (key, value) := (← OptionT.mk (d.exactly? (type.getArg! 0)), ← OptionT.mk (d.exactly? (type.getArg! 1)))
  let pattern ← boundedPattern d.exactly? type
  let id ← OptionT.mk (m := BuildM) do
    unless isAnyMap pattern.toAbstraction do
      return ← if isClosedMap type then attempt? (defineUnusualMap type key) else pure none
    let id ← define d pattern
    if isClosedMap type then discard <| attempt? (addKeyedOperations id type key)
    return some id
  return { ty := ← intern (.Named id #[key, value]) }

/-- The shape of the use of a type that `pattern` is. -/
def describePattern (pattern : Pattern) : BuildM Shape := do
  let id ← define d pattern
  let args ← pattern.typeArgs.mapM fun arg => return (← d.describe arg (exact := true)).ty
  let known := pattern.typeArgs ++ pattern.instanceArgs
  let shape ← shapeOfDef id args (pattern.function.beta known) pattern.forgottenArgs
  if pattern.forgotten == 0 || shape.packing.isSome then return shape
  unless (← defAt id).checkable do return { shape with check := .never }
  match ← checkForgotten d pattern.toAbstraction with
  | .test test => return { shape with check := .test (test.beta (known ++ pattern.forgottenArgs)) }
  | check => return { shape with check }

/-- `type` with each argument that is a closed number written out, so that it has one name however it is spelt. -/
private def withNumerals (type : Expr) : MetaM Expr := do
  let args ← type.getAppArgs.mapM fun arg => do
    unless !arg.hasFVar && (← whnfR (← inferType arg)).isConstOf ``Nat do return arg
    return (← evalNat arg <|> evalNat (← whnfR arg) |>.run).elim arg mkNatLit
  return mkAppN type.getAppFn args

/--
The shape of a type that has a Rust item. Closed indices are part of that item if it is `exact` or can then be plain,
and otherwise a handle holds them.
-/
def describeNamed (type : Expr) (exact : Bool) : BuildM Shape := do
  let type ← withNumerals type
  -- An iterator's instances are about its state and its items together.
  let isWhole := (isIterator type || type.isAppOf ``Std.IterM) && !(type.getArg! 0).isFVar
  let tyOf? (arg : Expr) : BuildM (Option Bridge.TyId) := do
    if isWhole && !(← whnf arg).isFVar then return none else d.exactly? arg
  let pattern ← boundedPattern tyOf? type
  if exact then return ← describePattern d pattern
  let general ← boundedPattern tyOf? type .values
  if general.forgotten ≤ pattern.forgotten then return ← describePattern d pattern
  let asPlain : BuildM Shape := do
    guard (pattern.forgotten == 0)
    guard (← isPlain (← define d pattern))
    describePattern d pattern
  if let some shape ← attempt? asPlain then return shape
  describePattern d (if (← defAt (← define d general)).checkable then general else pattern)

end LungoWorker.Interface
