module
public import LungoWorker.Bridge.Facts
public import LungoWorker.Trust.Rewrites
public import LungoWorker.Trust.Token

/-! What rests on what: through definitions and proofs, and through the compiled code that really runs. -/

public section
namespace LungoWorker
open Lean
open Bridge (Caveat CaveatKind)

/-- Whether `stem` is `kind` with numbers after it, as in `unsafe_impl_1`. -/
def isNumbered (kind stem : String) : Bool :=
  (stem.dropPrefix? (kind ++ "_")).any fun rest => !rest.isEmpty && rest.all fun c => c.isDigit || c == '_'

/-- Whether `name` is spelt like one of the two declarations behind an `unsafe` term. -/
def isUnsafeHelper : Name → Bool
  | .str _ stem => isNumbered "unsafe" stem || isNumbered "unsafe_impl" stem
  | _ => false

/-- The declaration, as the user wrote it, that Lean made `name` for. -/
partial def writtenName (name : Name) : Name :=
  let name := privateToUserName name.eraseMacroScopes
  if (name.isInternalDetail || isUnsafeHelper name) && !name.isAtomic then writtenName name.getPrefix else name

private def unsafeRecOf? (env : Environment) (name : Name) : Option Name :=
  Option.filter env.contains (Compiler.mkUnsafeRecName name)

/-- The declarations that the meaning of `info` is made of, and those that the compiler reads in its place. -/
private def ingredients (env : Environment) (info : ConstantInfo) : Array Name :=
  let name := info.name
  let logic := info.type.getUsedConstants ++ match info with
    | .inductInfo type => (type.ctors ++ type.all).toArray
    | .recInfo recursor => recursor.all.toArray
    | _ => (info.value? (allowOpaque := true)).elim #[] (·.getUsedConstants)
  let code := [unsafeRecOf? env name, Compiler.getImplementedBy? env name, getInitFnNameFor? env name]
  logic ++ code.reduceOption

/--
The definition of which the compiler made `name` as a copy. A closed term or a lambda has none: other
definitions share those, and rest on no more of their maker than its code.
-/
private def originalOf? (name : Name) : Option Name := do
  if let .str original "_redArg" := name then return original
  let parts := name.components
  guard (parts.contains `_at_)
  return (parts.takeWhile (· != `_at_)).foldl Name.appendCore .anonymous

/-- What the code of `name` calls. Lean's library can call the project only through an `@[export]`. -/
private def calledBy (scope : Scope) (env : Environment) (name : Name) : Array Name :=
  if scope.inToolchain env name && !scope.hasOwnExports then #[] else
  (IR.findEnvDecl env name).elim #[] (scope.needs env) ++ (originalOf? name).toArray

/-- Whether the author, rather than Lean, has said that other code runs in the place of `info`. -/
def isSubstituted (info : ConstantInfo) : CoreM Bool := do
  let env ← getEnv
  let isWritten (name : Name) : CoreM Bool := return (← findDeclarationRanges? name).isSome
  if let some other := Compiler.getImplementedBy? env info.name then
    -- Lean implements computed fields with overrides of its own.
    return other != info.name ++ `_override || (← isWritten other)
  unless info matches .defnInfo _ do return false
  return (getInitFnNameFor? env info.name).isSome || (← (unsafeRecOf? env info.name).toList.anyM isWritten)

private def isStandardAxiom (name : Name) : Bool :=
  [``propext, ``Quot.sound, ``Classical.choice, ``sorryAx, ``lcProof, ``lcUnreachable].contains name

/-- All that some roots rest on. -/
structure Graph where
  /-- For each declaration met, those that use it. -/
  users : NameMap (List Name) := {}
  caveats : Array (Name × Caveat) := #[]
  /-- The definitions that may use the token of an action twice. -/
  copiers : Array Name := #[]

namespace Graph

/-- Records the caveats that `name` itself has, and gives what it rests on. -/
private def visit (scope : Scope) (name : Name) : StateT Graph CoreM (Array Name) := do
  let env ← getEnv
  let note (kind : CaveatKind) (shown : Name := writtenName name) : StateT Graph CoreM Unit :=
    modify fun graph => { graph with caveats := graph.caveats.push (name, { kind, name := toString shown }) }
  if let some original := (copied? name).filter env.contains then return #[original]
  let called := calledBy scope env name
  let some info := env.find? name | return called
  if info.isAxiom && !isStandardAxiom name then note .Axiom (privateToUserName name)
  let replacements := called ++ (← rewritesOf scope name)
  if scope.inToolchain env name then
    if isExtern env name && called.any (!scope.inToolchain env ·) then note .Extern
    return replacements
  let used := ingredients env info
  if used.contains ``sorryAx then note .Sorry
  if ← isSubstituted info then note .ImplementedBy
  if isExtern env name then note .Extern
  if info.isUnsafe && writtenName name == privateToUserName name then note .Unsafe
  if info matches .opaqueInfo _ && (unsafeRecOf? env name).isSome then note .Partial
  if ← pure (!info.isUnsafe) <&&> copiesToken info used then
    note .Unsafe
    modify fun graph => { graph with copiers := graph.copiers.push name }
  return used ++ replacements

def explore (scope : Scope) (roots : Array Name) : CoreM Graph := do
  let mut users : NameMap (List Name) := roots.foldl (·.insert · []) {}
  let mut graph : Graph := {}
  let mut pending := users.keysArray
  while let some name := pending.back? do
    pending := pending.pop
    let (used, noted) ← visit scope name graph
    graph := noted
    for next in NameSet.ofArray used do
      unless users.contains next do pending := pending.push next
      users := users.alter next fun known => some (name :: known.getD [])
  return { graph with users }

/-- `sources` and all that rest on them, by ways that avoid what `skip` accepts. -/
def above (graph : Graph) (sources : Array Name) (skip : Name → Bool := fun _ => false) : NameSet := Id.run do
  let mut seen : NameSet := {}
  let mut pending := sources
  while let some name := pending.back? do
    pending := pending.pop
    if seen.contains name || skip name then continue
    seen := seen.insert name
    pending := pending ++ graph.users.getD name []
  return seen

end Graph
end LungoWorker
