module
public import LungoWorker.Trust

/-! Docstrings, signatures, positions and theorems, for the documentation of exports. -/

public section
namespace LungoWorker
open Lean
open Bridge (Caveat)

/-- The width to which signatures are laid out, which suits rustdoc's page. -/
private def width : Nat := 90

private def lineOf? (name : Name) : MetaM (Option Nat) :=
  return (← findDeclarationRanges? name).map (·.selectionRange.pos.line)

private def itemOf (scope : Scope) (caveats : NameMap (Array Caveat)) (name : Name) : MetaM Bridge.Item := do
  let env ← getEnv
  let file := (scope.moduleOf env name).toStringWithSep "/" (escape := false) ++ ".lean"
  let position := (← lineOf? name).map fun line => { file, line }
  let signature := (← PrettyPrinter.ppSignature name).fmt.pretty width
  return { doc := ← findDocString? env name, signature, position, caveats := caveats.getD name #[] }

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

/-- The facts about the declarations `names`. Each also rests on what its `checks` do. -/
def factsOf (scope : Scope) (names : Array Name) (checks : NameMap (Array Name)) : MetaM Bridge.Facts := do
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
  return {
    items := ← items.foldlM (fun all name => all.insert name <$> itemOf scope caveats name) {}
    theorems := ← theorems.mapM fun (name, mentions) => return { item := ← itemOf scope caveats name, mentions } }

end LungoWorker
