module
public import LungoWorker.Interface.Types

/-!
Types that are built on a class, in a definition that takes a subclass of it.

Under `[DecidableEq κ]`, a `HashMap κ Nat` has the `BEq` that comes from that instance. It is Rust's `HashMap<K, Nat>`
for each `K` whose own `BEq` is the same. So the function takes that `BEq` too, and an *agreement*: a class whose
instances are proofs that the two are equal.
-/

public section
namespace LungoWorker.Interface
open Lean Meta
open Bridge (Bound)

/-- The bound that says that the instance `own` from Rust is `derived`, which comes from other such instances. -/
private def agreementOf (own derived : Expr) : BuildM Bound := do
  let pattern ← withBounds exactly? (← patternOver (← mkEq own derived) #[])
  let identity ← identityOf ``Eq pattern.function
  let [base] ← classesIn own | failure
  let sources ← classesIn derived
  let name := { base with
    text := s!"{base.text} from {" and ".intercalate (sources.map (·.text))}"
    stem := "_".intercalate (base.stem :: "Of" :: sources.map (·.stem)) }
  let description : Bridge.Class := { name, identity, «module» := none, params := pattern.generics }
  let id ← findOrAddClass identity (pure { pattern.toAbstraction with head := ``Eq, description })
  return ⟨id, ← pattern.typeArgs.mapM fun arg => do (← exactly? arg).getDM failure⟩

/-- Runs `action` where the instance that Rust picks is `actual`, which Lean finds from the local instances `written`. -/
private def withAgreement {α : Type} (written : LocalInstances) (actual : Expr) (action : BuildM α) : BuildM α := do
  let before := (← read).instances.size
  let bound ← boundOf exactly? (← inferType actual)
  assumingAll exactly? [bound] do
    let added := ((← read).instances.extract before).map (·.1)
    let derived ← added.mapM fun own => do withLCtx (← getLCtx) written (synthInstance (← inferType own) >>= instantiateMVars)
    let agreed := (← read).agreed ++ added.zip derived
    guard !added.isEmpty
    guard (← isDefEq ((← resolve exactly? bound).replaceFVars agreed.unzip.1 agreed.unzip.2) actual)
    let agreements ← (added.zip derived).mapM fun (own, derived) => agreementOf own derived
    withReader ({ · with agreed }) (assumingAll exactly? agreements.toList action)

/-- The instances in `types` that are not the ones that Rust picks. -/
private def unpickedIn (types : Array Expr) : BuildM (Array Expr) := do
  let (unpicked, saved) := (← IO.mkRef #[], ← get)
  withReader ({ · with unpicked }) <| types.forM fun type => discard <| attempt? (describe type)
  set saved
  (← unpicked.get).filterM fun actual => pure actual.hasFVar <&&> not <$> isOpen actual

/-- Runs `action` with an agreement for each instance in `types` that comes from a subclass. -/
partial def withAgreements {α : Type} (types : Array Expr) (action : BuildM α) : BuildM α := do
  let instances := (← read).instances.map (·.1.fvarId!)
  let types := types.filter (·.hasAnyFVar instances.contains)
  let written ← getLocalInstances
  let rec go : BuildM α := do
    let canAgree (actual : Expr) : BuildM Bool := return (← attempt? (withAgreement written actual (pure ()))).isSome
    let some actual ← (← unpickedIn types).findM? canAgree | action
    withAgreement written actual go
  go

end LungoWorker.Interface
