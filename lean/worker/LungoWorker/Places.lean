module
public import LungoWorker.Bridge.Code
public import LungoWorker.Recompile

/-! Finds the definition in the source that each IR declaration was compiled from. -/

public section
namespace LungoWorker
open Lean

/-- The position of the name of the definition `name`, if it has one. -/
def positionOf? (scope : Scope) (name : Name) : MetaM (Option Bridge.Position) := do
  let file := (scope.moduleOf (← getEnv) name).toStringWithSep "/" (escape := false) ++ ".lean"
  return (← findDeclarationRanges? name).map fun ranges => { file, line := ranges.selectionRange.pos.line }

/-- What `name` is a specialised copy of. Lean calls its copy of `f` for `g` `f._at_.g.spec_0`. -/
private def specialized? : Name → Option Name
  | .str before "_at_" => (specialized? before).getD before
  | .str before _ | .num before _ => specialized? before
  | .anonymous => none

/-- `name` and the names that it extends, the longest first. -/
private def prefixesOf : Name → List Name
  | .anonymous => []
  | name@(.str before _) | name@(.num before _) => name :: prefixesOf before

/-- The places that have been found, and the number of each by its definition and its `is_library`. -/
structure Places where
  all : Array Bridge.DeclPlace := #[]
  ids : Std.HashMap (Name × Bool) Nat := {}

/-- The number of the place of the IR declaration `decl`. Lean names what it makes of `f` by extending that name. -/
def placeOf? (scope : Scope) (decl : Name) : StateRefT Places MetaM (Option Nat) := do
  let env ← getEnv
  let original? := specialized? decl
  let name := original?.getD decl
  let view := extractMacroScopes ((copied? name).getD name)
  for name in prefixesOf view.name do
    let name := { view with name }.review
    unless env.contains name do continue
    let module := scope.moduleOf env name
    let is_library := !scope.samePackage module && (scope.isToolchain module || original?.isSome)
    if let some id := (← get).ids[(name, is_library)]? then return id
    let some position ← positionOf? scope name | continue
    let place : Bridge.DeclPlace := { definition := toString (privateToUserName name.eraseMacroScopes), position, is_library }
    return ← modifyGet fun { all, ids } => (some all.size, { all := all.push place, ids := ids.insert (name, is_library) all.size })
  return none

end LungoWorker
