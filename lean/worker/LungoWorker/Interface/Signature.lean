module
public import LungoWorker.Interface.Types

/-! The Rust signature of a call, with a precondition for each thing that its Rust types leave unsaid. -/

public section
namespace LungoWorker.Interface
open Lean Meta

/-- What a parameter of this type must satisfy, in the words of its proof field if it has one. -/
private def claimOf (name : Name) (type : Expr) : MetaM String := do
  let name := name.eraseMacroScopes
  let unfolded ← whnf type
  let about (base : Expr) (claim : Expr → MetaM Expr) : MetaM String :=
    withLocalDeclD name base fun value => do render (← claim value)
  let typed : MetaM String := return s!"{name} : {← render type}"
  unless isRefinement (← whnfR type) do return ← typed
  match_expr unfolded with
  | Fin bound => about (mkConst ``Nat) (mkLt · bound)
  | BitVec width => about (mkConst ``Nat) fun value => do mkLt value (← mkAppM ``HPow.hPow #[mkNatLit 2, width])
  | Subtype base predicate => if isRefinement (← whnf base) then typed else about base (pure <| predicate.beta #[·])
  | _ => typed

/-- A parameter on its way to Rust. -/
structure Slot where
  «variable» : Expr
  /-- Its position among Lean's parameters. -/
  place : Nat
  shape : Option Shape := none
  bound : Option Bridge.Bound := none
  /-- What must hold of it, in words. -/
  claim : String := ""
  /-- The test of that, which is `true` itself if there is nothing to test. -/
  test : Option Expr := some (toExpr true)
  deriving Inhabited

/-- Runs `action`, which describes `type`. If it fails without a reason, gives one that names the type. -/
def namingType {α : Type} (type : Expr) (action : BuildM α) : BuildM α :=
  try action catch error =>
    unless (← error.toMessageData.toString) == "failed" do throw error
    throwError "Rust has no form for the type `{← render type}`, or for an instance in it; export a definition over simpler types"

/-- The shape of a parameter of this type. Only Lean calls a function there, so Rust need not check what it is given. -/
def describeParam (type : Expr) : BuildM Shape := do
  let callback ← if (← whnf type).isForall then describeFunction? describer type (onlyCalledByLean := true) else pure none
  callback.getDM (describe type)

def slotsOf (params : Array Expr) : BuildM (Array Slot) :=
  params.mapIdxM fun place param => do
    let slot : Slot := { «variable» := param, place }
    if let some (_, bound) := (← read).instances.find? (·.1 == param) then return { slot with bound }
    let type := (← inferType param).cleanupAnnotations
    if ← isProp type then return { slot with claim := ← render type, test := ← decide? type (params.extract place) }
    if ← isTypeFormerType type then return slot
    let shape ← namingType type (describeParam type)
    if shape.check.isAlways && shape.packing.isNone then return { slot with shape }
    return { slot with shape, claim := ← claimOf (← param.fvarId!.getUserName) type, test := shape.check.on? param }

private def Slot.indices (slot : Slot) : Array Index := (slot.shape.bind (·.packing)).elim #[] (·.indices)

/-- A parameter that Rust leaves out, since a handle holds it: as the index `position` of `holder`, less `offset`. -/
private structure Source where
  «variable» : Expr
  holder : Expr
  (position offset : Nat)

/-- The parameters other than `receiver` that are an index of a later one. -/
private def sourcesOf (slots : Array Slot) (receiver : Option Nat) (isExport : Bool) : MetaM (Array Source) := do
  let mut sources : Array Source := #[]
  for slot in slots.reverse do
    if sources.any (·.variable == slot.variable) then continue
    let mut allTaken := true
    for index in slot.indices, position in 0...* do
      let (base, offset) := (← (isOffset? index.claimed).run).getD (index.claimed, 0)
      let isParam := slots.any fun other => other.variable == base && other.shape.isSome && receiver != other.place
      -- An index has the type that is claimed for it only if those that this mentions are as claimed.
      let taken := isParam && !(isExport && index.isCaptured) && (allTaken || !index.dependent) && !sources.any (·.variable == base)
      if taken then sources := sources.push { «variable» := base, holder := slot.variable, position, offset }
      allTaken := allTaken && taken && offset == 0
  return sources

/--
Runs `action` on the parameters as they cross the boundary, and on what puts Lean's parameters in their terms.
Handles with indices come right after the types and instances, so that each precondition can read them.
-/
partial def withPackedSlots {α : Type} (slots : Array Slot) (receiver : Option Nat) (isExport : Bool)
    (action : Array Slot → (Expr → Expr) → BuildM α) : BuildM α := do
  if slots.all (·.shape.all (·.packing.isNone)) then return ← action slots id
  let sources ← sourcesOf slots receiver isExport
  let known ← staticParams
  let (static, others) := slots.partition (known.contains ·.variable)
  let others := others.filter fun slot => !sources.any (·.variable == slot.variable)
  let holders := others.filter (!·.indices.isEmpty)
  let declarations ← holders.mapM fun slot => return (← slot.variable.fvarId!.getUserName, slot.shape.get!.packing.get!.type)
  withVariables declarations fun packed => do
    let packedOf (holder : Expr) : Option Expr := (holders.findIdx? (·.variable == holder)).map (packed[·]!)
    let rec walk (index : Nat) (done : Array Slot) (old new : Array Expr) : BuildM α := do
      let translate (e : Expr) : Expr := e.replaceFVars old new
      let some slot := others[index]? | action done translate
      let packing := slot.shape.bind (·.packing)
      let finish (crossing value : Expr) (agrees : Array Check) (add : Slot → Array Slot) : BuildM α := do
        let (old, new) := (old.push slot.variable, new.push value)
        let tests := (agrees.map (·.on? crossing)).push slot.test
        let test := (tests.mapM id).map fun tests => (conjunction tests).replaceFVars old new
        walk (index + 1) (add { slot with test }) old new
      if let (some packing, some holder) := (packing, packedOf slot.variable) then
        let isTaken (position : Nat) : Bool := sources.any fun it => it.holder == slot.variable && it.position == position && it.offset == 0
        let agrees := packing.indices.zipIdx.filterMap fun (index, position) => if isTaken position then none else some index.agrees
        withLocalDeclD (← mkFreshUserName `agrees) (mkConst ``True) fun proof =>
          finish holder (translate (packing.unpack.beta #[holder])) agrees fun slot =>
            if slot.test == some (toExpr true) then done else done.push { slot with «variable» := proof, shape := none }
      else
        let type ← packing.elim (inferType slot.variable) (pure ·.type)
        withLocalDeclD (← slot.variable.fvarId!.getUserName) (translate type) fun crossing =>
          finish crossing (packing.elim crossing fun packing => translate (packing.unpack.beta #[crossing]))
            (packing.toArray.map (·.agrees)) fun slot => done.push { slot with «variable» := crossing }
    let mut (old, new) := ((#[] : Array Expr), (#[] : Array Expr))
    for source in sources do
      let holder := holders.find? (·.variable == source.holder) |>.get!
      let held := (holder.indices[source.position]!.read.beta #[(packedOf source.holder).get!]).replaceFVars old new
      old := old.push source.variable
      new := new.push (if source.offset == 0 then held else mkNatSub held (mkNatLit source.offset))
    let holders := (holders.zip packed).map fun (slot, packed) => { slot with «variable» := packed, test := toExpr true }
    walk 0 (static ++ holders) old new

private def Slot.param (slot : Slot) (precondition : Option Bridge.Precondition := none) : MetaM Bridge.Param := do
  let name := binderName? (← slot.variable.fvarId!.getUserName)
  return { name, place := slot.place, ty := slot.shape.map (·.ty), «instance» := slot.bound, precondition }

/-- The `Param` for each of the `slots` of the function `hint`. A precondition whose test cannot be compiled has no check. -/
def paramsOf (hint : Name) (slots : Array Slot) : BuildM (Array Bridge.Param) :=
  slots.mapIdxM fun index slot => do
    if slot.test == some (toExpr true) && (slot.claim.isEmpty || slot.shape.isSome) then return ← slot.param
    let check ← slot.test.elim (pure none) fun test => attempt? do
      restsOn hint test
      compile (hint ++ `check) ((slots.take (index + 1)).map (·.variable)) test
    slot.param (some { proposition := slot.claim, check })

def signatureOf (params : Array Bridge.Param) (effect : Bridge.Effect) (result : Bridge.TyId) :
    BuildM Bridge.Signature :=
  return { generics := (← read).generics.size, params, effect, result }

/-- Runs `continuation` with the types among `params` as Rust type parameters. -/
def withGenericsOf {α : Type} (params : Array Expr) (continuation : BuildM α) : BuildM α := do
  withGenerics (← params.filterM fun param => do isUniverse (← inferType param)) continuation

/-- Splits the whole telescope of a definition, or says why Rust cannot call it. -/
def actionOf (params : Array Expr) (body : Expr) : MetaM Action := do
  let some action ← actionOf? params body | throwError "it runs in `ST`; export a definition that applies `runST` to it"
  return action

/-- The `Signature` of a Rust function that implements the `@[extern]` declaration `info`. -/
def externSignature (info : ConstantInfo) : BuildM Bridge.Signature := forallTelescopeReducing info.type fun params body => withGenericsOf params do
  let action ← actionOf params body
  let inexact : MessageData := "its result has an invariant that depends on its arguments"
  let described ← action.params.mapIdxM fun place param => do
    let slot : Slot := { «variable» := param, place }
    let type ← inferType param
    if ← isTypeFormerType type then
      unless ← isUniverse type do throwError "it takes a monad, a family of types or a predicate"
      return ← slot.param
    if ← isProp type then return ← slot.param
    let some ty ← readably? type | throwError "the type of a parameter depends on another"
    { slot with shape := some { ty } }.param
  unless (← arityOf? info.name) == some params.size do throwError "its compiled code takes arguments that its type hides"
  let some effect ← effectOf? action exactly? | throwError inexact
  let some result ← exactly? action.result | throwError inexact
  signatureOf described effect result

end LungoWorker.Interface
