module
public import LungoWorker.Interface.Build

/-! What items are called, and what identifies a type across dumps. -/

public section
namespace LungoWorker.Interface
open Lean Meta

private def spell (name : Name) : List String :=
  (privateToUserName name).eraseMacroScopes.components.map (·.toString (escape := false))

/-- The last component of `name`. -/
def stemOf (name : Name) : String := (spell name).getLastD "Value"

/-- A binder's name, if the source gives one. -/
def binderName? (name : Name) : Option String :=
  if name.hasMacroScopes || name.isAnonymous then none else some (stemOf name)

/-- The name of the item for `constant`, with `suffix` after its stem. -/
def itemName (constant : Name) (text : Option String := none) (suffix : Array String := #[])
    (atRoot : Bool := false) : BuildM Bridge.Name := do
  if (← getEnv).contains constant then document constant
  return {
    text := text.getD (toString (privateToUserName constant))
    constant
    «namespace» := if atRoot then [] else (spell constant).dropLast
    stem := "_".intercalate (stemOf constant :: suffix.toList) }

private def explicitArgs (type : Expr) (args : List Expr) : List Expr :=
  match type, args with
  | .forallE _ _ body info, arg :: args =>
    if info.isExplicit then arg :: explicitArgs body args else explicitArgs body args
  | _, _ => args

private partial def words (env : Environment) (e : Expr) : Array String :=
  match e with
  | .lit (.natVal n) => #[toString n]
  | .lit (.strVal s) => #[s]
  | .sort _ => #["Type"]
  | .lam _ _ body _ | .mdata _ body | .proj _ _ body => words env body
  | .forallE _ domain body _ => words env domain ++ #["To"] ++ words env body
  | _ => if e.getAppFn.constName? == ``OfNat.ofNat || e.isConstOf ``IO.RealWorld then inner else head ++ inner
where
  head : Array String := e.getAppFn.constName?.toArray.map stemOf
  inner : Array String :=
    let type := (e.getAppFn.constName?.bind env.find?).elim (.sort .zero) (·.type)
    (explicitArgs type e.getAppArgs.toList).toArray.flatMap (words env)

/-- The names of the classes of those instances from Rust that `e` mentions. -/
def classesIn (e : Expr) : BuildM (List Bridge.Name) := do
  let classes := (← get).classes
  return ((← read).instances.filter (e.containsFVar ·.1.fvarId!)).toList.map (classes[·.2.class]!.description.name)

/-- The words that tell `type` from other uses of the constant at its head. -/
def suffixOf (type : Expr) : BuildM (Array String) := do
  let all := words (← getEnv) type
  let derived ← type.getAppArgs.filterM fun arg => pure (!arg.isFVar) <&&> return (← isClass? (← inferType arg)).isSome
  let sources := (← derived.toList.flatMapM classesIn).map (·.stem) |>.eraseDups
  return (if type.getAppFn.isConst then all.extract 1 else all).take 6 ++ (if sources.isEmpty then [] else "Of" :: sources)

private def fingerprint (moduleOf : Name → Name) (e : Expr) : StateM (Std.HashMap Expr UInt64) UInt64 := do
  if let some known := (← get)[e]? then return known
  let print ← match e with
    | .const name _ => pure (mixHash (hash name) (hash (moduleOf name)))
    | .bvar index => pure (mixHash 1 (hash index))
    | .lit (.natVal n) => pure (mixHash 2 (hash (toString n)))
    | .lit (.strVal s) => pure (mixHash 3 (hash s))
    | .app f a => pure (mixHash (mixHash 4 (← fingerprint moduleOf f)) (← fingerprint moduleOf a))
    | .lam _ t b _ => pure (mixHash (mixHash 5 (← fingerprint moduleOf t)) (← fingerprint moduleOf b))
    | .forallE _ t b _ => pure (mixHash (mixHash 6 (← fingerprint moduleOf t)) (← fingerprint moduleOf b))
    | .letE _ _ v b _ => pure (mixHash (mixHash 7 (← fingerprint moduleOf v)) (← fingerprint moduleOf b))
    | .proj _ index s => pure (mixHash (mixHash 8 (hash index)) (← fingerprint moduleOf s))
    | .mdata _ b => fingerprint moduleOf b
    | _ => pure 9
  modifyGet fun known => (print, known.insert e print)

/-- The same for two closed terms that differ only in universes and the names of variables. -/
def identityOf (head : Name) (e : Expr) : BuildM String := do
  let moduleOf := (← read).scope.moduleOf (← getEnv)
  return s!"{head}#{Id.run ((fingerprint moduleOf e).run' {})}"

end LungoWorker.Interface
