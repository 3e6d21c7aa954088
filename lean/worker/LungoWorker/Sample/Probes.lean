module
public import LungoWorker.Reach
public import LungoWorker.Sample.Literals
public import LungoWorker.Sample.Shortcuts

/-!
Copies of the project's definitions with a probe in each branch.

A probe is a constant that stands for the identity. The kernel counts what it unfolds, so one run tells which probes
an input reaches. The kernel is lazy, so it reaches only those that the answer depends on. No answer that is recorded
comes from these copies.
-/

public section
namespace LungoWorker.Sample
open Lean Compiler

inductive Probe where
  /-- An arm of an `if` or a `match`, which reports count. -/
  | branch (label : String)
  /-- Other code that an input may fail to reach, as after a `←` or an `&&`. -/
  | step
  /-- One outcome of a comparison, with the probe of the other. Its arguments are the operands' type, the operands, and the outcome. -/
  | outcome (other : Nat)
  deriving Inhabited

/-- A definition that has a copy with probes, or a function in a field of a structure that such a definition builds. -/
structure Probed where
  probes : Array Nat := #[]
  /-- The definitions with probes that it mentions. -/
  uses : Array Name := #[]
  hints : Hints := {}
  /-- What the compiler is given in its place. -/
  implementation : Option Name := none
  /-- The fields that it reads, each as its structure and position. -/
  reads : Array (Name × Nat) := #[]
  /-- The field that it fills. Only code that reads this can run it: an encoder does not reach the decoder of its codec. -/
  fills : Option (Name × Nat) := none
  deriving Inhabited

structure Prober where
  machine : Machine
  table : IO.Ref (Array Probe)
  definitions : IO.Ref (Std.HashMap Name (Option Probed))
  /-- For each constant, which of its parameters take code, rather than a type or a proof. -/
  masks : IO.Ref (Std.HashMap Name (Array Bool))

private def probeName (id : Nat) : Name := .num `_lungo_probe id

def probeOf? : Name → Option Nat
  | .num (.str .anonymous "_lungo_probe") id => some id
  | _ => none

private def probedName (name : Name) : Name := Name.appendCore `_lungo_probed name

/-- `term` as it was before it got probes and copies, so that the elaborator can read it. -/
partial def withoutProbes (term : Expr) : Expr :=
  term.replace fun part => match part.getAppFn with
    | .const name levels =>
      let args := part.getAppArgs
      let from' (position : Nat) : Option Expr := args[position]?.map fun inner => withoutProbes (mkAppN inner (args.extract (position + 1)))
      if (probeOf? name).isSome then from' 0
      else if name.getRoot == `_lungo_watch then from' 5
      else if part.isConst && name.getRoot == `_lungo_probed then some (mkConst (name.replacePrefix `_lungo_probed .anonymous) levels)
      else none
    | _ => none

/-- A `Bool` that says whether the copies run the implementations in the place of the definitions. -/
private def modeName : Name := `_lungo_implemented
private def watchBool : Name := `_lungo_watch.bool
private def watchDecidable : Name := `_lungo_watch.decidable

namespace Prober

def useImplementations (prober : Prober) (flag : Bool) : BaseIO Unit := prober.machine.define modeName (toExpr flag)

/-- Makes the probe of an outcome end the run with its operands, or lets runs pass it again. -/
def tap (prober : Prober) (id : Nat) (flag : Bool) : BaseIO Unit :=
  prober.machine.define (probeName id) (lambdas 4 (if flag then stopWith #[.bvar 3, .bvar 2, .bvar 1] else .bvar 0))

def new (machine : Machine) : MetaM Prober := do
  unless machine.scope.isToolchain machine.scope.root do machine.addShortcuts
  -- These take the probes of the two outcomes, the type, the operands and the comparison.
  let outcome (probe depth : Nat) (value : Expr) : Expr :=
    mkApp4 (.bvar (probe + depth)) (.bvar (3 + depth)) (.bvar (2 + depth)) (.bvar (1 + depth)) value
  let decided (probe : Nat) (ctor : Name) : Expr := lambdas 1 (outcome probe 1 (mkApp2 (mkConst ctor) unread unread))
  machine.define watchBool (lambdas 6 (ifThenElse (.bvar 0) (outcome 4 0 (toExpr true)) (outcome 5 0 (toExpr false))))
  machine.define watchDecidable <| lambdas 6 <|
    mkApp5 (mkConst ``Decidable.rec [.one]) unread unread (decided 5 ``Decidable.isFalse) (decided 4 ``Decidable.isTrue) (.bvar 0)
  return { machine, table := ← IO.mkRef #[], definitions := ← IO.mkRef {}, masks := ← IO.mkRef {} }

private def maskOf (prober : Prober) (name : Name) : MetaM (Array Bool) := do
  if let some mask := (← prober.masks.get)[name]? then return mask
  let mask ← Meta.forallTelescope (← getConstInfo name).type fun params _ =>
    params.mapM fun param => notM (Meta.isProof param <||> Meta.isTypeFormer param)
  prober.masks.modify (·.insert name mask)
  return mask

end Prober

/-- Whether `name` is code that someone wrote for the project. What `deriving` writes has arms for each pair of constructors. -/
private def isWritten (scope : Scope) (name : Name) : MetaM Bool := do
  let env ← getEnv
  let some info := env.find? name | return false
  if scope.inToolchain env name || !(info matches .defnInfo _ | .opaqueInfo _) then return false
  if isAuxRecursor env name || isNoConfusion env name || env.isProjectionFn name then return false
  if let .str parent last := privateToUserName name then
    if ["decEq", "beq", "repr", "ord", "hash", "default", "toJson", "fromJson"].any (last.startsWith ·) then
      if let .str _ stem := parent then if stem.startsWith "inst" then return false
    if last == "ctorIdx" || last == "toCtorIdx" || last == "ofNat" && (← findDeclarationRanges? name).isNone then return false
  notM (Meta.isProp info.type <||> Meta.isTypeFormerType info.type)

/-- Whether the kernel has nothing to unfold `name` to. -/
private def isSealed (env : Environment) (name : Name) : Bool :=
  env.find? name matches some (.opaqueInfo _) && (partialBody? env name).isNone

private def implementationOf? (scope : Scope) (env : Environment) (name : Name) : Option Name :=
  ((CSimp.ext.getState env).map.find? name).map (·.toDeclName)
    <|> (getImplementedBy? env name).filter (· != name ++ `_override)
    <|> IR.findEnvDecl env name >>= scope.exportFor?

/-- The type and the operands of `relation`, if it is a comparison. -/
private def operandsOf? (relation : Expr) : Option (Array Expr) := do
  let args := relation.getAppArgs
  guard <| args.size == 3 && [``Eq, ``Ne].any relation.isAppOf
    || args.size == 4 && [``LT.lt, ``LE.le, ``GT.gt, ``GE.ge, ``BEq.beq, ``bne].any relation.isAppOf
  guard !(args[0]!.isConstOf ``Bool)
  return #[args[0]!, args[args.size - 2]!, args.back!]

/-- The positions of each proposition that `name` takes, and of its decision. -/
private def decisionsOf : Name → List (Nat × Nat)
  | ``ite | ``dite => [(1, 2)]
  | ``Decidable.decide | ``instDecidableNot => [(0, 1)]
  | ``instDecidableAnd | ``instDecidableOr => [(0, 2), (1, 3)]
  | _ => []

/-- The positions of the arguments of `name` that are arms: the first, and how many. -/
private def armsOf? (env : Environment) (name : Name) : Option (Nat × Nat) :=
  match name with
  | ``ite | ``dite => some (3, 2)
  | ``cond => some (2, 2)
  | _ => do
    if let some info := Meta.getMatcherInfoCore? env name then return (info.getFirstAltPos, info.numAlts)
    guard (isCasesOnRecursor env name)
    let .inductInfo type ← env.find? name.getPrefix | none
    return (type.numParams + type.numIndices + 2, type.numCtors)

private structure Walk where
  probed : Probed := {}
  done : Std.HashMap Expr Expr := {}
  (ifs «matches» : Nat := 0)

private structure Walker extends Prober where
  /-- Whether arms count as branches. Those in the code that Lean writes for a `match` do not. -/
  isReported : Bool
  /-- The definition that is being copied. -/
  owner : Name

private abbrev WalkM := ReaderT Walker <| StateRefT Walk MetaM

private def newProbe (probe : Probe) : WalkM Expr := do
  let walker ← read
  let id ← walker.table.modifyGet fun table => (table.size, table.push probe)
  if probe matches .outcome _ then walker.tap id false else walker.machine.define (probeName id) (lambdas 1 (.bvar 0))
  modify fun walk => { walk with probed.probes := walk.probed.probes.push id }
  return mkConst (probeName id)

private def watched (watcher : Name) (relation decision : Expr) : WalkM Expr := do
  let some operands := operandsOf? relation | return decision
  let first := (← (← read).table.get).size
  return (mkAppN (mkApp2 (mkConst watcher) (← newProbe (.outcome (first + 1))) (← newProbe (.outcome first))) operands).app decision

/-- The instance `copy` of `BEq type`, with probes. So the search sees what a lookup in Lean's library compares. -/
private def watchedInstance (type copy : Expr) : WalkM Expr := do
  let (type, copy) := (type.liftLooseBVars 0 2, copy.liftLooseBVars 0 2)
  let test := mkApp4 (mkConst ``BEq.beq [.zero]) type copy (.bvar 1) (.bvar 0)
  return mkApp2 (mkConst ``BEq.mk [.zero]) unread (lambdas 2 (← watched watchBool test test))

/-- If parameter `position` of the function type `type` is an instance `BEq α` and `α` is a parameter, the position of that. -/
private def comparedAt? (type : Expr) (position : Nat) : Option Nat := do
  let .forallE _ (.app (.const ``BEq _) (.bvar index)) _ _ := type.getForallBodyMaxDepth position | none
  return position - 1 - index

/-- Whether the arm `body` is one that a proof rules out. -/
private def isAbsurd : Expr → Bool
  | .lam _ _ body _ | .mdata _ body | .letE _ _ _ body _ => isAbsurd body
  | body => [``False.elim, ``absurd, ``False.rec, ``False.casesOn].any body.isAppOf

/-- The fields that `name` reads of a structure, as a projection or as the eliminator of that. -/
private def fieldsReadBy (env : Environment) (name : Name) : Array (Name × Nat) :=
  if let some info := env.getProjectionFnInfo? name then #[(info.ctorName.getPrefix, info.i)]
  else if isStructure env name.getPrefix && (isCasesOnRecursor env name || env.find? name matches some (.recInfo _)) then
    (Array.range (getStructureFields env name.getPrefix).size).map (name.getPrefix, ·)
  else #[]

/-- If `info` is the constructor of a structure of the project, the position of the field that its argument fills with a function. -/
private def functionField? (scope : Scope) (info : ConstantInfo) (argument : Nat) : MetaM (Option (Name × Nat)) := do
  let (.ctorInfo ctor, env) := (info, ← getEnv) | return none
  unless isStructure env ctor.induct && !scope.inToolchain env ctor.induct && ctor.numParams ≤ argument do return none
  Meta.forallTelescope ctor.type fun params _ => do
    let isFunction ← params[argument]?.toArray.anyM fun param => return (← Meta.whnf (← Meta.inferType param)).isForall
    return if isFunction then some (ctor.induct, argument - ctor.numParams) else none

/-- Runs `copy`, and files the probes that it makes under the name of `field`. -/
private def inField (field : Name × Nat) (copy : WalkM Expr) : WalkM Expr := do
  let walker ← read
  let name := Name.str walker.owner ((getStructureFields (← getEnv) field.1)[field.2]!.toString (escape := false))
  let isFree := !(← getEnv).contains name
  let some known := Option.filter (fun known : Probed => isFree && known.fills == some field)
      (some ((← walker.definitions.get)[name]?.join.getD { fills := some field })) | copy
  let outer ← modifyGet fun walk => (walk.probed, { walk with probed := known })
  let term ← withReader ({ · with owner := name }) copy
  let inner ← modifyGet fun walk => (walk.probed, { walk with probed := { outer with uses := outer.uses.push name } })
  walker.definitions.modify (·.insert name inner)
  return term

mutual

private partial def walk (term : Expr) : WalkM Expr := do
  match term with
  | .mdata _ inner => walk inner
  | .lam name type body info => return .lam name type (← walk body) info
  | .letE name type value body nondep => return .letE name type (← walk value) (← walk body) nondep
  | .proj type index inner =>
    modify fun walk => { walk with probed.reads := walk.probed.reads.push (type, index) }
    return .proj type index (← walk inner)
  | .lit (.natVal n) => modifyGet fun walk => (term, if n < 2 then walk else { walk with probed.hints.numbers := walk.probed.hints.numbers.push n })
  | .lit (.strVal text) => modifyGet fun walk =>
    (term, if text.length > 24 then walk else { walk with probed.hints.strings := walk.probed.hints.strings.push text })
  | .app .. | .const .. =>
    -- A term that shares its parts can be far larger as a tree. A small one is in the source once for each time that it is met.
    let isLarge := term.approxDepth > 40
    if isLarge then if let some copy := (← get).done[term]? then return copy
    let copy ← walkApp term term.getAppFn term.getAppArgs
    if isLarge then modify fun walk => { walk with done := walk.done.insert term copy }
    return copy
  | _ => return term

private partial def walkApp (term head : Expr) (args : Array Expr) : WalkM Expr := do
  let .const name levels := head | return mkAppN (← walk head) (← args.mapM walk)
  let (walker, env) := (← read, ← getEnv)
  let name := (isUnsafeRecName? name).getD name
  let some info := (env.find? name).filter (!·.isTheorem) | return term
  let isLookup := [``List, ``Array].contains name.getPrefix && walker.machine.scope.inToolchain env name
  modify fun walk => { walk with probed.reads := walk.probed.reads ++ fieldsReadBy env name }
  let mask ← walker.maskOf name
  let (first, count) := (armsOf? env name).getD (0, 0)
  let isIf := [``ite, ``dite, ``cond].contains name
  let number ← if count < 2 then pure 0 else modifyGet fun walk =>
    if isIf then (walk.ifs + 1, { walk with ifs := walk.ifs + 1 }) else (walk.matches + 1, { walk with «matches» := walk.matches + 1 })
  let copies ← args.mapIdxM fun position arg => do
    unless mask.getD position true do return arg
    if count > 1 && first ≤ position && position < first + count then
      if isAbsurd arg then return arg
      let label := if isIf then s!"`{if position == first then "then" else "else"}` of `if` {number}"
        else s!"arm {position - first + 1} of `match` {number}"
      return .app (← newProbe (if walker.isReported then .branch label else .step)) (← walk arg)
    if let some field ← functionField? walker.machine.scope info position then return ← inField field (walk arg)
    let copy ← walk arg
    if let some (proposition, _) := (decisionsOf name).find? (·.2 == position) then return ← watched watchDecidable args[proposition]! copy
    if let (true, some compared) := (isLookup, comparedAt? info.type position) then return ← watchedInstance args[compared]! copy
    if arg.isLambda && count == 0 || position == 1 && (name == ``and || name == ``or) then return .app (← newProbe .step) copy
    return copy
  let isProbed ← probe walker.toProber name
  if isProbed then modify fun walk => { walk with probed.uses := walk.probed.uses.push name }
  let copy := mkAppN (.const (if isProbed then probedName name else name) levels) copies
  if name == ``BEq.beq || name == ``bne then watched watchBool term copy else return copy

/-- Makes the copy of `name`, if it is to have one, and of all that it uses. -/
private partial def probe (prober : Prober) (name : Name) : MetaM Bool := do
  if let some known := (← prober.definitions.get)[name]? then return known.isSome
  let (env, machine) := (← getEnv, prober.machine)
  let source ← LCNF.getDeclInfo? name
  let (some source, some value, true) := (source, source.bind (·.value? (allowOpaque := true)), ← isWritten machine.scope name)
    | prober.definitions.modifyGet fun all => (false, all.insert name none)
  prober.definitions.modify (·.insert name (some {}))
  let (body, { probed, .. }) ← (walk value { prober with isReported := !Meta.isMatcherCore env name, owner := name }).run {}
  let implementation ← (implementationOf? machine.scope env name).filterM (probe prober)
  let levels := source.levelParams.map Level.param
  let defined := if isSealed env name then mkConst name levels else body
  let implemented ← implementation.elim (pure body) fun other =>
    return mkConst (probedName other) ((← getConstInfo other).levelParams.mapIdx fun index _ => levels.getD index .zero)
  let value := if defined == implemented then body else ifThenElse (mkConst modeName) implemented defined
  machine.define (probedName name) (← machine.prepare value) source.levelParams source.type
  prober.definitions.modifyGet fun all => (true, all.insert name (some { probed with implementation }))

end

/-- The call of an export on the copies, with all that it can reach of them. -/
structure Target where
  call : Expr
  /-- What the definition is made of. -/
  defined : Array (Name × Probed)
  /-- What only the compiled code is made of. -/
  implemented : Array (Name × Probed)

def Prober.target (prober : Prober) (call : Expr) : MetaM Target := do
  let (call, { probed, .. }) ← (walk call { prober with isReported := false, owner := call.getLambdaBody.getAppFn.constName.str "_call" }).run {}
  let (env, definitions) := (← getEnv, ← prober.definitions.get)
  let reach (isCompiled : Bool) : Array (Name × Probed) := Id.run do
    let mut (seen, found, pending) := (({} : NameSet), #[], probed.uses)
    let mut (read, unread) := (Std.HashSet.ofArray probed.reads, (#[] : Array (Name × Probed)))
    while let some name := pending.back? do
      pending := pending.pop
      let (false, some (some own)) := (seen.contains name, definitions[name]?) | continue
      if own.fills.any (!read.contains ·) then unread := unread.push (name, own); continue
      (seen, read) := (seen.insert name, read.insertMany own.reads)
      let (woken, rest) := unread.partition (·.2.fills.any own.reads.contains)
      (pending, unread) := (pending ++ woken.map (·.1), rest)
      if let (true, some other) := (isCompiled, own.implementation) then pending := pending.push other
      else if isCompiled || !isSealed env name then (found, pending) := (found.push (name, own), pending ++ own.uses)
    return found
  let defined := reach false
  let names := NameSet.ofArray (defined.map (·.1))
  return { call := ← prober.machine.prepare call, defined, implemented := (reach true).filter (!names.contains ·.1) }

end LungoWorker.Sample
