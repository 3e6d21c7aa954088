module
public import LungoWorker.Interface.Instances
public import LungoWorker.Interface.Types.Define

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

/-- Whether `type` has indices and gives each a fixed value. A definition that does so is a type of its own. -/
def settlesIndices (type : Expr) : BuildM Bool := do
  unless !(← isOpen type) && !isCollection type do return false
  return (← boundedPattern d.exactly? type (forgetClosed := true)).forgotten > 0

def describeMap? (type : Expr) : BuildM (Option Shape) := OptionT.run do
  guard (isMap type && !(← getEnv).hasUnsafe type)
  let (key, value) := (← OptionT.mk (d.exactly? (type.getArg! 0)), ← OptionT.mk (d.exactly? (type.getArg! 1)))
  let pattern ← boundedPattern d.exactly? type (forgetClosed := false)
  let id ← OptionT.mk (m := BuildM) do
    unless isAnyMap pattern.toAbstraction do
      return ← if isClosedMap type then attempt? (defineUnusualMap type key) else pure none
    let id ← define d pattern
    if isClosedMap type then discard <| attempt? (addKeyedOperations id type key)
    return some id
  return { ty := ← intern (.Named id #[key, value]) }

def describeNamed (type : Expr) (exact : Bool) : BuildM Shape := do
  -- An iterator's instances are about its state and its items together.
  let isWhole := (isIterator type || type.isAppOf ``Std.IterM) && !(type.getArg! 0).isFVar
  let tyOf? (arg : Expr) : BuildM (Option Bridge.TyId) := do
    if isWhole && !(← whnf arg).isFVar then return none else d.exactly? arg
  let mut pattern ← boundedPattern tyOf? type (forgetClosed := false)
  unless exact do
    let general ← boundedPattern tyOf? type (forgetClosed := true)
    if general.forgotten > pattern.forgotten then
      if (← defAt (← define d general)).checkable then pattern := general
  let id ← define d pattern
  let args ← pattern.typeArgs.mapM fun arg => return (← d.describe arg (exact := true)).ty
  let known := pattern.typeArgs ++ pattern.instanceArgs
  let shape ← shapeOfDef id args (pattern.function.beta known) pattern.forgottenArgs
  if pattern.forgotten == 0 || shape.packing.isSome then return shape
  unless (← defAt id).checkable do return { shape with check := .never }
  match ← checkForgotten d pattern.toAbstraction with
  | .test test => return { shape with check := .test (test.beta (known ++ pattern.forgottenArgs)) }
  | check => return { shape with check }

end LungoWorker.Interface
