module
public import LungoWorker.Interface.Types.Closures
public import LungoWorker.Interface.Types.Named

/-! The Rust type of each Lean type. One that has no better is an opaque handle. -/

public section
namespace LungoWorker.Interface
open Lean Meta

private def describeNew (d : Describer) (type : Expr) (exact : Bool) : BuildM Shape := do
  let unfolded ← whnf type
  let args := unfolded.getAppArgs
  let head := unfolded.getAppFn.constName
  let leaf (builtin : Bridge.Builtin) (check : Check := .always) : BuildM Shape :=
    return { ty := ← intern (.Builtin builtin), check }
  let collection (ty : Bridge.TyId → Bridge.Ty) (all : Expr → Expr → MetaM Expr) : BuildM Shape := do
    let element ← d.describe args[0]! exact
    return {
      ty := ← intern (ty element.ty), check := ← element.check.every unfolded all
      packing := ← element.packing.mapM (Packing.ofCollection head args[0]! · all) }
  let pair (ty : Bridge.TyId → Bridge.TyId → Bridge.Ty) : BuildM Shape := do
    let (first, second) := (← d.describe args[0]! exact, ← d.describe args[1]! exact)
    let free := first.check.isAlways && second.check.isAlways
    return {
      ty := ← intern (ty first.ty second.ty), check := ← if free then pure .always else checkFields d unfolded exact
      packing := ← Packing.ofPair unfolded first.packing second.packing }
  if unfolded.isForall then
    return ← (← describeFunction? d unfolded).getDM (describeNamed d type exact)
  if let some synonym ← if type == unfolded then pure none else synonymIn? type then
    -- Rust passes a refinement of Lean's library as its value, which no generic function can take for it.
    let isValue := isRefinement unfolded && (← leafOf? unfolded).isNone && (← inToolchain synonym.getAppFn.constName)
    unless isValue do return ← describeNamed d synonym exact
  if let some index := (← read).generics.idxOf? unfolded then
    return { ty := ← intern (.Param index) }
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
    let some value ← d.exactly? args[0]! | describeNamed d unfolded exact
    return { ty := ← intern (.Task value) }
  | _ =>
    if let some shape ← describeMap? d unfolded then return shape
    if let some (_, leaf) ← leafOf? unfolded then return ← describeNamed d leaf (exact := true)
    if let some slice ← sliceName? unfolded then return ← describeNamed d slice exact
    let written ← whnfR type
    let isAlias := !written.isAppOf head && written.getAppFn.isConst
    if isRefinement unfolded then
      if isAlias && !(← inToolchain written.getAppFn.constName) then describeNamed d written exact
      else if exact then describeNamed d unfolded exact
      else describeRefinement d unfolded
    else if !isAlias then describeNamed d unfolded exact
    else if (← getEnv).find? head matches some (.inductInfo _) && !(← settlesIndices d unfolded) then describeNamed d unfolded exact
    else describeNamed d written exact

/--
The shape of `type`. With `exact`, a refinement or an index without variables becomes part of the Rust
type instead of a check, as it must where no check can run: inside a handle or a closure.
-/
partial def describe (type : Expr) (exact : Bool := false) : BuildM Shape := withIncRecDepth do
  let d : Describer := ⟨(describe · ·)⟩
  let type ← whnfCore (← instantiateMVars type).cleanupAnnotations
  if let some (pinned, shape) := (← read).pinned then
    if pinned == type then return shape
    if pinned.occurs type then return ← describeNew d type exact
  if let some shape := (← get).shapes.find? (type, exact) then return shape
  let shape ← describeNew d type exact
  unless type.hasFVar do modify fun s => { s with shapes := s.shapes.insert (type, exact) shape }
  return shape

def describer : Describer := ⟨(describe · ·)⟩

def exactly? : Expr → BuildM (Option Bridge.TyId) := describer.exactly?

def readably? : Expr → BuildM (Option Bridge.TyId) := describer.readably?

end LungoWorker.Interface
