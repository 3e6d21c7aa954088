module
public import LungoWorker.Interface.Fingerprint

/-! The types, classes and instances as the dump records them, with their fingerprints. -/

public section
namespace LungoWorker.Interface
open Lean Meta

/-- The instances that the module of the project's type `head` declares for it, in the order of the source. -/
private def ownInstances (head : Name) : BuildM (Array InstanceEntry) := do
  let (env, scope) := (← getEnv, (← read).scope)
  let own := (← instancesMentioning head).map (·.1) |>.filter (scope.moduleOf env ·.val.constName == scope.moduleOf env head)
  let placed ← own.toArray.mapM fun entry =>
    return ((← findDeclarationRanges? entry.val.constName).elim 0 (·.range.pos.line), entry)
  return (placed.qsort fun (line, one) (other, two) => line < other || line == other && one.val.constName.lt two.val.constName).map (·.2)

private def hashOfOwnInstances (head : Name) : FingerprintM (Option Nat) := do
  if ← pure head.isAnonymous <||> inToolchain head then return none
  let terms ← (← ownInstances head).flatMapM fun { val, priority, .. } => do
    let type := (← getConstInfo val.constName).type
    return #[mkRawNatLit priority, if ← hasOneInstance type then type else mkConst val.constName]
  let { hash, layout, .. } ← fingerprintOf terms
  return (mixHash hash layout).toNat

/-- The instances that the project registers. It may give the attribute to a definition of Lean's library. -/
private def registeredByProject : BuildM NameSet := do
  let (env, scope) := (← getEnv, (← read).scope)
  let own := env.header.moduleNames.filter (!scope.isToolchain ·) |>.filterMap env.getModuleIdx?
  return .ofArray <| own.flatMap (instanceExtension.ext.getModuleEntries env ·) |>.map fun
    | .global entry | .scoped _ entry => entry.val.constName

private def provenanceOf (registered : NameSet) (rule : Rule) : BuildM Bridge.Provenance := do
  let used := rule.general.getUsedConstants.filter registered.contains
  if used.isEmpty then return .Library
  let types ← rule.goal.getLambdaBody.getAppArgs.flatMap (·.getUsedConstants) |>.filterM fun name =>
    return (← get).defsByHead.contains name && !(← inToolchain name)
  let own := (← types.flatMapM ownInstances).map (·.val.constName)
  return if used.all own.contains then .BesideTypes else .Elsewhere

private def instanceOf (registered : NameSet) (rule : Rule) : FingerprintM Bridge.Instance := do
  let { hash, portable, .. } ← fingerprintOf #[rule.general]
  let item ← rule.general.getLambdaBody.getAppFn.constName?.filterM fun name => not <$> inToolchain name
  if let some item := item then (document item *> restsOn item rule.value : BuildM Unit)
  return { rule with item, fingerprint := hash.toNat, portable, provenance := ← provenanceOf registered rule }

/-- The definitions, the classes and the instances. -/
def finish : BuildM (Array Bridge.TypeDef × Array Bridge.Class × Array Bridge.Instance) := StateRefT'.run' (s := {}) (show FingerprintM _ from do
  let { defs, classes, rules, .. } ← getThe State
  let fingerprint (function : Expr) (identity : String) : FingerprintM Fingerprint :=
    fingerprintOf ((function.getUsedConstants.map mkConst).push (mkStrLit identity))
  let defs ← defs.toArray.mapM fun { function, description, .. } => do
    let { hash, layout, portable } ← fingerprint function description.identity
    return { description with fingerprint := hash.toNat, layout := layout.toNat, portable }
  let defs ← defs.mapIdxM fun id description => return { description with own_instances := ← hashOfOwnInstances (← defAt id).head }
  let classes ← classes.mapM fun { function, description, .. } => do
    let { hash, layout, portable } ← fingerprint function description.identity
    -- Without a module it is never shared, as it must not be if its meaning can differ from one invocation to the next.
    return { description with fingerprint := hash.toNat, layout := layout.toNat, «module» := description.module.filter fun _ => portable }
  return (defs, classes, ← rules.toArray.mapM (instanceOf (← registeredByProject))))

end LungoWorker.Interface
