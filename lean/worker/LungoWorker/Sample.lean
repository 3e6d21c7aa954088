module
public import LungoWorker.Facts
public import LungoWorker.Sample.UserCalls

/-! Records what the kernel answers for each pure export, within a budget of steps for each. -/

public section
namespace LungoWorker.Sample
open Lean Meta
open Bridge.Samples (Request Found)

/-- The steps that each sample which is asked for adds to the budget of an export. -/
private def stepsEach : Nat := 800
/-- An export may go over its budget to get this many samples. -/
private def fewest : Nat := 8
/-- The most steps for one answer, unless the budget is more. -/
private def mostSteps : Nat := 60000
/-- The longest text of a value that is kept. -/
private def maxText : Nat := 4000

private def Stop.reason : Stop → MetaM String
  | .costly | .wordSize => pure "the kernel would need too much time or memory"
  | .unmet what => do
    if what.hasLooseBVars || (← isProp what) then return "no input was found that meets its conditions"
    return s!"no value of `{← Interface.render what}` was found"
  | .because reason => pure reason

/-- What a parameter has been found to do with a large number. -/
private inductive Appetite where
  | unknown | harmless | suspect | greedy
  deriving BEq, Inhabited

private structure Tally where
  /-- Each with the parameters in which it has a very large number. -/
  samples : Array (Array Bridge.Samples.Value × Array Nat) := #[]
  unanswered : Array (Nat × String) := #[]

private def Tally.miss (tally : Tally) (stop : Stop) : MetaM Tally := do
  let reason ← stop.reason
  let some index := tally.unanswered.findIdx? (·.2 == reason) | return { tally with unanswered := tally.unanswered.push (1, reason) }
  return { tally with unanswered := tally.unanswered.modify index fun (count, reason) => (count + 1, reason) }

/-- The values of one sample: the arguments that are not proofs, the answer, and the extras. -/
private def answerOf (subject : Subject) (call : Expr) (args : Array Value) (limit : Nat) : GenM (Array Bridge.Samples.Value) := do
  let terms := args.map (·.expr)
  let answer ← evaluate (← instantiateForall (← inferType subject.call) terms) (call.beta terms) limit
  if answer.any (·.view.type.isAppOf ``Quot) then
    throwThe Stop (.because "it gives a quotient, whose equal values may differ in memory")
  remember answer
  let terms := terms.push answer.expr
  let machine := (← readThe Evaluator).machine
  let extras ← subject.extras.mapM fun extra => do
    evaluate (← instantiateForall (← inferType extra) terms) ((← machine.prepare extra).beta terms) ownLimit
  ((args.filter (·.view.id > typeShape)).push answer ++ extras).mapM (·.write)

/-- Edge values while they last and leave a third of the budget, then random ones. -/
private def explore (subject : Subject) (call : Expr) (count : Nat) : GenM Tally := do
  let spent := (← readThe Evaluator).spent
  let budget := count * stepsEach
  let mut start ← spent.get
  let type ← inferType subject.call
  let mut tally : Tally := {}
  let mut seen : Std.HashSet (Array Expr) := {}
  let mut appetites := Array.replicate subject.arity Appetite.unknown
  let mut (dearest, fruitless) := (0, 0)
  for round in 0...3 * count do
    let used := (← spent.get) - start
    let allowed := if tally.samples.size < min fewest (count / 4 + 1) then max budget (5 * mostSteps / 2) else budget
    if tally.samples.size ≥ count || used ≥ allowed || fruitless > (if tally.samples.isEmpty then 40 else 24) then break
    fruitless := fruitless + 1
    let edge ← if round < min (← read).hints.edgeCount (count / 2) && (3 * used < 2 * budget || round < 5) then pure (some round)
      else if ← oneIn 6 then some <$> below 1000 else pure none
    let (trial, size) := (← below (max 1 subject.arity), ← pick #[2, 4, 6, 8])
    let long := edge.isNone && round % 4 == 3 && 6 * dearest < budget
    let wish (index : Nat) : Wish := Wish.part (position := index) {
      edge, size := if edge.isSome then 4 else size, long
      large := appetites[index]! != .greedy && (appetites[index]! != .suspect || index == trial) }
    (← read).recent.set #[]
    let deadline := start + min allowed (used + mostSteps)
    match ← trying (withTheReader Generator ({ · with deadline }) (fill type subject.arity wish)) with
    | .error stop => tally ← tally.miss stop
    | .ok args =>
      if seen.contains (args.map (·.expr)) then continue
      seen := seen.insert (args.map (·.expr))
      let above (bound : Nat) : Array Nat := (Array.range args.size).filter (args[·]!.largest > bound)
      let doubtful := (above 100).filter (appetites[·]! != .harmless)
      let isTrial := doubtful.size == 1 && appetites[doubtful[0]!]! == .suspect
      let limit := if doubtful.isEmpty && tally.samples.size < fewest then mostSteps
        else max (4000 + 10 * dearest) (if isTrial then mostSteps / 2 else 0)
      let before ← spent.get
      match ← trying (answerOf subject call args (min limit (max mostSteps budget))) with
      | .ok values =>
        if values.any (·.text.length > maxText) then tally ← tally.miss .costly; continue
        tally := { tally with samples := tally.samples.push (values, above 65536) }
        appetites := (above (2 ^ 30)).foldl (·.set! · .harmless) appetites
        (dearest, fruitless) := (max dearest ((← spent.get) - before), 0)
      | .error stop =>
        tally ← tally.miss stop
        if stop matches .costly then
          appetites := doubtful.foldl (·.set! · (if isTrial then .greedy else .suspect)) appetites
          -- Finding that out is not counted against the samples.
          if isTrial then start := start + limit
  -- The kernel is lazy. Where it got by with such a number, compiled code might not.
  return { tally with samples := tally.samples.filter (·.2.all (appetites[·]! != .greedy)) }

private def sampleAt (subject : Subject) (own : Array OwnCall) (request : Request) : GenM Tally := do
  (← read).state.set (mixHash (hash request.seed) (hash (toString subject.name)))
  let call ← (← readThe Evaluator).machine.prepare subject.call
  let written ← own.mapM fun written => do
    match ← trying do answerOf subject call (← written.values subject) ownLimit with
    | .ok values => return (values, #[])
    | .error stop => liftM (m := MetaM) do throwError "{written.place}: {← stop.reason}"
  let tally ← explore subject call request.count
  return { tally with samples := written ++ tally.samples }

/-- Samples `subject` once, or for each size of word if that matters. `memories` are for none, 64 and 32. -/
private def sample (subject : Subject) (own : Array OwnCall) (request : Request) (memories : Array Memory)
    (generator : Generator) (evaluator : Evaluator) : MetaM Bridge.Samples.Function := do
  let run (bits : Option Nat) (memory : Nat) : MetaM (Except Stop Tally) := do
    evaluator.wordBits.set bits
    evaluator.machine.setWordSize bits
    let some memory := memories[memory]? | return .ok {}
    sampleAt subject own request { generator with memory } evaluator
  let (samples, unanswered) ← match ← run none 0 with
    | .ok tally => pure (tally.samples.map ({ word_bits := none, values := ·.1 }), tally.unanswered)
    | .error _ =>
      let (wide, narrow) := ((← run (some 64) 1).toOption.getD {}, (← run (some 32) 2).toOption.getD {})
      let (first, second) := (wide.samples.map (·.1), narrow.samples.map (·.1))
      let both := first.map fun values => { word_bits := if second.contains values then none else some 64, values }
      pure (both ++ (second.filter (!first.contains ·)).map ({ word_bits := some 32, values := · }), wide.unanswered)
  let replaced := (← evaluator.machine.prepareAll #[subject.name]).map privateToUserName
  let unanswered := unanswered.insertionSort (·.1 > ·.1)
  return { name := subject.name, words := subject.words, call := subject.rustCall, replaced, samples, unanswered }

/-- The exports in the order of the sources, where what makes a value tends to come before what takes it. -/
private def inSourceOrder (subjects : Array Subject) : CoreM (Array Subject) := do
  let env ← getEnv
  let keyed ← subjects.mapIdxM fun index subject => do
    let line := (← findDeclarationRanges? subject.name).elim 0 (·.range.pos.line)
    return ([(env.getModuleIdxFor? subject.name).elim 0 (·.toNat), line, index], subject)
  return (keyed.qsort (·.1 < ·.1)).map (·.2)

/-- The subjects of the exports, and the exports that have none. -/
private def subjectsOf (plan : Interface.Plan) (findings : Findings) : MetaM (Array Subject × Array Bridge.Omitted) := do
  let mut (subjects, skipped) := ((#[] : Array Subject), #[])
  let instances ← (plainInstances plan.interface plan.context).run' plan.state
  for function in (findings.markUnsafe plan.interface).functions do
    unless function.role matches .Export && !Interface.isComparison function do continue
    match ← (Interface.attempt (subjectOf instances function) plan.context).run' plan.state with
    | .ok subject => subjects := subjects.push subject
    | .error reason => skipped := skipped.push { name := toString function.name.constant, reason }
  return (← inSourceOrder subjects, skipped)

def run (scope : Scope) (plan : Interface.Plan) (findings : Findings) (request : Request) : MetaM Found := do
  let mut (subjects, skipped) ← subjectsOf plan findings
  let own ← request.calls.flatMapM fun (place, text) => readCall subjects place text
  let makers ← subjects.foldlM (init := {}) fun (makers : NameMap (Array Name)) subject =>
    return (← headsMadeBy subject.name).foldl (fun makers head => makers.insert head ((makers.getD head #[]).push subject.name)) makers
  let evaluator : Evaluator := {
    toShapes := ← Shapes.new (← Machine.new scope), views := ← IO.mkRef {}, wordBits := ← IO.mkRef none, spent := ← IO.mkRef 0 }
  let memories := #[← Memory.new, ← Memory.new, ← Memory.new]
  let generator : Generator := {
    state := ← IO.mkRef 0, recent := ← IO.mkRef #[], memory := ← Memory.new, binders := ← IO.mkRef {}, fits := ← IO.mkRef {}, makers }
  let literals ← IO.mkRef {}
  let mut functions : Array Bridge.Samples.Function := #[]
  for subject in subjects, position in 0...* do
    let own := own.filter (·.subject == position)
    let generator := { generator with hints := ← hintsOf scope literals subject.name }
    -- The elaborator works on the types, and could take for ever over one that computes.
    let outcome ← withCurrHeartbeats <| withTheReader Core.Context ({ · with maxHeartbeats := 400000000 }) <|
      tryCatchRuntimeEx (Except.ok <$> sample subject own request memories generator evaluator) fun error =>
        if own.isEmpty then return .error s!"Lean cannot work out its types: {← error.toMessageData.toString}" else throw error
    match outcome with
    | .error reason => skipped := skipped.push { name := toString subject.name, reason }
    | .ok function =>
      if function.samples.isEmpty then skipped := skipped.push { name := toString subject.name, reason := function.unanswered[0]!.2 }
      else functions := functions.push function
  return { shapes := ← evaluator.table.get, functions, skipped := skipped.qsort (·.name < ·.name) }

end LungoWorker.Sample
