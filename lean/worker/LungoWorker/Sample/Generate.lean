module
public import LungoWorker.Sample.Lambda
public import LungoWorker.Sample.Makers

/-!
Inputs from types.

Values are chosen by chance. Where a claim about them fails, one that it mentions is changed, and the change is
kept unless it leads further from the claim. Types with invariants also get values from the functions that make them.
-/

public section
namespace LungoWorker.Sample
open Lean Meta

/-- The most steps for one test of a claim, or one call of a maker. -/
private def stepLimit : Nat := 12000

/-- Whether more work is allowed. -/
def hasTime : GenM Bool := return (← (← readThe Evaluator).spent.get) < (← read).deadline

/-- What `action` gives, or why it gives nothing. The need for a size of word is left to the caller of all. -/
def trying {α : Type} (action : GenM α) : GenM (Except Stop α) :=
  tryCatchThe Stop (.ok <$> action) fun stop => if stop matches .wordSize then throwThe Stop stop else pure (.error stop)

private def answer (type term : Expr) : GenM Value := do
  let answers := (← read).memory.answers
  if let some value := (← answers.get)[term]? then return value
  let value ← evaluate type term stepLimit
  answers.modify (·.insert term value)
  return value

private def natOf (term : Expr) : GenM Nat := do
  if let some n := term.rawNatLit? then return n
  return (← answer (mkConst ``Nat) (← (← readThe Evaluator).machine.prepare term)).number.toNat

/-- `bindersOf`, remembered. -/
def bindersFor (type : Expr) (count : Nat) : GenM (Array Binder) := do
  let cache := (← read).binders
  if let some binders := (← cache.get)[type]? then if binders.size == count then return binders
  let binders ← bindersOf type count
  cache.modify (·.insert type binders)
  return binders

private def modifyPool (type : Expr) (change : Pool → Pool) : GenM Unit := do
  (← read).memory.pools.modify (·.alter type fun pool => change (pool.getD {}))

private def poolOf (type : Expr) : GenM Pool := return (← (← read).memory.pools.get).getD type {}

private partial def Value.weight (value : Value) : Nat := value.parts.foldl (· + ·.weight) 1

/-- Keeps what a function gave, and the values in it, as inputs for others. -/
partial def remember (value : Value) (depth : Nat := 3) : GenM Unit := do
  if value.parts.isEmpty && !(value.view.shape matches .Data _) || depth == 0 then return
  if [``Option, ``Except, ``Prod].any value.view.type.isAppOf then return ← value.parts.forM (remember · (depth - 1))
  if value.view.shape matches .List _ | .Array _ then value.parts.take 2 |>.forM (remember · (depth - 1))
  if value.weight > 120 then return
  let slot ← below 48
  modifyPool value.view.type fun pool =>
    if pool.values.any (·.expr == value.expr) then pool
    else { pool with values := if pool.values.size < 48 then pool.values.push value else pool.values.set! slot value }

private partial def Value.order (first second : Value) : Ordering :=
  (compare first.number second.number).then <| (first.parts.zip second.parts).foldr
    (fun (a, b) rest => (a.order b).then rest) (compare first.parts.size second.parts.size)

/-- Whether unification decides if `index` can be some value. -/
private partial def isPattern (index : Expr) : MetaM Bool := do
  if index.isMVar || !index.hasMVar then return true
  if let some (base, _) ← (isOffset? index).run then return base.isMVar
  return (← isConstructorApp index) && (← index.getAppArgs.allM isPattern)

private def fitOf? (view : View) (info : InductiveVal) (tag : Nat) : MetaM (Option Fit) := withNewMCtxDepth do
  let (ctor, type) := view.ctors[tag]!
  let count := (← getConstInfoCtor ctor.getAppFn.constName!).numFields
  let wanted := view.type.getAppArgs.extract info.numParams
  let (fields, _, result) ← forallMetaBoundedTelescope type count
  let indices := result.getAppArgs.extract info.numParams
  let mut open' := #[]
  for index in indices, target in wanted, position in 0...* do
    if ← isPattern index then unless ← isDefEq index target do return none
    else open' := open'.push position
  let fixed ← fields.mapM fun field => return Option.filter (!·.hasMVar) (← instantiateMVars field)
  forallBoundedTelescope type count fun fields result => do
    let equations ← open'.mapM fun position => mkEqHEq result.getAppArgs[info.numParams + position]! wanted[position]!
    return some { type := ← mkForallFVars fields (← mkArrowN equations (mkConst ``True)), count := count + equations.size, fixed }

/-- How many fields in the type of a constructor mention one of `names`. -/
private def branching (names : List Name) : Expr → Nat
  | .forallE _ field rest _ => (names.any field.getUsedConstants.contains).toNat + branching names rest
  | _ => 0

/-- A claim that does not hold. -/
structure Failure where
  claim : Claim
  /-- How many held before it. -/
  progress : Nat
  /-- The values of its sides. -/
  sides : Option (Value × Value)

private def Value.numeric (value : Value) : Int := if value.view.shape matches .Builtin _ then value.number else value.largest

def Failure.gap (failure : Failure) : Int := failure.sides.elim 0 fun (left, right) => right.numeric - left.numeric

/-- Whether `later` is no further from success than `earlier`. -/
private def Failure.keepsUp (later earlier : Failure) : Bool :=
  earlier.progress < later.progress || earlier.progress == later.progress && later.gap.natAbs ≤ earlier.gap.natAbs

mutual

/-- A value of `type`. -/
partial def generate (type : Expr) (wish : Wish) : GenM Value := do
  charge 15
  if wish.depth == 0 then throwThe Stop (.unmet type)
  let view ← viewOf type
  if view.id == natShape then return ← view.ofNumber (← someNumber wish (some 0) none)
  if view.id == typeShape then
    if view.type == .sort .one then return { view, expr := mkConst ``Nat } else throwThe Stop (.because "it takes a family of types")
  match view.shape with
  | .Builtin .Char => view.ofNumber (← someChar wish).toNat
  | .Builtin .String => recalling view wish do view.ofText (← someString wish)
  | .Builtin .ByteArray | .List _ | .Array _ => recalling view wish do
    if view.shape matches .Builtin _ && wish.edge.isNone && (← oneIn 3) then
      let byte ← viewOf view.item
      return ← view.ofItems (← (← someString wish).toUTF8.data.mapM (byte.ofNumber ·.toNat))
    someItems view (← someLength wish) wish
  | .Builtin _ => do let range ← view.range?; view.ofNumber (← someNumber wish (range.map (·.1)) (range.map (·.2)))
  | .Task _ | .Thunk _ => view.around <$> generate view.type.appArg! wish
  | .Function .. => someFunction view wish (generate · { wish.inside (wish.size / 3) with edge := none, large := false })
  | .Data _ => someData view wish
  | _ => view.refuse (α := Value)

partial def someItem (view : View) (wish : Wish) : GenM Value :=
  generate (if view.shape matches .Builtin .String then mkConst ``Char else view.item) (wish.inside (wish.size / 2))

partial def someItems (view : View) (length : Nat) (wish : Wish) : GenM Value := do
  let wish := if length > 8 then { wish with size := 2 } else wish
  view.ofItems (← (Array.range length).mapM fun index => someItem view (wish.part index))

/-- Now and then what some function gave, and otherwise a `fresh` value. -/
partial def recalling (view : View) (wish : Wish) (fresh : GenM Value) : GenM Value := do
  if wish.edge.isSome || wish.long || !(← oneIn 4) then return ← fresh
  let known := (← poolOf view.type).values.filter fun value => wish.large || value.largest ≤ 40
  if known.isEmpty then fresh else pick known

partial def someData (view : View) (wish : Wish) : GenM Value := do
  let bounded (bound : Nat) (view : View) : GenM Value := do
    if bound == 0 then throwThe Stop (.unmet view.type)
    let number ← (← viewOf (mkConst ``Nat)).ofNumber (← someNumber wish (some 0) (some (bound - 1)))
    return view.ofFields 0 #[number, proofOf (← mkLt number.expr view.type.appArg!)]
  let args := view.type.getAppArgs
  match view.type.getAppFn.constName with
  | ``Quot => view.around <$> generate args[0]! wish
  | ``Fin => bounded (← natOf args[0]!) view
  | ``BitVec =>
    let width ← natOf args[0]!
    if width > 4096 then throwThe Stop .costly
    return view.ofFields 0 #[← bounded (1 <<< width) (← viewOf view.ctors[0]!.2.bindingDomain!)]
  | ``Vector =>
    let (length, type) := (← natOf args[1]!, view.ctors[0]!.2)
    if length > 300 then throwThe Stop .costly
    let items ← someItems (← viewOf type.bindingDomain!) length wish
    return view.ofFields 0 #[items, proofOf (type.bindingBody!.instantiate1 items.expr).bindingDomain!]
  | head =>
    let evaluator ← readThe Evaluator
    let isPrivate := !isPrivateName head && view.ctors.any (isPrivateName ·.1.getAppFn.constName)
    unless isPrivate || (← evaluator.fields.get)[view.id]!.any (·.contains proofShape) do
      return ← recalling view wish (construct view wish)
    let isOwn := !evaluator.machine.scope.inToolchain (← getEnv) head
    let isUndecidable (ctor : Expr × Expr) : GenM Bool := do
      let fields := (← getConstInfoCtor ctor.1.getAppFn.constName!).numFields
      return (← bindersFor ctor.2 fields).any (·.claims.any (·.any (·.test.isNone)))
    let isHard ← view.ctors.allM isUndecidable
    if isOwn || isHard then stock view
    let pool ← poolOf view.type
    let mut stop := Stop.unmet view.type
    unless isPrivate || isHard && pool.isBeingStocked || !pool.values.isEmpty && (isHard || pool.failures > 1 || (← oneIn 2)) do
      let built ← trying (construct view wish)
      modifyPool view.type fun pool => { pool with failures := if built.isOk then pool.failures - 1 else pool.failures + 1 }
      match built with
      | .ok value => return value
      | .error why => stop := why
    stock view
    let known := (← poolOf view.type).values
    if known.isEmpty then throwThe Stop stop
    match wish.edge with
    | some index => return known[index % known.size]!
    | none => pick known

/-- Calls the functions that make values of this type, also on what they have made. -/
partial def stock (view : View) : GenM Unit := do
  if (← poolOf view.type).isStocked then return
  -- A type that is about some large value, as a position is about its string, is not met again.
  if ← view.type.getAppArgs.anyM fun arg => pure (arg.approxDepth > 6) <&&> isConstructorApp arg then return
  modifyPool view.type ({ · with isStocked := true, isBeingStocked := true })
  let evaluator ← readThe Evaluator
  let head := view.type.getAppFn.constName
  let names := (← read).makers.getD head #[]
  let isUsual := [``Subtype, ``Decidable].contains head
  let members ← if isUsual then pure #[] else (← membersOf head).filterM fun name =>
    return !names.contains name && (← headsMadeBy name).contains head
  let makers ← (names.take 24 ++ members).filterMapM (asMakerOf? evaluator.machine.scope view.type ·)
  let before ← evaluator.spent.get
  let deadline := before + 6 * stepLimit
  let work : GenM Unit := withTheReader Generator ({ · with deadline }) (callMakers view (makers.insertionSort (·.2 < ·.2)))
  tryCatchThe Stop work fun stop => do
    modifyPool view.type ({ · with isStocked := false, isBeingStocked := false })
    throwThe Stop stop
  modifyPool view.type ({ · with isBeingStocked := false })
  -- This serves every export, so the first to need it does not pay.
  evaluator.spent.set before

partial def callMakers (view : View) (makers : Array (Expr × Nat)) : GenM Unit := do
  let machine := (← readThe Evaluator).machine
  -- Each is called less often for each time that it has given nothing new.
  let mut misses := Array.replicate makers.size 0
  for round in 0...48 do
    for (maker, arity) in makers, index in 0...* do
      let before := (← poolOf view.type).values.size
      unless before < 24 && (← hasTime) do return
      if round % (1 <<< (misses[index]! / 3)) != 0 then continue
      discard <| trying do
        let type ← inferType maker
        let args := (← fill type arity fun _ => { size := 4, large := round % 4 == 3 }).map (·.expr)
        remember (← evaluate (← instantiateForall type args) (mkAppN (← machine.prepare maker) args) stepLimit)
      let isNew := (← poolOf view.type).values.size > before
      misses := misses.modify index fun count => if isNew then 0 else count + 1

/-- A value of an inductive type, or a proof of an inductive predicate, from one of its constructors. -/
partial def construct (view : View) (wish : Wish) : GenM Value := do
  let info ← getConstInfoInduct view.type.getAppFn.constName
  let count := view.ctors.size
  let first ← wish.edge.getDM (below count)
  let mut tags := (Array.range count).map fun offset => (first + offset) % count
  let mut inside := wish.inside (if count > 1 || info.isRec then wish.size * 2 / 3 else wish.size)
  if info.isRec then
    let branches := view.ctors.map (branching info.all ·.2)
    if wish.size == 0 || wish.edge == some 0 then tags := tags.insertionSort (branches[·]! < branches[·]!)
    else if wish.edge.isNone && wish.size > 1 && !(← oneIn 4) then tags := tags.insertionSort (branches[·]! > 0 && branches[·]! == 0)
  else inside := { inside with long := wish.long }
  if count > 1 then inside := { inside with edge := inside.edge.map fun edge => if edge < count then 0 else edge / count + edge % 2 * 7 }
  let mut stop := Stop.unmet view.type
  for tag in tags do
    unless ← hasTime do break
    let (ctor, type) := view.ctors[tag]!
    let fields := (← getConstInfoCtor ctor.getAppFn.constName!).numFields
    let fit ← if info.numIndices == 0 then pure (some { type, count := fields, fixed := #[] }) else
      let fits := (← read).fits
      (← fits.get)[(view.type, tag)]?.getDM do
        charge 200
        let fit ← fitOf? view info tag
        fits.modify (·.insert (view.type, tag) fit)
        return fit
    let some fit := fit | continue
    match ← trying (fill fit.type fit.count inside.part fit.fixed) with
    | .ok parts => return view.ofFields tag (parts.take fields)
    | .error why => stop := why
  throwThe Stop stop

/-- Whether `claim` holds of `args`. Without a procedure to decide it, whether a proof is found. -/
partial def holds (claim : Claim) (args : Array Expr) (depth : Nat) : GenM Bool := do
  let outcome ← trying do
    if let some test := claim.test then return (← answer (mkConst ``Bool) (test.instantiateRev args)).number == 1
    let view ← viewOf (claim.proposition.instantiateRev args)
    if view.ctors.isEmpty || depth == 0 then return false
    discard <| construct view { size := 3, large := false, depth := min depth 8 }
    return true
  return outcome matches .ok true

/-- Goes through `binders` once, keeping each of `kept` that still has the right type. -/
partial def pass (binders : Array Binder) (wish : Nat → Wish) (fixed : Array (Option Expr)) (kept : Array Value) :
    GenM (Array Value × Option Failure) := do
  let mut (values, args, progress) := ((#[] : Array Value), (#[] : Array Expr), 0)
  for binder in binders, index in 0...* do
    let type := binder.type.instantiateRev args
    let mut value := proofOf type
    if let some claims := binder.claims then
      for claim in claims do
        unless ← holds claim args (wish index).depth do
          let sides ← claim.sides.bindM fun (type, left, right) => Except.toOption <$> trying do
            let side (term : Expr) : GenM Value := answer (type.instantiateRev args) (term.instantiateRev args)
            return (← side left, ← side right)
          return (values ++ kept.extract index, some { claim, progress, sides })
        progress := progress + 1
    else if let some (some term) := fixed[index]? then
      let view ← viewOf type
      value ← if view.id == typeShape then pure { view, expr := term } else answer type (← (← readThe Evaluator).machine.prepare term)
    else if let some old ← kept[index]?.filterM fun old => return old.view.type == (← viewOf type).type then value := old
    else if !binder.sizes.isEmpty then
      let position := (← (wish index).edge.getDM (below 1000)) % binder.sizes.size
      let size := binder.sizes[position]!
      value ← (← viewOf type).ofNumber (if (wish index).size < 2 then min size 2 else size)
    else value ← generate type (wish index)
    (values, args) := (values.push value, args.push value.expr)
  return (values, none)

/-- Values for the first `count` binders of the function type `type`, which meet all its claims. -/
partial def fill (type : Expr) (count : Nat) (wish : Nat → Wish) (fixed : Array (Option Expr) := #[]) : GenM (Array Value) := do
  if count == 0 then return #[]
  let binders ← bindersFor type count
  let mut (values, failure) ← pass binders wish fixed #[]
  if binders.all (·.claims.isNone) then return values
  let solved := (← read).memory.solved
  let isFree (index : Nat) : Bool := binders[index]!.claims.isNone && !fixed[index]?.any (·.isSome)
  let change (values : Array Value) (among : Array Nat) (failure : Option Failure) : GenM (Except Stop (Array Value × Option Failure)) := trying do
    let index ← if failure.isSome && (← oneIn 2) then pure among.back! else pick among
    let wish (index : Nat) : Wish := { wish index with edge := none }
    pass binders wish fixed (values.set! index (← vary values[index]! (wish index) failure))
  let earlier := (← solved.get)[type]?.filter fun _ => fixed.all (·.isNone)
  for round in 0...(if earlier.isSome then 6 else 48) do
    let some current := failure | break
    if current.claim.test.isNone && round > 2 then break
    let among := current.claim.about.filter isFree
    if among.isEmpty || !(← hasTime) then break
    if let .ok (changed, next) ← change values among current then
      if next.all (·.keepsUp current) || (← oneIn 8) then (values, failure) := (changed, next)
  if let some current := failure then
    let some known := earlier | throwThe Stop (.unmet current.claim.proposition)
    values := known
    for _ in 0...6 do
      let among := (Array.range count).filter isFree
      unless among.isEmpty do if let .ok (changed, none) ← change values among none then values := changed
  solved.modify (·.insert type values)
  return values

/-- Another value of the same type, which may be nearer to meeting the claim that has failed. -/
partial def vary (value : Value) (wish : Wish) (failure : Option Failure) : GenM Value := do
  let view := value.view
  charge 15
  let sides := (failure.bind (·.sides)).elim #[] fun (left, right) => #[left, right]
  let gap := failure.elim 0 (·.gap)
  let alike := sides.filter fun side => side.view.type == view.type && side.expr != value.expr
  if !alike.isEmpty && !(view.shape matches .Builtin .Nat) && (← oneIn 3) then return ← pick alike
  if ← oneIn 6 then return ← generate view.type wish
  let hints := (← read).hints.numbers
  let nudged (number : Int) : GenM Int := do
    let step : Int ← pick #[0, 0, 0, 1, -1, .ofNat (← below 9), -.ofNat (← below 9)]
    if let (#[left, right], true) := (sides.map (·.numeric), ← oneIn 2) then
      if number == left && 0 < right then return ← below (right.toNat + 1)
    match ← below (if gap == 0 then 3 else 10) with
    | 0 => return number + (← pick #[1, -1, 2, 3])
    | 1 => return (← pick (hints.push 0)) + step
    | 2 => if sides.isEmpty then return number / 2 else return ← below ((← pick sides).numeric.natAbs + 1)
    | 3 => return number + gap / (← pick (hints.push 2)) * (← pick #[1, -1])
    | 4 => return number + gap / (max 1 (2 * number)) * (← pick #[1, -1])
    | _ => return number + gap * (← pick #[1, -1]) + step
  match view.shape with
  | .List _ | .Array _ | .Builtin .ByteArray | .Builtin .String =>
    let items := value.parts
    charge (20 * items.size)
    let place ← below (items.size + 1)
    let resized (length : Nat) : GenM Value := do
      view.ofItems (items.take length ++ (← someItems view (length - items.size) wish).parts)
    if gap.natAbs ≤ 300 && sides.any (·.numeric == items.size) && (← oneIn 2) then
      return ← resized (sides.foldl (· + ·.numeric) (-items.size : Int) + (← pick #[0, 0, 1, 2])).toNat
    let sorted (_ : Unit) : Array Value := items.insertionSort (·.order · |>.isLT)
    match ← below (if gap == 0 then 8 else if gap.natAbs > 300 then 9 else 12) with
    | 0 => view.ofItems (sorted ())
    | 1 => view.ofItems ((sorted ()).toList.eraseRepsBy (·.expr == ·.expr)).toArray
    | 2 => view.ofItems (sorted ()).reverse
    | 3 => view.ofItems (items.eraseIdxIfInBounds place)
    | 4 => view.ofItems (items.insertIdxIfInBounds place (← someItem view wish))
    | 5 => view.ofItems (← items.mapM fun _ => someItem view { wish with large := false })
    | 6 | 7 | 8 => if h : place < items.size then view.ofItems (items.set place (← vary items[place] wish failure)) else
      view.ofItems (items.push (← someItem view wish))
    | _ =>
      let length := (← nudged items.size).natAbs
      if length > items.size + gap.natAbs + 2 then throwThe Stop .costly
      resized length
  | .Builtin .Char => view.ofNumber (Char.ofNat (← nudged value.number).natAbs).toNat
  | .Builtin _ => view.ofNumber (← nudged value.number)
  | .Data _ =>
    let some (.inductInfo info) := (← getEnv).find? view.type.getAppFn.constName | generate view.type wish
    let tag := value.number.toNat
    let among := (Array.range value.parts.size).filter (value.parts[·]!.view.id > foreignShape)
    if among.isEmpty || info.numIndices > 0 || info.ctors.any isPrivateName then return ← generate view.type wish
    let index ← pick among
    let changed := value.parts.set! index (← vary value.parts[index]! wish failure)
    let (parts, none) ← pass (← bindersFor view.ctors[tag]!.2 changed.size) (fun _ => wish) #[] changed | generate view.type wish
    return view.ofFields tag parts
  | _ => generate view.type wish

end

end LungoWorker.Sample
