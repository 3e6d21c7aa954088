module
public import LungoWorker.Trust

/-! Which declarations a module offers: what its author wrote, less instances and local helpers. -/

public section
namespace LungoWorker.Interface
open Lean Meta

/-- The root, and the modules of its package that it re-exports. In Lean's library, those below it. -/
partial def exportedModules (scope : Scope) (env : Environment) : Array Name :=
  visit #[] scope.root
where
  visit (found : Array Name) (module : Name) : Array Name :=
    let related := if scope.isToolchain scope.root then scope.root.isPrefixOf module else scope.samePackage module
    match env.getModuleIdx? module with
    | none => found
    | some index =>
      if found.contains module || !related then found else
      env.header.moduleData[index.toNat]!.imports.foldl (init := found.push module) fun found i =>
        if i.isExported && !i.isMeta then visit found i.module else found

/-- The constants of `modules`, in an order that depends on their names alone. -/
def constantsOf (env : Environment) (modules : Array Name) (keep : Name → Bool) : Array ConstantInfo :=
  let names := (modules.filterMap env.getModuleIdx?).flatMap (env.header.moduleData[·.toNat]!.constNames.filter keep)
  (names.qsort Name.lt).filterMap env.find?

private def generatedStems : List String :=
  ["ctorIdx", "toCtorIdx", "ctorElim", "ctorElimType", "elim", "noConfusionType", "ofNat", "formatter",
    "parenthesizer", "mutual", "casesOn"]

private def syntaxTypes : List Name := [``ParserDescr, ``TrailingParserDescr, ``Parser.Category, ``Macro,
  ``PrettyPrinter.Unexpander]

/-- Whether `name` comes from a `where` or `let rec` of the definition in whose namespace it is. -/
private def isLocalHelper (name : Name) : MetaM Bool := do
  unless (← getEnv).find? name.getPrefix matches some (.defnInfo _) | some (.opaqueInfo _) do return false
  let (some inner, some outer) := (← findDeclarationRanges? name, ← findDeclarationRanges? name.getPrefix) | return false
  return (← getEnv).getModuleIdxFor? name == (← getEnv).getModuleIdxFor? name.getPrefix &&
    !inner.range.pos.lt outer.range.pos && !outer.range.endPos.lt inner.range.endPos

/-- Whether `name` could be exported, going by the name alone. -/
def isPublic (name : Name) : Bool := !isPrivateName name && !name.hasMacroScopes && name.isStr

/-- Whether the source spells `name` where it is declared, as it does not for a helper of Lean's. -/
private def isSpeltOut (name : Name) : MetaM Bool := do
  let some { range, selectionRange := { pos, endPos, .. } } := (← findDeclarationRangesCore? name) | return false
  -- What a macro declares has the place of its keyword, for the whole and for the name alike.
  if range.pos == pos && range.endPos == endPos then return false
  let lengths := name.components.reverse.scanl (· + ·.toString.length + 1) 0
  return pos.line == endPos.line && lengths.contains (endPos.column - pos.column + 1) &&
    (← findDeclarationRangesCore? name.getPrefix).all (·.selectionRange.pos != pos)

/-- Whether Lean made `info` in the course of some other declaration, or it is an instance or syntax. -/
def isIncidental (info : ConstantInfo) : MetaM Bool := do
  let env ← getEnv
  let name := info.name
  if ← pure name.isInternal <&&> not <$> isSpeltOut name then return true
  if isAuxRecursor env name || isAuxRecursor env name.getPrefix || isNoConfusion env name
    || isMatcherCore env name || env.isProjectionFn name || syntaxTypes.any info.type.isConstOf then return true
  if (← isInstance name) || (← isInstance name.getPrefix) || (← isLocalHelper name) then return true
  let generated := name.isInternalDetail || generatedStems.contains name.getString! || isUnsafeHelper name
    || isReservedName env name || (← isInstanceReducible name.getPrefix)
  return generated && (← findDeclarationRanges? name).isNone

end LungoWorker.Interface
