module
public import LungoWorker.Bridge.Facts
public import LungoWorker.Scope

/-! What declarations rest on that Lean's kernel did not check. Lean's own library is trusted. -/

public section
namespace LungoWorker
open Lean
open Bridge (Caveat CaveatKind)

/-- The declaration, as the user wrote it, that Lean made `name` for. -/
partial def writtenName (name : Name) : Name :=
  let name := privateToUserName name.eraseMacroScopes
  let isMade := name.isInternalDetail || (name.isStr && name.getString!.startsWith "unsafe_")
  if isMade && !name.isAtomic then writtenName name.getPrefix else name

private def unsafeRecOf? (env : Environment) (name : Name) : Option Name :=
  Option.filter env.contains (Compiler.mkUnsafeRecName name)

/-- The declarations that the meaning of `info`, or the code that runs for it, is made of. -/
private def ingredients (env : Environment) (info : ConstantInfo) : Array Name :=
  let name := info.name
  let logic := info.type.getUsedConstants ++ match info with
    | .inductInfo type => type.ctors.toArray
    | _ => (info.value? (allowOpaque := true)).elim #[] (·.getUsedConstants)
  let code := [unsafeRecOf? env name, Compiler.getImplementedBy? env name, getInitFnNameFor? env name]
  logic ++ code.reduceOption

/-- The replacement that the project's own `@[csimp]` theorem makes for `name`, and that theorem. -/
private def replacement (scope : Scope) (env : Environment) (name : Name) : Array Name :=
  match (Compiler.CSimp.ext.getState env).map.find? name with
  | some entry => if scope.inToolchain env entry.thmName then #[] else #[entry.toDeclName, entry.thmName]
  | none => #[]

private def ownCaveats (env : Environment) (info : ConstantInfo) (used : Array Name) : Array Caveat :=
  let name := info.name
  let written := writtenName name
  let isWritten := written == privateToUserName name
  -- Lean implements computed fields with overrides of its own.
  let isReplaced := (Compiler.getImplementedBy? env name).any (· != name ++ `_override)
  let kinds : Array (CaveatKind × Bool) := #[
    (.Sorry, used.contains ``sorryAx),
    (.ImplementedBy, isReplaced),
    (.Extern, isExtern env name),
    (.Unsafe, info.isUnsafe && isWritten),
    (.Partial, info matches .opaqueInfo _ && (unsafeRecOf? env name).isSome)]
  kinds.filterMap fun (kind, applies) => if applies then some { kind, name := toString written } else none

private def isStandardAxiom (name : Name) : Bool :=
  [``propext, ``Quot.sound, ``Classical.choice, ``sorryAx, ``lcProof, ``lcUnreachable].contains name

private structure Graph where
  /-- For each declaration met, those that use it. -/
  users : NameMap (Array Name) := {}
  caveats : Array (Name × Caveat) := #[]

private def explore (scope : Scope) (env : Environment) (roots : Array Name) : Graph := Id.run do
  let mut users : NameMap (Array Name) := roots.foldl (·.insert · #[]) {}
  let mut caveats := #[]
  let mut pending := users.keysArray
  while let some name := pending.back? do
    pending := pending.pop
    let some info := env.find? name | continue
    if info.isAxiom && !isStandardAxiom name then
      caveats := caveats.push (name, { kind := .Axiom, name := toString (privateToUserName name) })
    let mut used := replacement scope env name
    unless scope.inToolchain env name do
      used := used ++ ingredients env info
      caveats := caveats ++ (ownCaveats env info used).map (name, ·)
    for next in used do
      unless users.contains next do pending := pending.push next
      users := users.alter next fun known => some ((known.getD #[]).push name)
  return { users, caveats }

/-- The caveats of each of `roots` that has any, gravest first. -/
def caveatsOf (scope : Scope) (env : Environment) (roots : Array Name) : NameMap (Array Caveat) := Id.run do
  let graph := explore scope env roots
  let wanted := NameSet.ofArray roots
  let mut found : NameMap (Array Caveat) := {}
  -- Caveats are few, so each is carried up to its users, rather than each root searched down.
  for (source, caveat) in graph.caveats.qsort (·.2.isBefore ·.2) do
    let mut seen : NameSet := {}
    let mut pending := #[source]
    while let some name := pending.back? do
      pending := pending.pop
      let isProof := (env.find? name).any (·.isTheorem)
      if seen.contains name || (isProof && !caveat.kind.isLogical) then continue
      seen := seen.insert name
      pending := pending ++ graph.users.getD name #[]
      let known := found.getD name #[]
      if wanted.contains name && !known.contains caveat then
        found := found.insert name (known.push caveat)
  return found

end LungoWorker
