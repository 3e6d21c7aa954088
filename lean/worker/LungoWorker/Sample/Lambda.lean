module
public import LungoWorker.Sample.Random

/-!
Functions as inputs. They are written in the little of Lean that lungo's runtime can read:

```text
body   = "if " number " ≤ " number " then " body " else " body | parameter | number | value
number = atom { (" + " | " * " | " % ") atom }, taken from left to right
atom   = digits | parameter | parameter ".toNat" | parameter ".natAbs"
```
-/

public section
namespace LungoWorker.Sample
open Lean Meta

/-- A term, and its text around its constants. -/
private structure Phrase where
  expr : Expr
  words : Array String
  parts : Array Value := #[]

private def Phrase.join (before : String) (first : Phrase) (between : String) (second : Phrase) (expr : Expr) : Phrase :=
  let words := first.words.modify 0 (before ++ ·)
  { expr, parts := first.parts ++ second.parts
    words := words.pop.push (words.back! ++ between ++ second.words[0]!) ++ second.words.extract 1 }

private def literal (n : Nat) : Phrase := { expr := mkRawNatLit n, words := #[toString n] }

private def Phrase.op (first : Phrase) (sign : String) (name : Name) (second : Phrase) : Phrase :=
  first.join "" sign second (mkApp2 (mkConst name) first.expr second.expr)

/-- A `Nat` that stands for the parameter `name`, if its type has a plain way to one. -/
private def keyOf? (name : String) (param type : Expr) : Option Phrase := do
  let head ← type.constName?
  if head == ``Nat then return { expr := param, words := #[name] }
  guard ([``Int, ``Bool, ``Char, ``UInt8, ``UInt16, ``UInt32, ``UInt64].contains head)
  let method := if head == ``Int then "natAbs" else "toNat"
  return { expr := .app (mkConst (head.str method)) param, words := #[s!"{name}.{method}"] }

/-- A function of the type that `view` has. `someValue` makes its constants. -/
def someFunction (view : View) (wish : Wish) (someValue : Expr → GenM Value) : GenM Value :=
  forallTelescopeReducing view.type fun params result => do
    let result ← whnf result
    if result.isAppOf ``ST.Out || result.isAppOf ``EST.Out then throwThe Stop (.because "it takes or gives an action")
    if result.hasFVar then throwThe Stop (.because "it takes a dependent function")
    let types ← params.mapM fun param => do whnf (← inferType param)
    let names := params.mapIdx fun index _ => s!"x{index}"
    let keys := (names.zip (params.zip types)).filterMap fun (name, param, type) => keyOf? name param type
    let alike := (names.zip (params.zip types)).filterMap fun (name, param, type) =>
      if type == result then some { expr := param, words := #[name] : Phrase } else none
    let choose (phrases : Array Phrase) : GenM Phrase := return phrases[← below phrases.size]?.getD (literal 0)
    let constant (value : Value) : Phrase := { expr := value.expr, words := #["", ""], parts := #[value] }
    let sum : GenM Phrase := do
      let first := (keys[0]?.getD (literal 1)).op " * " ``Nat.mul (literal (2 + (← below 2)))
      return ((keys.extract 1).push (literal (← below 3))).foldl (·.op " + " ``Nat.add) first
    let target ← viewOf result
    let leaf (side : Nat) : GenM Phrase := do
      if result.isConstOf ``Bool then return constant (target.ofFields (1 - side) #[])
      if !alike.isEmpty && (← oneIn 2) then return ← choose alike
      if result.isConstOf ``Nat then sum else constant <$> someValue result
    let branch (left right yes no : Phrase) : GenM Phrase := do
      let test := left.join "if " " ≤ " right (mkApp2 (mkConst ``Nat.ble) left.expr right.expr)
      let motive := .lam `test (mkConst ``Bool) result .default
      let expr := mkApp4 (mkConst ``Bool.rec [← getLevel result]) motive no.expr yes.expr test.expr
      return (test.join "" " then " yes expr).join "" " else " no expr
    let body ← match keys.toList with
      | [] => leaf (← below 2)
      | key :: others =>
        if let (true, other :: _) := (result.isConstOf ``Ordering, others) then
          let answer (tag : Nat) : Phrase := constant (target.ofFields tag #[])
          branch key other (← branch other key (answer 1) (answer 0)) (answer 2)
        else if wish.edge == some 0 || (result.isConstOf ``Nat && !(← oneIn 3)) then leaf (← below 2)
        else
          let (left, right) ← match others, ← below 3 with
            | other :: _, 0 | other :: _, 1 => pure (key, other)
            | _, 0 => pure (key, literal (← below 8))
            | _, _ => pure ((← choose keys).op " % " ``Nat.mod (literal (2 + (← below 2))), literal 0)
          branch left right (← leaf 0) (← leaf 1)
    let words := body.words.modify 0 (s!"(fun {" ".intercalate names.toList} => " ++ ·)
    let expr ← (← readThe Evaluator).machine.prepare (← mkLambdaFVars params body.expr)
    return { view, expr, parts := body.parts, words := words.modify (words.size - 1) (· ++ ")") }

end LungoWorker.Sample
