module
public import LungoWorker.Interface.Pattern

/-!
The monad for a definition that is generic in one: `IO`, under a transformer for each effect that `IO` lacks.

Nothing here chooses an instance. A layer is kept only if Lean's search then finds the one that asked for it.
-/

public section
namespace LungoWorker.Interface
open Lean Meta

/-- The transformer that provides each of Lean's classes of effects. -/
private def providers : List (Name × Name) :=
  [(``MonadReader, ``ReaderT), (``MonadReaderOf, ``ReaderT), (``MonadWithReader, ``ReaderT), (``MonadWithReaderOf, ``ReaderT),
    (``MonadExcept, ``ExceptT), (``MonadExceptOf, ``ExceptT), (``Alternative, ``OptionT),
    (``MonadState, ``StateT), (``MonadStateOf, ``StateT)]

/-- `layers` over `IO`, in the order of `providers`. States are innermost, so that a failure does not lose them. -/
private def stackOf (layers : Array Expr) : Expr :=
  let rank (layer : Expr) : Nat := providers.findIdx (layer.isAppOf ·.2)
  (layers.insertionSort (rank · < rank ·)).foldr .app (mkConst ``IO)

/--
The transformers that `goal` asks of `monad`: its own, or else those of the first instance for any monad whose premises
ask for some. `path` has the goals that are being tried.
-/
private partial def layersFor (monad goal : Expr) (path : List Expr := []) : MetaM (Array Expr) := do
  let goal ← whnfR (← instantiateMVars goal)
  if goal.hasExprMVar || !goal.getAppArgs.contains monad || path.contains goal || path.length > 8 then return #[]
  if let some transformer := providers.lookup goal.getAppFn.constName then
    return #[mkAppN (mkConst transformer [.zero, .zero]) goal.getAppArgs.pop]
  for candidate in ← SynthInstance.getInstances goal do
    let layers ← withoutModifyingMCtx do
      let (params, _, provided) ← forallMetaTelescopeReducing (← inferType candidate.val)
      unless ← withReducibleAndInstances (isDefEq provided goal) do return #[]
      candidate.synthOrder.flatMapM fun index => do layersFor monad (← inferType params[index]!) (goal :: path)
    unless layers.isEmpty do return layers
  return #[]

/-- Lean's instance of `goal`, if it has one that safe Rust may run. -/
private def reliableInstance? (goal : Expr) : BuildM (Option Expr) := do
  let some found := (← attempt? (synthInstance? goal)).join | return none
  let found ← instantiateMVars found
  return if found.hasMVar || (← isUnreliable found) then none else some found

/--
`call`, whose next parameter is a monad, with a stack for that and with the instances that the stack is for. It is a
function of the other parameters, the types first. Gives nothing if no layer helps.
-/
partial def inStack? (call : Expr) : BuildM (Option Expr) := do
  let (context, instances) := (← getLCtx, ← getLocalInstances)
  forallTelescope (← whnf (← inferType call)) fun params _ => do withLCtx (← getLCtx) instances do
    let (monad, later) := (params[0]!, params.extract 1)
    let types ← later.filterM fun param => do isUniverse (← inferType param)
    let isClosed (e : Expr) : Bool := !e.hasAnyFVar fun id => !context.contains id && !types.contains (.fvar id)
    let mut (layers, effects) := (#[], #[])
    for param in later do
      let goal ← inferType param
      unless (← param.fvarId!.getBinderInfo).isInstImplicit && isClosed (goal.replaceFVar monad (mkConst ``IO)) do continue
      let asked ← layersFor monad goal
      if asked.isEmpty then continue
      let provides (layers : Array Expr) : BuildM Bool := pure (isClosed (stackOf layers)) <&&> isTypeCorrect (stackOf layers) <&&>
        return (← reliableInstance? (goal.replaceFVar monad (stackOf layers))).isSome
      if let some enough ← #[layers, (layers ++ asked).toList.eraseDups.toArray].findM? provides then
        (layers, effects) := (enough, effects.push param)
    if layers.isEmpty then return none
    let rec supply (call : Expr) (kept : Array Expr) : List Expr → BuildM (Option Expr)
      | [] => some <$> mkLambdaFVars kept call
      | param :: rest => do
        if types.contains param then return ← supply (call.app param) kept rest
        let .forallE name type _ binder ← whnf (← inferType call) | return none
        if let some found ← if effects.contains param then reliableInstance? type else pure none then
          return ← supply (call.app found) kept rest
        withLocalDecl name binder type fun param => supply (call.app param) (kept.push param) rest
    supply (call.app (stackOf layers)) types later.toList

end LungoWorker.Interface
