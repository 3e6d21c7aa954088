module
public import Lean.Meta.InferType
public import Lean.Meta.WHNF

/-!
How the values that an action takes and gives lie in memory.

The runtime builds and reads those values by hand, and Lean's IR calls them all `object`. So an action
that becomes fallible, or whose result gains a field, has the same signature there, and the old primitive
would corrupt memory. Names do not count, so that a renaming changes nothing.
-/

public section
namespace LungoWorker
open Lean Meta

/-- The types whose form in memory is not that of their definition. -/
private def builtIn : List Name := [`Nat, `Int, `String, `ByteArray, `FloatArray, `Float, `Float32,
  `UInt8, `UInt16, `UInt32, `UInt64, `USize, `Decidable, `Void]

/-- The same, for those that hold values of their last argument. -/
private def containers : List Name := [`Array, `Thunk, `Task, `IO.Promise, `ST.Ref]

/-- `within` has the inductive types that this one is a part of. -/
private partial def layout (within : List Expr) (type : Expr) : MetaM String := do
  let parts (within : List Expr) (binders : Array Expr) : MetaM (List String) := do
    let kept ← binders.toList.filterM fun x => return !(← isProof x) && !(← isTypeFormer x)
    kept.mapM fun x => inferType x >>= layout within
  let type ← whnfCore type
  if type.isForall then
    return ← forallTelescopeReducing type fun params result =>
      return s!"{← parts within params} -> {← layout within result}"
  let .const name levels := type.getAppFn | return "any"
  if builtIn.contains name then return toString name
  if containers.contains name && type.isApp then return s!"{name}({← layout within type.appArg!})"
  if let some depth := within.idxOf? type then return s!"up {depth}"
  let .inductInfo info ← getConstInfo name
    | (← unfoldDefinition? type).elim (pure "any") (layout within)
  let ctors ← info.ctors.mapM fun ctor => do
    let fields ← instantiateForall (← inferType (.const ctor levels)) (type.getAppArgs.extract 0 info.numParams)
    forallTelescope fields fun fields _ => parts (type :: within) fields
  match ctors with
  | [[only]] => return only
  | _ => return toString ctors

/-- A hash of the layout of `type`, if that is the type of an action. -/
def fingerprint? (type : Expr) : MetaM (Option String) := do
  let isWorld (x : Expr) : MetaM Bool := return (← inferType x).isAppOf `Void
  unless ← forallTelescopeReducing type fun params _ => params.anyM isWorld do return none
  return toString <| (← layout [] type).foldl (fun hash c => hash * 1000003 + c.val) (0 : UInt32)

end LungoWorker
