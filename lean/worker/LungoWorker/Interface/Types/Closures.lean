module
public import LungoWorker.Interface.Types.Describer

/-! The types of functions and actions. -/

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

/-- The `Effect` of `action`, given the `TyId` of its error. -/
def effectOf? (action : Action) (typeOf? : Expr → BuildM (Option Bridge.TyId)) :
    BuildM (Option Bridge.Effect) := do
  let some error := action.error | return some (if action.world then .BaseIo else .Pure)
  if (← whnf error).isConstOf ``IO.Error then return some .Io
  return (← typeOf? error).map .Eio

/--
A function type that is not dependent. With `onlyCalledByLean` its parameters may lose their
invariants: Rust can do no harm by accepting more.
-/
def describeFunction? (d : Describer) (type : Expr) (onlyCalledByLean : Bool := false) : BuildM (Option Shape) :=
  forallTelescopeReducing type fun params body => OptionT.run do
    let action ← OptionT.mk (m := BuildM) (actionOf? params body)
    guard (!params.isEmpty && action.params.size ≤ maxClosureParams && !(← isErased action.result))
    let params ← action.params.mapM fun param => OptionT.mk do
      let type ← inferType param
      if ← isErased type then return none
      if onlyCalledByLean then d.readably? type else d.exactly? type
    let effect ← OptionT.mk (effectOf? action d.exactly?)
    let result ← OptionT.mk (d.exactly? action.result)
    return { ty := ← intern (.Fn params effect result) }

end LungoWorker.Interface
