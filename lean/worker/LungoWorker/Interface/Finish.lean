module
public import LungoWorker.Interface.Fingerprint

/-! The types, classes and instances as the dump records them, with their fingerprints. -/

public section
namespace LungoWorker.Interface
open Lean Meta

private def instanceOf (rule : Rule) : FingerprintM (Option Bridge.Instance) := do
  let code? ← attempt? <| lambdaBoundedTelescope rule.value (rule.generics + rule.premises.size) fun params value => do
    if ← isProof value then return none
    -- In a pair, an instance that is a function takes no more arguments than these.
    some <$> compile ((← getThe State).classes[rule.bound.class]!.head ++ `instance) params (← mkAppM ``PProd.mk #[value, toExpr ()])
  let { hash, portable } ← fingerprintOf #[rule.value]
  let item ← rule.value.getLambdaBody.getAppFn.constName?.filterM fun name => not <$> inToolchain name
  if let some item := item then (document item *> restsOn item rule.value : BuildM Unit)
  return code?.map ({ rule with code := ·, item, fingerprint := hash.toNat, portable, provenance := if item.isNone then .Library else .Elsewhere })

/-- The definitions and classes with their fingerprints, and the instance of each rule that has code. -/
def finish : BuildM (Array Bridge.TypeDef × Array Bridge.Class × Array Bridge.Instance) := StateRefT'.run' (s := {}) (show FingerprintM _ from do
  let { defs, classes, rules, .. } ← getThe State
  let fingerprint (function : Expr) (identity : String) : FingerprintM Fingerprint :=
    fingerprintOf ((function.getUsedConstants.map mkConst).push (mkStrLit identity))
  let defs ← defs.toArray.mapM fun { function, description, .. } => do
    let { hash, portable } ← fingerprint function description.identity
    return { description with fingerprint := hash.toNat, portable }
  let classes ← classes.mapM fun { function, description, .. } =>
    return { description with fingerprint := (← fingerprint function description.identity).hash.toNat }
  return (defs, classes, ← rules.toArray.filterMapM instanceOf))

end LungoWorker.Interface
