module
public import LungoWorker.Interface.Functions

/-!
Lean's own comparisons, as values that Rust can pass.

A pure closure that is written in Rust needs `unsafe`. So a module that takes a comparison also gets functions that give
`compare`, `≤` and the like, for any type with the instance.
-/

public section
namespace LungoWorker.Interface
open Lean Meta
open Bridge (Function)

/-- The functions are in this namespace. -/
def comparisonsNamespace : String := "comparisons"

/-- The function that gives `operation` as a closure, for any type that has an instance of each of `classes`. -/
private partial def comparison (operation : Name) (classes : List Name) : BuildM Function := withFreshGenerics 1 do
  let type := (← read).generics[0]!
  let rec withClasses : List Name → BuildM Function
    | cls :: rest => do
      let goal ← mkAppOptM cls (#[some type] ++ (← read).instances.map (some ·.1))
      assuming exactly? (← boundOf exactly? goal) (withClasses rest)
    | [] => do
      let closure ← withLocalDeclD `a type fun a => withLocalDeclD `b type fun b => do
        let call ← mkAppM operation #[a, b]
        mkLambdaFVars #[a, b] (← if ← isProp call then mkDecide call else pure call)
      let name := { ← itemName operation with text := s!"{comparisonsNamespace}.{stemOf operation}", «namespace» := [comparisonsNamespace] }
      -- Under another type, the compiler does not add the closure's parameters to the function's.
      Call.describe {
        name, role := .Export, params := ← staticParams, body := ← reinterpret (mkConst ``NonScalar) closure
        result := ← describe (← inferType closure), owner := fun _ => pure none }
  withClasses classes

/-- The comparisons of each kind that one of `exports` takes. -/
def comparisonsFor (exports : Array Function) : BuildM (Array Function) := do
  let results ← (exports.flatMap (·.signature.params.filterMap (·.ty))).filterMapM fun param => do
    let .Fn #[first, second] .Pure result ← tyAt param | return none
    if first == second then some <$> tyAt result else return none
  let givesOrdering ← results.anyM fun | .Named id _ => return (← defAt id).head == ``Ordering | _ => return false
  let orderings := if givesOrdering then #[(``Ord.compare, [``Ord])] else #[]
  let tests := if results.contains (.Builtin .Bool) then
    #[(``LE.le, [``LE, ``DecidableLE]), (``GE.ge, [``LE, ``DecidableLE]), (``LT.lt, [``LT, ``DecidableLT]), (``GT.gt, [``LT, ``DecidableLT])] else #[]
  (orderings ++ tests).filterMapM fun (operation, classes) => attempt? (comparison operation classes)

/-- Whether `function` is one of these, and no definition of the module. -/
def isComparison (function : Function) : Bool :=
  function.name.namespace == [comparisonsNamespace] && function.name.constant.getRoot.toString != comparisonsNamespace

end LungoWorker.Interface
