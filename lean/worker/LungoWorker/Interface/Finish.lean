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

/-- The instances that these modules of the project register. They may give the attribute to a definition of Lean's library. -/
private def registeredByProject (isWanted : Name → Bool := fun _ => true) : BuildM NameSet := do
  let (env, scope) := (← getEnv, (← read).scope)
  let own := env.header.moduleNames.filter (fun it => !scope.isToolchain it && isWanted it) |>.filterMap env.getModuleIdx?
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

/-- `found` with `start` and all that it imports. -/
private partial def importsOf (env : Environment) (found : NameSet) (start : Name) : NameSet :=
  if found.contains start then found else
  let direct := (env.getModuleIdx? start).elim #[] (env.header.moduleData[·.toNat]!.imports)
  direct.foldl (importsOf env · ·.module) (found.insert start)

/-- `found` with the class `id` and those that its rules need. -/
private partial def underlying (rules : Array Rule) (found : Array Bridge.ClassId) (id : Bridge.ClassId) : Array Bridge.ClassId :=
  if found.contains id then found else
  ((rules.filter (·.bound.class == id)).flatMap (·.premises)).foldl (underlying rules · ·.class) (found.push id)

/--
Whether an instance of `cls` could be about another instance in an invocation that is never compared with this one.

Invocations compare what an instance for a type rests on when they share that type. But `Small α β [Hashable β]` can be
used at an `α` of which this module knows nothing. Then only what the class's own module sees is common to both.
-/
private def restsOnUnseen (cls : Class) (home : Name) : BuildM Bool := do
  let remote ← cls.bounds.filterM fun bound => return !((← bound.args.mapM tyAt) matches #[.Param 0])
  if remote.isEmpty then return false
  let (env, rules) := (← getEnv, (← get).rules.toArray)
  let (seen, taken) := (importsOf env {} home, remote.foldl (underlying rules · ·.class) #[])
  let unseen ← registeredByProject (!seen.contains ·)
  rules.anyM fun rule => pure (taken.contains rule.bound.class) <&&> return (← provenanceOf unseen rule) matches .Elsewhere

/-- The definitions, the classes and the instances. -/
def finish : BuildM (Array Bridge.TypeDef × Array Bridge.Class × Array Bridge.Instance) := StateRefT'.run' (s := {}) (show FingerprintM _ from do
  let { defs, classes, rules, .. } ← getThe State
  let fingerprint (function : Expr) (identity : String) : FingerprintM Fingerprint :=
    fingerprintOf ((function.getUsedConstants.map mkConst).push (mkStrLit identity))
  let defs ← defs.toArray.mapM fun { function, description, .. } => do
    let { hash, layout, portable } ← fingerprint function description.identity
    return { description with fingerprint := hash.toNat, layout := layout.toNat, portable }
  let defs ← defs.mapIdxM fun id description => return { description with own_instances := ← hashOfOwnInstances (← defAt id).head }
  let classes ← classes.mapM fun cls@{ function, description, .. } => do
    let { hash, layout, portable } ← fingerprint function description.identity
    -- Without a module it is never shared, as it must not be if its meaning can differ from one invocation to the next.
    let home ← description.module.filterM fun home => pure portable <&&> not <$> restsOnUnseen cls home
    return { description with fingerprint := hash.toNat, layout := layout.toNat, «module» := home }
  return (defs, classes, ← rules.toArray.mapM (instanceOf (← registeredByProject))))

end LungoWorker.Interface
