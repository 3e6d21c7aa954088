module
public import LungoWorker.Bridge.Interface
public import LungoWorker.Places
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
  let position ← positionOf? scope name
  -- The project's own notation takes part in printing, and may fail.
  let signature ← tryCatchRuntimeEx (return (← PrettyPrinter.ppSignature name).fmt.pretty width) fun _ => pure (toString name)
  return { doc := ← findDocString? (← getEnv) name, signature, position, caveats := caveats.getD name #[] }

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

/-- What is found out about the exports. -/
structure Findings where
  facts : Bridge.Facts
  promises : Array Bridge.Promise
  /-- The declarations whose code may use the token of an action twice. -/
  copying : NameSet

/-- `interface`, in which a function that copies a token is as unsafe as an `unsafe def`. -/
def Findings.markUnsafe (findings : Findings) (interface : Bridge.Interface) : Bridge.Interface :=
  { interface with functions := interface.functions.map fun function =>
      let copies := function.target matches .Call _ && findings.copying.contains function.name.constant
      { function with is_unsafe := function.is_unsafe || copies } }

/-- The findings about the declarations `names`. Each also rests on what its `checks` do. -/
def findingsOf (scope : Scope) (names : Array Name) (checks : NameMap (Array Name)) : MetaM Findings := do
  let env ← getEnv
  let items := NameSet.ofArray (names.filter env.contains)
  let mut theorems := #[]
  for module in env.header.moduleNames, data in env.header.moduleData do
    if module == scope.root || (scope.samePackage module && !scope.isToolchain module) then
      theorems := theorems ++ (← theoremsIn data items)
  let roots := items.toArray ++ theorems.map (·.1) ++ checks.valuesArray.flatten
  let graph ← Graph.explore scope roots
  let own := graph.caveatsOf env (.ofArray roots)
  let caveats := checks.foldl (init := own) fun caveats name used =>
    let all := (used.push name).flatMap (own.getD · #[])
    caveats.insert name (all.qsort Caveat.isBefore).eraseReps
  let facts : Bridge.Facts := {
    items := ← items.foldlM (fun all name => all.insert name <$> itemOf scope caveats name) {}
    theorems := ← theorems.mapM fun (name, mentions) => return { item := ← itemOf scope caveats name, mentions } }
  let promises ← graph.promises scope (items.toArray.qsort Name.lt) fun item => (checks.getD item #[]).push item
  return { facts, promises, copying := graph.copying env }

end LungoWorker
