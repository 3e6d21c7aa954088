module
public import LungoWorker.Sample.Attention
public import LungoWorker.Sample.Probes

/-!
The search for inputs that reach what others have not.

An input stays if it reaches a new probe, or an old one a new number of times. Those that stay are changed to reach
more. The search only chooses inputs: it hands each one that matters to a function which has the kernel answer it.
-/

public section
namespace LungoWorker.Sample
open Lean Meta

/-- An input that has stayed. -/
private structure Entry where
  args : Array Value
  /-- Those that the call looks at. -/
  places : Array Place
  /-- The outcomes of comparisons that it reaches, each with whether that is in an implementation. -/
  outcomes : Array (Nat × Bool)
  probes : Array Nat
  steps : Nat
  deriving Inhabited

/-- What the search needs to know of an export. -/
structure Quest where
  name : Name
  prober : Prober
  target : Target
  /-- The type of the call, as a function. -/
  type : Expr
  /-- It gives up once half of this work has brought nothing, or all of it while all answers are the same. -/
  budget : Nat
  /-- Makes a sample of an input, unless the kernel has no answer within the limit. -/
  record : (args : Array Value) → (limit : Nat) → GenM Bool
  /-- Whether all samples have one answer. -/
  isMonotonous : GenM Bool
  /-- The parameters in which a large number makes much work. -/
  greedy : Array Bool

private structure Progress where
  corpus : Array Entry := #[]
  tried : Std.HashSet (Array Expr) := {}
  /-- Each probe that an input has reached, with about how many times. -/
  features : Std.HashSet (Nat × Nat) := {}
  /-- For each probe, how many samples reach it. -/
  reached : Std.HashMap Nat Nat := {}
  /-- For each probe, how many inputs that reach it have had no answer. -/
  refused : Std.HashMap Nat Nat := {}
  /-- For the features of each input, as a hash: how many inputs have had them, and the entry that does. -/
  paths : Std.HashMap UInt64 (Nat × Option Nat) := {}
  /-- For each outcome, how often its operands were read. -/
  taps : Std.HashMap Nat Nat := {}
  /-- The entries whose comparisons are yet to be looked at. -/
  pending : List Nat := []
  donors : Donors := {}
  /-- While all samples have one answer, the parts of that. -/
  usual : Option Expr := none
  /-- The outline of each answer that a sample has, with the first input that gave it. -/
  outlines : Array (UInt64 × Entry) := #[]
  /-- The samples that were the first to reach a probe or to give an outline. -/
  finds : Array (Array Value) := #[]
  /-- For how many inputs the implementation has given another answer. -/
  disagreements : Nat := 0
  /-- Whether the kernel has been able to run the implementation. -/
  isRunnable : Bool := false
  /-- Whether every probe is reached, so that only another answer of the implementation is left to find. -/
  isHunting : Bool := false
  /-- The work that had been spent when a sample last reached a new probe. -/
  lastGain : Nat := 0
  /-- How many inputs had been tried by then. -/
  triedAtGain : Nat := 0
  /-- The most steps that an input in the corpus takes. -/
  dearest : Nat := 0

private abbrev SearchM := ReaderT Quest <| StateRefT Progress GenM

/-- The most steps for one run. -/
private def mostSteps : Nat := 600000

/-- How many budgets a search may spend while it goes on finding more. -/
private def mostBudgets : Nat := 3
/-- Where runs are slow, the search goes on for longer in order to try this many inputs after each gain. -/
private def fewestTries : Nat := 300
private def mostOutlines : Nat := 8

private def spent : GenM Nat := do (← readThe Evaluator).spent.get

/-- The term that evaluates all of the answer for `args` on the copies, and ends in `next`. -/
private def runOf (args : Array Value) (next : Expr) (terms : Array Expr := args.map (·.expr)) : SearchM Expr := do
  let quest ← read
  let view ← viewOf (← instantiateForall quest.type (args.map (·.expr)))
  return mkApp3 (lister view.id) (quest.target.call.beta terms) (lambdas 1 next) (mkConst `_lungo_out)

/-- The probes that `args` reach with how often, and the steps that this takes. -/
private def trace (args : Array Value) (isImplementation : Bool) (limit : Nat) : SearchM (Option (Array (Nat × Nat) × Nat)) := do
  let prober := (← read).prober
  prober.useImplementations isImplementation
  let (counts, steps) ← prober.machine.quickly (prober.machine.unfoldings (← runOf args (toExpr true)) limit)
  charge (steps + 300)
  return counts.map fun counts => ((counts.filterMap fun (name, count) => (probeOf? name).map (·, count)).qsort (·.1 < ·.1), steps)

/-- The places of `args` that the definition or its implementation looks at. A few are not worth a run. -/
private def attended (args : Array Value) (steps : Nat) : SearchM (Array Place) := do
  let (quest, places) := (← read, ← placesOf args)
  if places.size ≤ 8 then return places
  let run ← runOf args (toExpr true) (← marked args places)
  let mut seen : Std.HashSet Nat := {}
  for isImplementation in if (← get).isRunnable then [false, true] else [false] do
    quest.prober.useImplementations isImplementation
    let (counts, steps) ← quest.prober.machine.quickly (quest.prober.machine.unfoldings run (30000 + 2 * steps))
    charge (steps + 300)
    let some counts := counts | return places
    seen := seen.insertMany (counts.filterMap (markOf? ·.1))
  return if seen.isEmpty then places else places.zipIdx.filterMap fun (place, position) => if seen.contains position then some place else none

/-- A hash of the outer constructors of `value`, and of which of its lists are empty. -/
private def Value.outline (value : Value) : (depth : Nat) → UInt64
  | 0 => 0
  | depth + 1 => match value.view.shape with
    | .Data _ => value.parts.foldl (mixHash · <| ·.outline depth) (hash value.number)
    | .List _ | .Array _ => hash value.parts.isEmpty
    | _ => 0

/-- The outline of the answer for `args`, if that has constructors. -/
private def outlineOf? (args : Array Value) (limit : Nat) : SearchM (Option UInt64) := do
  let (quest, terms) := (← read, args.map (·.expr))
  let type ← instantiateForall quest.type terms
  unless (← viewOf type).shape matches .Data _ do return none
  quest.prober.useImplementations false
  return (← quest.prober.machine.quickly (trying (evaluate type (quest.target.call.beta terms) limit))).toOption.map (·.outline 3)

/-- The parts of the answer of the copies for `args`. -/
private def answer (args : Array Value) (isImplementation : Bool) (limit : Nat) : SearchM (Option Expr) := do
  let prober := (← read).prober
  prober.useImplementations isImplementation
  let (outcome, steps) ← prober.machine.quickly (prober.machine.reduce (← runOf args (.bvar 0)) limit)
  charge (steps + 200)
  return outcome.toOption

/-- Whether the implementation answers `args` otherwise than the definition. -/
private def disagrees (args : Array Value) (limit : Nat) : SearchM Bool := return (← answer args false limit) != (← answer args true limit)

/-- Whether `args` have another answer than the first input of which this was asked. -/
private def isNewAnswer (args : Array Value) (limit : Nat) : SearchM Bool := do
  let some found ← answer args false limit | return false
  modifyGet fun progress => (progress.usual.any (· != found), { progress with usual := progress.usual <|> found })

private def tally (counts : Std.HashMap Nat Nat) (ids : Array Nat) : Std.HashMap Nat Nat :=
  ids.foldl (fun counts id => counts.insert id (counts.getD id 0 + 1)) counts

/--
Runs `args`, and keeps it if it brings anything new. `isSample` says that it has an answer already. One that
`isTrusted` may take many steps, and one that `isChosen` gets every check.
-/
private def attempt (args : Array Value) (isSample := false) (isTrusted := isSample) (isChosen := isTrusted) : SearchM Unit := do
  let (quest, key) := (← read, args.map (·.expr))
  charge 20
  if (← get).tried.contains key then return
  modify fun progress => { progress with tried := progress.tried.insert key }
  unless isSample do if (args.zip quest.greedy).any fun (arg, isGreedy) => isGreedy && arg.largest > (if isTrusted then 65536 else 100) then return
  let dearest := (← get).dearest
  let limit := if isTrusted then mostSteps else min mostSteps (30000 + 4 * dearest)
  let some (own, steps) ← trace args false limit | return
  let (before, table) := (← get, ← quest.prober.table.get)
  let featuresOf (counts : Array (Nat × Nat)) : Array (Nat × Nat) := counts.map fun (id, count) => (id, if count < 5 then count else 3 + count.log2)
  let path := hash (featuresOf own)
  let (visits, holder) := before.paths.getD path (0, none)
  -- Most inputs take a way that many have taken, and get ever fewer of the dearer checks.
  let isChecked ← pure (isChosen || visits < 3) <||> oneIn (1 + visits.log2)
  let other ← if isChecked && !before.isHunting && !quest.target.implemented.isEmpty then trace args true limit else pure none
  let isOwn := Std.HashSet.ofArray (own.map (·.1))
  let counts := own ++ (other.elim #[] (·.1)).filter (!isOwn.contains ·.1)
  let features := (featuresOf counts).filter (!before.features.contains ·)
  let hopeful := counts.filterMap fun (id, _) => if before.refused.getD id 0 < 2 then some id else none
  let isGain := hopeful.any (!before.reached.contains ·)
  -- One input may give the right answer by chance, as 0 does for most arithmetic.
  let isWanted := isGain || hopeful.any fun id => before.reached.getD id 0 < 2 && table[id]! matches .branch _
  let isWitness ← pure ((other.isSome || before.isHunting) && !isSample && before.disagreements < 2) <&&> disagrees args limit
  let outline ← if visits == 0 && before.outlines.size < mostOutlines then outlineOf? args limit else pure none
  let outline := outline.filter fun outline => before.outlines.all (·.1 != outline)
  let mut isRecorded := isSample
  if !isSample && (isWanted || isWitness || outline.isSome || isChecked && (← quest.isMonotonous) && (← isNewAnswer args limit)) then
    isRecorded ← quest.record args (min (4 * mostSteps) (200000 + 40 * steps))
    unless isRecorded do modify fun progress => { progress with refused := tally progress.refused hopeful }
  let now ← spent
  modify fun progress => { progress with
    features := progress.features.insertMany features, paths := progress.paths.insert path (visits + 1, holder)
    isRunnable := progress.isRunnable || other.isSome
    disagreements := progress.disagreements + isWitness.toNat
    reached := if isRecorded then tally progress.reached (counts.map (·.1)) else progress.reached
    finds := if isRecorded && (isGain || outline.isSome) then progress.finds.push args else progress.finds
    triedAtGain := if isRecorded && isGain then progress.tried.size else progress.triedAtGain
    lastGain := if isRecorded && isGain then now else progress.lastGain }
  let isNew := !features.isEmpty || isRecorded && outline.isSome || before.corpus.size < 4
  -- A cheaper input that takes the same way is the better one to change. Now and then so is any cheap one, for its other values.
  let drifts : Bool ← pure (decide (steps < 2000)) <&&> oneIn 3
  let outdone := holder.filter fun index => !isNew && (drifts || 10 * steps < 9 * before.corpus[index]!.steps)
  unless isNew || outdone.isSome do return
  let places ← attended args steps
  if places.isEmpty then return
  let outcomes := counts.filterMap fun (id, _) => if table[id]! matches .outcome _ then some (id, !isOwn.contains id) else none
  let (entry, donors) := ({ args, places, outcomes, probes := own.map (·.1), steps : Entry }, ← places.foldlM (·.add ·.value) before.donors)
  if let (some outline, true) := (outline, isRecorded) then
    modify fun progress => { progress with outlines := progress.outlines.push (outline, entry) }
  modify fun progress => match outdone with
    | some index => { progress with corpus := progress.corpus.set! index entry }
    | none => { progress with
      corpus := progress.corpus.push entry, pending := progress.corpus.size :: progress.pending, donors
      paths := progress.paths.insert path (visits + 1, some progress.corpus.size), dearest := max progress.dearest steps }

private def attempting (make : GenM (Array Value)) : SearchM Unit := do
  if let .ok args ← trying make then attempt args

/-- `entry`, or a smaller one that reaches the same probes of the definition. A change to that is cheaper, and more often matters. -/
private def trimmed (entry : Entry) : SearchM Entry := do
  let mut (entry, failures, seen) := (entry, 0, #[entry.args.map (·.expr)])
  while entry.steps > 1200 && failures < 4 && (← hasTime) do
    failures := failures + 1
    let .ok args ← trying (shrink (← read).type entry.args entry.places) | continue
    if seen.contains (args.map (·.expr)) then continue
    seen := seen.push (args.map (·.expr))
    let some (counts, steps) ← trace args false (2 * entry.steps) | continue
    let (reached, known) := (Std.HashSet.ofArray (counts.map (·.1)), (← get).reached)
    if counts.any (!known.contains ·.1) then attempt args
    if 20 * steps < 19 * entry.steps && entry.probes.all reached.contains then
      (entry, failures) := ({ entry with args, steps, places := ← attended args steps }, 0)
  return entry

/-- Reads the operands with which `entry` first comes to `outcome`, and tries the changes that they suggest. -/
private def follow (entry : Entry) (outcome : Nat × Bool) : SearchM Unit := do
  let quest ← read
  let (id, isImplementation) := outcome
  let limit := 30000 + 2 * entry.steps
  modify fun progress => { progress with taps := progress.taps.insert id (progress.taps.getD id 0 + 1) }
  quest.prober.useImplementations isImplementation
  let run ← runOf entry.args (.bvar 0)
  quest.prober.tap id true
  let (operands, steps) ← quest.prober.machine.quickly (quest.prober.machine.stoppedWith run limit)
  quest.prober.tap id false
  charge (steps + 300)
  let some #[type, left, right] := operands | return
  let type := withoutProbes type
  let .ok (left, right) ← quest.prober.machine.quickly (trying do return (← evaluate type left limit, ← evaluate type right limit)) | return
  let donors ← (← (← get).donors.add left).add right
  modify ({ · with donors })
  for (path, make) in ← towards entry.places left right do
    if ← hasTime then attempting do replace quest.type entry.args path.toList (← make)

/-- The definitions whose probes count: those of the implementation only if the kernel can run it. -/
private def counted : SearchM (Array (Name × Probed)) := do
  let target := (← read).target
  return if (← get).isRunnable then target.defined ++ target.implemented else target.defined

/-- The literals of the definitions that samples have entered and not exhausted, and then those of all. -/
private def literals : SearchM (Hints × Hints) := do
  let reached := (← get).reached
  let join (parts : Array (Name × Probed)) : Hints :=
    { numbers := parts.flatMap (·.2.hints.numbers), strings := parts.flatMap (·.2.hints.strings) }
  let all ← counted
  let isOpen (probed : Probed) : Bool := probed.probes.any reached.contains && !probed.probes.all reached.contains
  return (join (all.filter (isOpen ·.2)), join all)

/-- One turn: the constructors of a new entry and those of its comparisons that have always ended alike, or else a change by chance. -/
private def turn : SearchM Unit := do
  let quest ← read
  let table ← quest.prober.table.get
  let { corpus, donors, pending, reached, .. } ← get
  let isOneSided (id : Nat) : Bool := if let .outcome other := table[id]! then !reached.contains other else false
  if let first :: rest := pending then
    let index := rest.foldl (fun best other => if corpus[other]!.steps < corpus[best]!.steps then other else best) first
    let entry ← trimmed corpus[index]!
    modify fun progress => { progress with pending := pending.erase index, corpus := progress.corpus.set! index entry }
    for outcome in entry.outcomes do
      if isOneSided outcome.1 && (← get).taps.getD outcome.1 0 < 3 && (← hasTime) then follow entry outcome
    for isRising in [true, false] do
      if let .ok args ← trying (spread quest.type entry.args entry.places isRising) then attempt args (isChosen := true)
    for (path, make) in (← alternatives entry.places).take (min 16 (8000 / (entry.steps + 300))) do
      if ← hasTime then attempting do replace quest.type entry.args path.toList (← make)
    return
  -- Later entries have come further, and cheap ones allow more tries.
  let choose : GenM Entry := do
    let recent ← if ← oneIn 2 then pure (min 4 corpus.size) else pure corpus.size
    return corpus[corpus.size - 1 - (← below recent)]!
  let (first, second) := (← choose, ← choose)
  let entry := if second.steps < first.steps && !(← oneIn 3) then second else first
  let open' := entry.outcomes.filter fun (id, _) => isOneSided id
  if !open'.isEmpty && (← oneIn 8) then return ← follow entry (← pick open')
  if !entry.outcomes.isEmpty && (← oneIn 12) then return ← follow entry (← pick entry.outcomes)
  attempting do
    let args ← (if ← oneIn 4 then echo else mutate) quest.type entry.args entry.places donors
    let args ← if ← oneIn 3 then mutate quest.type args (← placesOf args) donors else pure args
    return if args.any (·.hasSlowText) && !(← oneIn 8) then entry.args else args

/--
Turns each switch in the input of each outline, such as a rule's `allow` or `deny`. If that gives another kind of answer and
is in a list, the list with both items becomes a sample too: rules that hold apart may override each other.
-/
private def turnSwitches : SearchM Unit := do
  let quest ← read
  for position in 0...mostOutlines do
    let some (outline, entry) := (← get).outlines[position]? | return
    let switches := entry.places.filter fun { value, .. } => value.view.shape matches .Data _ && value.parts.isEmpty
    let deadline := min (← readThe Generator).deadline ((← spent) + quest.budget / 3)
    let mut known := #[outline]
    for (path, make) in (← alternatives switches).reverse.take 12 do
      unless (← spent) < deadline do break
      let .ok args ← trying do replace quest.type entry.args path.toList (← make) | continue
      let some other := (← outlineOf? args (30000 + 4 * entry.steps)).filter (!known.contains ·) | continue
      known := known.push other
      attempt args (isChosen := true)
      if let .ok (some both) ← trying (beside quest.type entry.args args entry.places path) then
        if ← quest.record both (4 * mostSteps) then attempt both (isSample := true)

/-- Runs `step`. The elaborator may fail on the type of some input, and that must cost only this step. -/
private def guarded (step : SearchM Unit) : SearchM Unit :=
  let step := tryCatchThe Stop step fun stop => if stop matches .wordSize then throwThe Stop stop else charge 1000
  withCurrHeartbeats <| controlAt MetaM fun run => tryCatchRuntimeEx (run step) fun _ => run (charge 10000)

/-- The name under which reports list the branches of `name`. -/
private def shownName (name : Name) : String := toString (privateToUserName name.eraseMacroScopes)

private def coverage : SearchM (Array Bridge.Samples.Coverage) := do
  let (table, reached) := (← (← read).prober.table.get, (← get).reached)
  let all := (← counted).filterMap fun (name, probed) =>
    let branches := probed.probes.filterMap fun id => if let .branch label := table[id]! then some (id, label) else none
    let missed := branches.filterMap fun (id, label) => if reached.contains id then none else some label
    if branches.isEmpty then none else some { definition := shownName name, branches := branches.size, missed : Bridge.Samples.Coverage }
  return all.qsort (·.definition < ·.definition)

/--
Searches on from the inputs that are `samples` already. `seeds` gives more to start from, given the literals of the
code, and is asked only if those leave something to find. Gives what all the samples reach.
-/
def search (quest : Quest) (samples : Array (Array Value)) (seeds : Hints → GenM (Array (Array Value))) :
    GenM (Array Bridge.Samples.Coverage) := do
  let isOpen : SearchM Bool := do
    let reached := (← get).reached
    pure ((← counted).any (!·.2.probes.all reached.contains)) <||> quest.isMonotonous
  let hasProbes := !quest.target.implemented.isEmpty || quest.target.defined.any (!·.2.probes.isEmpty)
  let work : SearchM (Array Bridge.Samples.Coverage) := do
    for args in samples do
      if (← get).corpus.size < 4 && (hasProbes || (← quest.isMonotonous)) || (← isOpen) then guarded (attempt args (isSample := true))
    if let (some args, true) := (samples[0]?, ← quest.isMonotonous) then discard <| isNewAnswer args mostSteps
    let start ← spent
    let within {α : Type} (deadline : Nat) (action : SearchM α) : SearchM α := withTheReader Generator ({ · with deadline }) action
    if ← pure (← get).isRunnable <||> isOpen then
      for args in ← within (start + quest.budget / 3) (seeds (← literals).2) do
        if (← spent) < start + 3 * quest.budget / 2 then guarded (attempt args (isTrusted := true))
      for (name, finds) in ← (← readThe Generator).memory.finds.get do
        unless quest.target.defined.any (·.1 == name) do continue
        for value in finds.flatten do
          if value.view.id > foreignShape then let donors ← (← get).donors.add value; modify ({ · with donors })
    let start ← spent
    modify ({ · with lastGain := start })
    let mut (known, hints, goesOn) := (none, (({}, {}) : Hints × Hints), true)
    repeat
      let progress ← get
      if known != some progress.reached.size then (known, hints, goesOn) := (some progress.reached.size, ← literals, ← isOpen)
      -- An implementation may be wrong in a branch that is reached.
      unless goesOn || progress.isRunnable && progress.disagreements == 0 do break
      modify ({ · with isHunting := !goesOn })
      let patience ← if progress.tried.size < progress.triedAtGain + fewestTries then pure (3 * quest.budget / 2)
        else if ← quest.isMonotonous then pure quest.budget else pure (quest.budget / 2)
      let deadline := min (start + mostBudgets * quest.budget) (progress.lastGain + patience)
      if progress.corpus.isEmpty || deadline ≤ (← spent) then break
      let chosen ← if ← oneIn 2 then pure hints.1 else pure hints.2
      (← readThe Generator).recent.set #[]
      charge 50
      within deadline <| withTheReader Generator ({ · with hints := chosen }) <| guarded turn
      if (← get).usual.isSome && !(← quest.isMonotonous) then known := none; modify ({ · with usual := none })
    within ((← spent) + 2 * quest.budget) (guarded turnSwitches)
    (← readThe Generator).memory.finds.modify ((quest.name, (← get).finds) :: ·)
    coverage
  (work quest).run' {}

end LungoWorker.Sample
