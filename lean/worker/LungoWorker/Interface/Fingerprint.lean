module
public import LungoWorker.Interface.Types

/-! A fingerprint is a hash of all that a type, a class or an instance means. Two dumps share one only if its fingerprints agree. -/

public section
namespace LungoWorker.Interface
open Lean

/-- `Expr.hash` has 32 bits, and sees only the low word of a number. -/
private partial def hashOf (term : Expr) : StateM (ExprStructMap UInt64) UInt64 := do
  if let some known := (← get)[ExprStructEq.mk term]? then return known
  let node (tag : UInt64) (parts : List Expr) := parts.foldlM (fun sum part => mixHash sum <$> hashOf part) tag
  let result ← match term with
    | .app function arg => node 1 [function, arg]
    | .lam _ type body _ => node 2 [type, body]
    | .forallE _ type body _ => node 3 [type, body]
    | .letE _ type value body _ => node 4 [type, value, body]
    | .proj name index value => node (hash (5, name, index)) [value]
    | .mdata _ inner => hashOf inner
    | .const name levels => pure (hash (6, name, levels))
    | .lit (.natVal number) => pure (hash (7, toString number))
    | .lit (.strVal text) => pure (hash (8, text))
    | _ => pure term.hash
  modifyGet fun known => (result, known.insert term result)

/-- What is declared with `name`: its constructors, or the code that gives an `opaque` or `partial` one its values. -/
private def companions (env : Environment) (name : Name) : List Name :=
  match env.find? name with
  | some (.inductInfo type) => type.ctors
  | some (.opaqueInfo _) => Compiler.mkUnsafeRecName name :: (Compiler.getImplementedBy? env name).toList
  | _ => []

/-- The names that the source gives the parameters of a function of this type. -/
private def binderNames : Expr → List (Option String)
  | .forallE name _ rest _ => binderName? name :: binderNames rest
  | _ => []

/-- What Lean declares with the `types` to store and compute their computed fields, from `name` on. -/
private partial def computedParts (env : Environment) (types : List Name) (found : Array ConstantInfo) (name : Name) : Array ConstantInfo :=
  match env.find? name with
  | none => found
  | some info =>
    let isOwn := types.any fun type => (privateToUserName type).isPrefixOf (privateToUserName name)
    if !isOwn || found.any (·.name == name) then found else
    ((info.value?.elim #[] (·.getUsedConstants)).push (name ++ `_override)).foldl (computedParts env types) (found.push info)

structure Fingerprint where
  /-- Released dumps have it too, so what it covers cannot change. -/
  hash : UInt64
  /-- A hash of what `hash` leaves out: the names of constructors and fields, and computed fields. -/
  layout : UInt64 := 0
  /-- Whether the hash settles the meaning in any program, as it does not for an extern or an initialised constant. -/
  portable : Bool
  deriving Inhabited

abbrev FingerprintM := StateRefT (Std.HashMap Name Fingerprint) BuildM

/-- The fingerprint of `terms` and of the project's declarations that they rest on, apart from those of `group`. -/
partial def fingerprintOf (terms : Array Expr) (group : List Name := []) : FingerprintM Fingerprint := do
  let env ← getEnv
  let mut sum : Fingerprint := { hash := hash ((terms.mapM hashOf).run' {}).run, portable := true }
  for name in terms.flatMap (·.getUsedConstants) do
    let some info := env.find? name | continue
    let info := if let .ctorInfo ctor := info then (env.find? ctor.induct).getD info else info
    if group.contains info.name || info.isTheorem || (← inToolchain name) then continue
    let remember (found : Fingerprint) : FingerprintM Unit := modifyThe (Std.HashMap Name Fingerprint) (·.insert info.name found)
    let part ← (← getThe (Std.HashMap Name Fingerprint))[info.name]?.getDM do
      -- `implemented_by` can close a cycle, whose hash depends on where it is entered.
      remember { hash := 0, portable := false }
      let members := info.all.flatMap fun name => name :: companions env name
      let terms := (members.filterMap env.find?).toArray.flatMap fun info => #[info.type] ++ (info.value? (allowOpaque := true)).toArray
      let found ← fingerprintOf terms (info.name :: members)
      let isFixed := members.all fun name => !isExtern env name && (getInitFnNameFor? env name).isNone
      let ctors := members.filterMap fun name => if let some (.ctorInfo ctor) := env.find? name then some ctor else none
      let names := ctors.map fun ctor => (ctor.name, (binderNames ctor.type).drop ctor.numParams)
      let stored := ctors.filter (storedAs? env ·.name |>.isSome) |>.flatMap fun ctor => [ctor.name ++ `_impl, ctor.name ++ `_override]
      let computed := stored.foldl (computedParts env info.all) #[]
      let parts := computed.flatMap fun part => #[part.type] ++ part.value?.toArray
      let extra ← fingerprintOf parts (members ++ computed.toList.map (·.name) ++ info.all.map (· ++ `_impl))
      let layout := if ctors.isEmpty then found.layout else hash (found.layout, names, extra.hash, extra.layout)
      let found := { found with layout, portable := found.portable && isFixed }
      remember found
      return found
    sum := { hash := mixHash sum.hash part.hash, layout := mixHash sum.layout part.layout, portable := sum.portable && part.portable }
  return sum

end LungoWorker.Interface
