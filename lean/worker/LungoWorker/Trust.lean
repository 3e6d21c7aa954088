module
public import LungoWorker.Bridge.Promises
public import LungoWorker.Trust.BodyUsers
public import LungoWorker.Trust.Graph

/-! What declarations rest on that Lean's kernel did not check. Lean's own library is trusted. -/

public section
namespace LungoWorker
open Lean
open Bridge (Caveat)

private def isProof (env : Environment) (name : Name) : Bool := (env.find? name).any (·.isTheorem)

/-- The caveats of each of `wanted` that has any, gravest first. -/
def Graph.caveatsOf (graph : Graph) (env : Environment) (wanted : NameSet) : NameMap (Array Caveat) := Id.run do
  let mut found : NameMap (Array Caveat) := {}
  -- Caveats are few, so each is carried up to its users, rather than each root searched down.
  for (source, caveat) in graph.caveats.qsort (·.2.isBefore ·.2) do
    for name in graph.above #[source] (!caveat.kind.isLogical && isProof env ·) do
      let known := found.getD name #[]
      if wanted.contains name && !known.contains caveat then
        found := found.insert name (known.push caveat)
  return found

/-- Whether safe Rust must not run code made of `constants`: it rests on `sorry`, or copies a token. -/
def isUnsound (scope : Scope) (constants : Array Name) : CoreM Bool := do
  let graph ← Graph.explore scope constants
  return graph.caveats.any (·.2.kind == .Sorry) || !graph.copiers.isEmpty

/-- The declarations whose code may use the token of an action twice. -/
def Graph.copying (graph : Graph) (env : Environment) : NameSet := graph.above graph.copiers (isProof env)

private def isAction (info : ConstantInfo) : MetaM Bool :=
  Meta.forallTelescopeReducing info.type fun params _ => params.anyM fun param =>
    return (← Meta.whnfR (← Meta.inferType param)).isAppOf ``Void

/--
The actions that Rust may supply and of which a proof claims to know the answer. `partsOf` gives the
declarations that Rust runs for one of `items`.
-/
def Graph.promises (graph : Graph) (scope : Scope) (items : Array Name) (partsOf : Name → Array Name) :
    MetaM (Array Bridge.Promise) := do
  let env ← getEnv
  let own (names : Array Name) : Array ConstantInfo :=
    ((names.filter (!scope.inToolchain env ·)).qsort Name.lt).filterMap env.find?
  let met := own graph.users.keysArray
  let actions ← met.filterM fun info => pure (isExtern env info.name) <&&> isAction info
  if actions.isEmpty then return #[]
  -- The definitions whose body stands for what some action does. An initialised constant stands for its result.
  let models ← met.filterM fun info => pure (info matches .defnInfo _) <&&>
    (pure (isExtern env info.name) <||> isSubstituted info) <&&> (pure (hasInitAttr env info.name) <||> isAction info)
  let needing ← IO.mkRef ({} : NameMap (Array Name))
  let witnessesOf (model : Name) : MetaM (Array Name) := do
    if let some known := (← needing.get).find? model then return known
    let found ← needingBodyOf model (own (graph.above #[model]).toArray)
    needing.modify (·.insert model found)
    return found
  actions.flatMapM fun action => do
    let running := graph.above #[action.name] (isProof env)
    let proofs ← (models.filter (running.contains ·.name)).flatMapM (witnessesOf ·.name)
    let mentioning := graph.above #[action.name]
    let axioms := (met.filter fun info => info.isAxiom && mentioning.contains info.name).map (·.name)
    let mut promises := #[]
    let mut covered : NameSet := {}
    for witness in proofs ++ axioms ++ graph.copiers.qsort Name.lt do
      let resting := graph.above #[witness]
      let items := items.filter fun item => !covered.contains item && (partsOf item).any resting.contains
      covered := items.foldl NameSet.insert covered
      unless items.isEmpty do
        promises := promises.push { external := action.name, witness := writtenName witness, items }
    return promises

end LungoWorker
