module
public import LungoWorker.Interface.Pattern

/-! The definition to export in the place of one whose parameters Rust cannot supply. Lean finds its instances before it is shown. -/

public section
namespace LungoWorker.Interface
open Lean Meta

/-- `info` with every type that it is about in `Type`. -/
def atLowestUniverses (info : ConstantInfo) : Expr :=
  mkConst info.name <| info.levelParams.map fun name =>
    let isSort (e : Expr) : Bool := e == .sort (.param name) || e == .const ``PUnit [.param name]
    if (info.type.find? isSort).isSome then .one else .zero

/-- The arguments to try for a parameter of `type` before `rest`, if Rust cannot leave it open. -/
private def choicesFor? (type rest : Expr) : MetaM (Option (Array Expr)) := do
  if ← isUniverse type then return #[``Nat, ``Int, ``String, ``Bool, ``Float].map mkConst
  if ← isTypeFormerType type then
    return ← #[mkConst ``Id [.zero], mkConst ``Option [.zero], mkConst ``IO].filterM fun monad => do isDefEq (← inferType monad) type
  let rec isInInstance (depth : Nat) : Expr → Bool
    | .forallE _ type rest binder => (binder.isInstImplicit && type.hasLooseBVar depth) || isInInstance (depth + 1) rest
    | _ => false
  return if type.isConstOf ``Nat && isInInstance 0 rest then some #[mkNatLit 8] else none

/--
The binders and the named arguments with which Lean finds each instance that a definition of `type` takes.
The state is how many more choices may be tried.
-/
private partial def complete? (type : Expr) (binders arguments : String) : StateRefT Nat MetaM (Option (String × String)) := do
  let .forallE name domain rest binder ← whnfCore type | return some (binders, arguments)
  let domain := domain.cleanupAnnotations
  if binder.isInstImplicit then
    let some found ← try synthInstance? domain catch _ => pure none | return none
    return ← complete? (rest.instantiate1 found) binders arguments
  let isNamed := !name.hasMacroScopes
  if let some choices ← choicesFor? domain rest then
    return ← choices.findSomeM? fun choice => do
      if !isNamed || (← getModify (· - 1)) == 0 then return none
      complete? (rest.instantiate1 choice) binders s!"{arguments} ({name} := {← render choice})"
  withLocalDeclD name domain fun param => do
    if binder.isExplicit then return ← complete? (rest.instantiate1 param) binders arguments
    -- Lean could not infer it.
    if isNamed then complete? (rest.instantiate1 param) s!"{binders} \{{name}}" s!"{arguments} ({name} := {name})" else return none

/-- Says to export a definition that fixes the first parameters of `info`, for which Lean then specialises it. -/
def specialisation (info : ConstantInfo) : BuildM String := inIsolation do
  let advice := "export a definition that supplies it"
  let found ← attempt? do ((complete? (← inferType (atLowestUniverses info)) "" "").run' 200 : MetaM _)
  let some (binders, arguments) := found.join.filter (!·.2.isEmpty) | return advice
  let suffix := if arguments.contains ":= Nat" then "Nat" else "'"
  return s!"{advice}, such as `def {info.name.appendAfter suffix}{binders} := {info.name}{arguments}`"

end LungoWorker.Interface
