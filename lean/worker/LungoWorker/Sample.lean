module
public import LungoWorker.Facts
public import LungoWorker.Sample.Search
public import LungoWorker.Sample.Seeds

/-! Records what the kernel answers for each pure export, within a budget of steps for each. -/

public section
namespace LungoWorker.Sample
open Lean Meta
open Bridge.Samples (Request Found)

/-- The steps that each sample which is asked for adds to the budget of an export. -/
private def stepsEach : Nat := 800
/-- The same for the search, which starts where chance has left branches unreached. -/
private def searchStepsEach : Nat := 24000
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

private structure Answered where
  args : Array Value
  /-- As `answerOf` gives them. -/
  values : Array Bridge.Samples.Value

private structure Tally where
  samples : Array Answered := #[]
  unanswered : Array (Nat × String) := #[]
  /-- For each parameter, whether a large number there makes much work. -/
  greedy : Array Bool := #[]
  coverage : Array Bridge.Samples.Coverage := #[]

/-- What the search needs beside an export. -/
private structure Aids where
  prober : Prober
  /-- The calls that a module tries out, as `examplesOf` gives them. -/
  examples : Name → CoreM (Array (String × String))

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
        tally := { tally with samples := tally.samples.push { args, values } }
        appetites := (above (2 ^ 30)).foldl (·.set! · .harmless) appetites
        (dearest, fruitless) := (max dearest ((← spent.get) - before), 0)
      | .error stop =>
        tally ← tally.miss stop
        if stop matches .costly then
          appetites := doubtful.foldl (·.set! · (if isTrial then .greedy else .suspect)) appetites
          -- Finding that out is not counted against the samples.
          if isTrial then start := start + limit
  -- The kernel is lazy. Where it got by with such a number, compiled code might not.
  let greedy := appetites.map (· == .greedy)
  return { tally with greedy, samples := tally.samples.filter fun { args, .. } => (args.zip greedy).all fun (arg, is) => !is || arg.largest ≤ 65536 }

/-- The inputs of `Seeds`. Those that give only some arguments have the others from `known`. -/
private def seedsFor (subject : Subject) (aids : Aids) (target : Target) (known : Option (Array Value)) (hints : Hints) :
    GenM (Array (Array Value)) := do
  let (scope, type) := ((← readThe Evaluator).machine.scope, ← inferType subject.call)
  let modules := [scope.moduleOf (← getEnv) subject.name, scope.root].eraseDups.toArray
  let mut seeds ← exampleInputs subject (← modules.flatMapM (aids.examples ·))
  let some args := known | return seeds
  let result ← instantiateForall type (args.map (·.expr))
  for arg in args, index in 0...* do
    if arg.view.id ≤ foreignShape then continue
    let texts ← if arg.view.shape matches .Builtin .String then (textsFor hints).mapM (arg.view.ofText ·) else pure #[]
    for value in (← printedInputs arg.view.type result) ++ texts do
      if let .ok seed ← trying (replace type args [index] value) then seeds := seeds.push seed
  for (name, finds) in ← (← read).memory.finds.get do
    unless target.defined.any (·.1 == name) do continue
    for find in finds do
      if let .ok (some seed) ← trying (carriedOver type args find) then seeds := seeds.push seed
  return seeds

/-- `tally` with the samples that the search finds, and with what all of them reach. -/
private def deepen (subject : Subject) (call : Expr) (aids : Aids) (count : Nat) (tally : Tally) : GenM Tally := do
  let samples ← IO.mkRef tally.samples
  let answerIn (sample : Answered) : Option Bridge.Samples.Value := sample.values[subject.words.size - 1]?
  let record (args : Array Value) (limit : Nat) : GenM Bool := do
    let .ok values ← trying (answerOf subject call args limit) | return false
    if values.any (·.text.length > maxText) then return false
    samples.modifyGet fun all => (true, if all.any (·.values == values) then all else all.push { args, values })
  let isMonotonous : GenM Bool := do
    let known ← samples.get
    return known[0]?.all fun first => (answerIn first).all (·.text != "()") && known.all (answerIn · == answerIn first)
  let quest : Quest := {
    name := subject.name, prober := aids.prober, target := ← aids.prober.target subject.call, type := ← inferType subject.call
    budget := count * searchStepsEach, record, isMonotonous, greedy := tally.greedy }
  let coverage ← search quest (tally.samples.map (·.args)) (seedsFor subject aids quest.target (tally.samples[0]?.map (·.args)))
  return { tally with samples := ← samples.get, coverage }

private def sampleAt (subject : Subject) (own : Array OwnCall) (request : Request) (aids : Aids) : GenM Tally := do
  (← read).state.set (mixHash (hash request.seed) (hash (toString subject.name)))
  let call ← (← readThe Evaluator).machine.prepare subject.call
  let written ← own.mapM fun written => do
    let answered : GenM Answered := do
      let args ← written.values subject
      return { args, values := ← answerOf subject call args ownLimit }
    match ← trying answered with
    | .ok sample => return sample
    | .error stop => liftM (m := MetaM) do throwError "{written.place}: {← stop.reason}"
  let tally ← explore subject call request.count
  let tally := { tally with samples := written ++ tally.samples }
  -- Lean's library has no probes.
  if (← readThe Evaluator).machine.scope.inToolchain (← getEnv) subject.name then return tally
  -- The search has a budget of its own, and must not use up the elaborator's.
  let heartbeats ← IO.getNumHeartbeats
  try withCurrHeartbeats (deepen subject call aids request.count tally) finally IO.setNumHeartbeats heartbeats

/-- Samples `subject` once, or for each size of word if that matters. `memories` are for none, 64 and 32. -/
private def sample (subject : Subject) (own : Array OwnCall) (request : Request) (aids : Aids) (memories : Array Memory)
    (generator : Generator) (evaluator : Evaluator) : MetaM Bridge.Samples.Function := do
  let run (bits : Option Nat) (memory : Nat) : MetaM (Except Stop Tally) := do
    evaluator.wordBits.set bits
    evaluator.machine.setWordSize bits
    let some memory := memories[memory]? | return .ok {}
    sampleAt subject own request aids { generator with memory } evaluator
  let (samples, tally) ← match ← run none 0 with
    | .ok tally => pure (tally.samples.map ({ word_bits := none, values := ·.values }), tally)
    | .error _ =>
      let (wide, narrow) := ((← run (some 64) 1).toOption.getD {}, (← run (some 32) 2).toOption.getD {})
      let (first, second) := (wide.samples.map (·.values), narrow.samples.map (·.values))
      let both := first.map fun values => { word_bits := if second.contains values then none else some 64, values }
      pure (both ++ (second.filter (!first.contains ·)).map ({ word_bits := some 32, values := · }), wide)
  let replaced := (← evaluator.machine.prepareAll #[subject.name]).map privateToUserName
  let unanswered := tally.unanswered.insertionSort (·.1 > ·.1)
  return { name := subject.name, words := subject.words, call := subject.rustCall, replaced, samples, unanswered, coverage := tally.coverage }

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
  let aids : Aids := { prober := ← Prober.new evaluator.machine, examples := examplesOf (← IO.mkRef {}) }
  let mut functions : Array Bridge.Samples.Function := #[]
  for subject in subjects, position in 0...* do
    let own := own.filter (·.subject == position)
    let generator := { generator with hints := ← hintsOf scope literals subject.name }
    -- The elaborator works on the types, and could take for ever over one that computes.
    let outcome ← withCurrHeartbeats <| withTheReader Core.Context ({ · with maxHeartbeats := 400000000 }) <|
      tryCatchRuntimeEx (Except.ok <$> sample subject own request aids memories generator evaluator) fun error =>
        if own.isEmpty then return .error s!"Lean cannot work out its types: {← error.toMessageData.toString}" else throw error
    match outcome with
    | .error reason => skipped := skipped.push { name := toString subject.name, reason }
    | .ok function =>
      if function.samples.isEmpty then skipped := skipped.push { name := toString subject.name, reason := function.unanswered[0]!.2 }
      else functions := functions.push function
  return { shapes := ← evaluator.table.get, functions, skipped := skipped.qsort (·.name < ·.name) }

end LungoWorker.Sample
