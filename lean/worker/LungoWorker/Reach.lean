module
public import LungoWorker.Adapter
public import LungoWorker.Recompile

/-! Searches through what compiled code refers to. -/

public section
namespace LungoWorker
open Lean

/-- The action that gives the constant `decl` its value, if an `initialize` block declares it. -/
def initActionOf? (env : Environment) (decl : IR.Decl) : Option Name :=
  if decl.params.isEmpty then getInitFnNameFor? env decl.name else none

/-- The definition that is exported under the symbol of the extern `decl`. -/
def Scope.exportFor? (scope : Scope) (decl : IR.Decl) : Option Name := do
  let .extern (ext := data) .. := decl | none
  let .standard _ symbol ← getExternEntryFor data `c | none
  scope.exports.find? (.mkSimple symbol) |>.filter (· != decl.name)

/-- The IR declarations that must be present for `decl` to run. -/
def Scope.needs (scope : Scope) (env : Environment) (decl : IR.Decl) : Array Name :=
  match initActionOf? env decl <|> scope.exportFor? decl with
  | some name => #[name]
  | none => callees decl

/--
Visits `roots` and all that they need, nearest first, and neither visits nor passes what `skip` accepts.
Gives the first answer of `test`, or else the names visited.
-/
def Scope.search {α : Type} (scope : Scope) (env : Environment) (roots : Array Name)
    (test : Name → Option IR.Decl → Option α) (skip : Name → Bool := fun _ => false) :
    Except α (Array Name) := do
  let mut seen : NameSet := {}
  let mut queue := #[]
  let mut found := roots
  let mut position := 0
  repeat
    for name in found do
      unless seen.contains name || skip name do
        seen := seen.insert name
        queue := queue.push name
    let some name := queue[position]? | break
    position := position + 1
    let decl? := IR.findEnvDecl env name
    if let some answer := test name decl? then throw answer
    found := decl?.elim #[] (scope.needs env)
  return queue

/-- Callers go straight to the copy that Lean makes of a definition without its unused parameters. -/
private def definitionOf : Name → Name
  | .str definition "_redArg" => definition
  | name => name

private def flaw? (scope : Scope) (env : Environment) (name : Name) (decl? : Option IR.Decl) : Option String :=
  if isMarkedMeta env (definitionOf name) then some "is `meta`, so it exists only at compile time" else
  match decl? with
  | none => some "has no compiled code"
  | some (.extern (ext := { entries := [.opaque] }) ..) => some "has no compiled code in its module's files"
  | some decl =>
    if (initActionOf? env decl).isSome && !scope.order.contains (scope.moduleOf env name) then
      some "is initialised only at compile time, since its module is imported with `meta`"
    else none

/-- Why the IR declaration `root` cannot be embedded, if it cannot. -/
def obstacle? (scope : Scope) (root : Name) : CoreM (Option String) := do
  let env ← getEnv
  let known ← scope.embeddable.get
  let test (name : Name) (decl? : Option IR.Decl) : Option String :=
    flaw? scope env name decl? |>.map fun flaw =>
      if name == root then s!"it {flaw}" else s!"it uses `{privateToUserName (definitionOf name)}`, which {flaw}"
  match scope.search env #[root] test known.contains with
  | .error reason => return reason
  | .ok visited =>
    try recompile scope (visited.filter (scope.mayRecompile env)) catch error => return ← error.toMessageData.toString
    scope.embeddable.set (visited.foldl NameSet.insert known)
    return none

end LungoWorker
