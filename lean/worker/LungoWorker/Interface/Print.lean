module
public import LungoWorker.Interface.Types

/-! A print is a hash of all that a type or an instance means. Two dumps share one only if its prints agree. -/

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

abbrev PrintM := StateRefT (Std.HashMap Name (Option UInt64)) BuildM

/-- A hash of `terms` and of the project's declarations that they rest on. None if one depends on its program. -/
partial def printOf (terms : Array Expr) (group : List Name := []) : PrintM (Option UInt64) := OptionT.run do
  let env ← getEnv
  let mut print := hash ((terms.mapM hashOf).run' {}).run
  for name in terms.flatMap (·.getUsedConstants) do
    let some info := env.find? name | continue
    let info := if let .ctorInfo ctor := info then (env.find? ctor.induct).getD info else info
    if group.contains info.name || info.isTheorem || (← inToolchain name) then continue
    unless (← getThe (Std.HashMap Name (Option UInt64))).contains info.name do
      -- `implemented_by` can close a cycle, which then has no print.
      modifyThe (Std.HashMap Name (Option UInt64)) (·.insert info.name none)
      let members := info.all.flatMap fun name => name :: companions env name
      let terms := (members.filterMap env.find?).toArray.flatMap fun info => #[info.type] ++ (info.value? (allowOpaque := true)).toArray
      let isFixed := members.all fun name => !isExtern env name && (getInitFnNameFor? env name).isNone
      let found ← if isFixed then (printOf terms (info.name :: members) : PrintM _) else pure none
      modifyThe (Std.HashMap Name (Option UInt64)) (·.insert info.name found)
    print := mixHash print (← OptionT.mk (m := PrintM) (return (← getThe (Std.HashMap Name (Option UInt64)))[info.name]!))
  return print

end LungoWorker.Interface
