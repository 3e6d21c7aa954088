import LungoWorker.Trust

/-! Docstrings, signatures, positions and theorems, for the documentation of exports. -/

namespace LungoWorker
open Lean

/-- The width to which signatures are laid out, which suits rustdoc's page. -/
private def width : Nat := 90

private def lineOf? (name : Name) : MetaM (Option Nat) :=
  return (← findDeclarationRanges? name).map (·.selectionRange.pos.line)

/-- `lungo_ir::facts::Item`. -/
private def itemJson (scope : Scope) (caveats : NameMap (Array Caveat)) (name : Name) : MetaM Json := do
  let env ← getEnv
  let file := (scope.moduleOf env name).toStringWithSep "/" (escape := false) ++ ".lean"
  let position := (← lineOf? name).map fun line => Json.mkObj [("file", file), ("line", toJson line)]
  let signature := (← PrettyPrinter.ppSignature name).fmt.pretty width
  return .mkObj [("doc", toJson (← findDocString? env name)), ("signature", signature),
    ("position", toJson position), ("caveats", toJson (caveats.getD name #[]))]

/-- The theorems written in `module` that mention any of `items`, in order, with those that they do. -/
private def theoremsIn (module : ModuleData) (items : NameSet) : MetaM (Array (Name × Array Name)) := do
  let mut found := #[]
  for info in module.constants do
    let name := info.name
    unless info.isTheorem && writtenName name == privateToUserName name do continue
    let mentions := info.type.getUsedConstants.filter items.contains
    if mentions.isEmpty || (← isProjectionFn name) || isReservedName (← getEnv) name then continue
    if let some line ← lineOf? name then found := found.push (line, name, mentions)
  return found.qsort (fun a b => a.1 < b.1 || a.1 == b.1 && a.2.1.lt b.2.1) |>.map (·.2)

/-- `lungo_ir::facts::Facts` for the declarations `names`. Each also rests on what its `checks` do. -/
def factsJson (scope : Scope) (names : Array Name) (checks : NameMap (Array Name)) : MetaM Json := do
  let env ← getEnv
  let items := NameSet.ofArray (names.filter env.contains)
  let mut theorems := #[]
  for module in env.header.moduleNames, data in env.header.moduleData do
    if module == scope.root || (scope.samePackage module && !scope.isToolchain module) then
      theorems := theorems ++ (← theoremsIn data items)
  let own := caveatsOf scope env (items.toArray ++ theorems.map (·.1) ++ checks.valuesArray.flatten)
  let caveats := checks.foldl (init := own) fun caveats name used =>
    let all := (used.push name).flatMap (own.getD · #[])
    caveats.insert name (all.qsort Caveat.isBefore).eraseReps
  let itemsJson ← items.toList.mapM fun name => return (toString name, ← itemJson scope caveats name)
  let theoremsJson ← theorems.mapM fun (name, mentions) => return Json.mkObj [
    ("item", ← itemJson scope caveats name), ("mentions", toJson (mentions.map toString))]
  return .mkObj [("items", .mkObj itemsJson), ("theorems", .arr theoremsJson)]

end LungoWorker
