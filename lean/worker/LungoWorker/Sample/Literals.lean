module
public import LungoWorker.Scope

/-! The literals in the code under test. Inputs near them reach branches that chance would miss. -/

public section
namespace LungoWorker.Sample
open Lean

structure Hints where
  numbers : Array Nat := #[]
  strings : Array String := #[]

/-- The literals in `term`, in order. -/
private partial def Hints.collect (term : Expr) : StateM (Hints × Std.HashSet Expr) Unit := do
  match term with
  | .lit (.natVal n) => modify fun (hints, seen) =>
    (if n < 2 || hints.numbers.contains n then hints else { hints with numbers := hints.numbers.push n }, seen)
  | .lit (.strVal text) => modify fun (hints, seen) =>
    (if text.length > 16 || hints.strings.contains text then hints else { hints with strings := hints.strings.push text }, seen)
  | .app first second | .lam _ first second _ | .forallE _ first second _ | .letE _ _ first second _ =>
    if ← modifyGet fun (hints, seen) => let (met, seen) := seen.containsThenInsert term; (met, hints, seen) then return
    collect first
    collect second
  | .mdata _ inner | .proj _ _ inner => collect inner
  | _ => return

/-- The literals in `name` and in what it reaches of the project, the code that runs in its place included. -/
def hintsOf (scope : Scope) (cache : IO.Ref (NameMap (Hints × Array Name))) (name : Name) : CoreM Hints := do
  let env ← getEnv
  let mut (all, queue, position) := (({} : Hints), #[name], 0)
  while position < min queue.size 40 do
    let current := queue[position]!
    position := position + 1
    let (own, used) ← (← cache.get).find? current |>.getDM do
      let some info := env.find? current | pure ({}, #[])
      let terms := #[info.type] ++ (info.value? (allowOpaque := true)).toArray
      let others := (Compiler.getImplementedBy? env current).toArray ++ (match info with | .inductInfo type => type.ctors.toArray | _ => #[])
      let used := (others ++ terms.flatMap (·.getUsedConstants)).filter fun used =>
        !scope.inToolchain env used && !(env.find? used).any (·.isTheorem)
      let found := (((terms.forM Hints.collect).run ({}, {})).2.1, used)
      cache.modify (·.insert current found)
      pure found
    all := {
      numbers := all.numbers ++ own.numbers.filter (!all.numbers.contains ·)
      strings := all.strings ++ own.strings.filter (!all.strings.contains ·) }
    queue := used.foldl (fun queue next => if queue.contains next then queue else queue.push next) queue
  return all

end LungoWorker.Sample
