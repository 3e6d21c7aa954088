module
public import LungoWorker.Interface.Pattern

/-!
Handles that hold their indices.

Rust's handle for `T i j` is the Lean value `⟨i, j, value⟩`. The wrapper of a function packs its result, and
unpacks an argument once it has compared the indices with those that the parameter's type claims.
-/

public section
namespace LungoWorker.Interface
open Lean Meta

/-- `value` at `type`, which has the same representation. -/
def reinterpret (type value : Expr) (cast : Name := ``unsafeCast) : MetaM Expr := do
  if (← inferType value) == type then return value
  mkAppOptM cast #[none, type, value]

/-- Whether a handle can hold these variables: none is a type, a predicate or the world token. -/
def canHold (forgotten : Array Expr) : BuildM Bool := do
  if forgotten.isEmpty then return false
  forgotten.allM fun index => do
    let type ← inferType index
    return !(← isTypeFormerType type) && !(← whnfR type).isAppOf ``Void

/-- The conjunction of `checks`, which are about values of `type`. -/
def Check.all (type : Expr) (checks : Array Check) : MetaM Check :=
  if checks.all (·.isAlways) then return .always else
  withLocalDeclD `value type fun value => do
    let some tests := checks.mapM (·.on? value) | return .never
    return .test (← mkLambdaFVars #[value] (conjunction tests))

/-- The packing of `family` applied to the indices `claimed`. -/
def Packing.ofHandle (family : Expr) (claimed : Array Expr) : BuildM Packing := do
  let (type, dependent, captured) ← lambdaBoundedTelescope family claimed.size fun indices body => do
    let type ← indices.foldrM (init := body) fun index rest => do mkAppOptM ``PSigma #[none, ← mkLambdaFVars #[index] rest]
    let dependent ← indices.mapM fun index => return (← inferType index).hasAnyFVar (indices.contains <| .fvar ·)
    let closures ← body.getAppArgs.filterM fun arg => not <$> (isTypeFormer arg <||> isProof arg) <&&> makesClosure arg
    return (type, dependent, indices.map fun index => !body.getAppArgs.contains index && closures.any (·.containsFVar index.fvarId!))
  let pack ← withLocalDeclD `value (family.beta claimed) fun value => do
    let rec pairs (type : Expr) : List Expr → Expr
      | [] => value
      | index :: rest =>
        mkApp4 (mkConst ``PSigma.mk type.getAppFn.constLevels!) type.appFn!.appArg! type.appArg! index <|
          pairs (type.appArg!.beta #[index]) rest
    mkLambdaFVars #[value] (pairs type claimed.toList)
  withLocalDeclD `packed type fun packed => do
    let after (count : Nat) : Expr := count.repeat (.proj ``PSigma 1) packed
    let indices ← claimed.mapIdxM fun position claimed => do
      let indexType ← inferType claimed
      let held ← reinterpret indexType (.proj ``PSigma 0 (after position))
      let agrees ← (← equality? indexType).elim (pure .never) fun equal => .test <$> mkLambdaFVars #[packed] (equal.beta #[held, claimed])
      return { claimed, read := ← mkLambdaFVars #[packed] held, agrees, dependent := dependent[position]!, isCaptured := captured[position]! : Index }
    let unpack ← mkLambdaFVars #[packed] (← reinterpret (family.beta claimed) (after claimed.size))
    return { type, pack, unpack, agrees := ← Check.all type (indices.map (·.agrees)), indices }

private def Packing.identity (type : Expr) : Packing :=
  let same := Expr.lam `value type (.bvar 0) .default
  { type, pack := same, unpack := same, agrees := .always }

/-- The packing of `container` of `element`, given its `map` and its `all`. -/
def Packing.ofCollection (container : Name) (elementType : Expr) (element : Packing)
    (all : Expr → Expr → MetaM Expr) : MetaM Packing := do
  let type ← mkAppM container #[element.type]
  let lift (source function : Expr) : MetaM Expr := withLocalDeclD `items source fun items => do
    mkLambdaFVars #[items] (← mkAppM (container ++ `map) #[function, items])
  return {
    type, pack := ← lift (← mkAppM container #[elementType]) element.pack, unpack := ← lift type element.unpack
    agrees := ← element.agrees.every type all }

/-- The packing of `type`, which is a `Prod` or an `Except`, if either of its arguments has one. -/
def Packing.ofPair (type : Expr) (first second : Option Packing) : BuildM (Option Packing) := do
  if first.isNone && second.isNone then return none
  let first := first.getD (.identity type.appFn!.appArg!)
  let second := second.getD (.identity type.appArg!)
  let isProd := type.isAppOf ``Prod
  let packed ← mkAppM type.getAppFn.constName! #[first.type, second.type]
  let lift (source left right : Expr) : MetaM Expr := withLocalDeclD `pair source fun pair => do
    -- `Prod.map` is not inlined, and would allocate a closure.
    mkLambdaFVars #[pair] <| ← if isProd then mkAppM ``Prod.mk #[.app left (.proj ``Prod 0 pair), .app right (.proj ``Prod 1 pair)]
      else do mkAppM ``Except.mapError #[left, ← mkAppM ``Except.map #[right, pair]]
  let agrees ← withLocalDeclD `pair packed fun pair => do
    let test? (part : Packing) : MetaM (Option Expr) := withLocalDeclD `part part.type fun value =>
      (part.agrees.on? value).mapM (mkLambdaFVars #[value] ·)
    let (some left, some right) := (← test? first, ← test? second) | return Check.never
    let test ← if isProd then pure (conjunction #[left.beta #[.proj ``Prod 0 pair], right.beta #[.proj ``Prod 1 pair]])
      else mkAppOptM ``Except.casesOn #[none, none, Expr.lam `pair packed (mkConst ``Bool) .default, pair, left, right]
    return .test (← mkLambdaFVars #[pair] test)
  return some { type := packed, pack := ← lift type first.pack second.pack, unpack := ← lift packed first.unpack second.unpack, agrees }

/-- The packing of the refinement `type` of `baseType`, which Lean stores alike. -/
def Packing.ofRefinement (type baseType : Expr) (base : Packing) : MetaM Packing := do
  -- The packing of a pair takes it apart, which Lean gets wrong after an inlined cast.
  let cast ← if baseType.isAppOf ``Prod || baseType.isAppOf ``Subtype then opaqueCast else pure ``unsafeCast
  let pack ← withLocalDeclD `value type fun value => do mkLambdaFVars #[value] (base.pack.beta #[← reinterpret baseType value cast])
  let unpack ← withLocalDeclD `packed base.type fun packed => do
    mkLambdaFVars #[packed] (← reinterpret type (base.unpack.beta #[packed]) cast)
  return { base with pack, unpack }

end LungoWorker.Interface
