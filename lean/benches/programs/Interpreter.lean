-- run: 6000
import Common.Basic

/-! An interpreter for a small imperative language, in a stack of monad transformers. -/

inductive Op where
  | add | sub | mul | div | mod | less | equal

inductive Term where
  | int (value : Int)
  | var (name : String)
  | op (op : Op) (a b : Term)
  | cond (test yes no : Term)
  | call (function : String) (args : List Term)

inductive Statement where
  | assign (name : String) (value : Term)
  | «while» (test : Term) (body : List Statement)
  | print (value : Term)

inductive Value where
  | int (value : Int)
  | bool (value : Bool)

structure Context where
  functions : List (String × List String × Term)
  locals : List (String × Value) := []

structure Machine where
  globals : List (String × Value) := []
  output : Array Int := #[]
  steps : Nat := 0

abbrev Eval := ReaderT Context (StateT Machine (Except String))

def Op.apply : Op → Value → Value → Eval Value
  | .div, _, .int 0 | .mod, _, .int 0 => throw "division by zero"
  | .add, .int a, .int b => return .int (a + b)
  | .sub, .int a, .int b => return .int (a - b)
  | .mul, .int a, .int b => return .int (a * b)
  | .div, .int a, .int b => return .int (a / b)
  | .mod, .int a, .int b => return .int (a % b)
  | .less, .int a, .int b => return .bool (a < b)
  | .equal, .int a, .int b => return .bool (a == b)
  | _, _, _ => throw "expected numbers"

def Value.asBool : Value → Eval Bool
  | .bool b => return b
  | .int n => throw s!"{n} is not a truth value"

partial def Term.eval (term : Term) : Eval Value := do
  modify fun machine => { machine with steps := machine.steps + 1 }
  match term with
  | .int n => return .int n
  | .var name =>
    let some value := (← read).locals.lookup name <|> (← get).globals.lookup name
      | throw s!"unknown variable {name}"
    return value
  | .op o a b => o.apply (← a.eval) (← b.eval)
  | .cond test yes no => if ← (← test.eval).asBool then yes.eval else no.eval
  | .call name args =>
    let some (params, body) := (← read).functions.lookup name | throw s!"unknown function {name}"
    let values ← args.mapM eval
    withReader ({ · with locals := params.zip values }) body.eval

partial def Statement.run : Statement → Eval Unit
  | .assign name term => do
    let value ← term.eval
    modify fun m => { m with globals := (name, value) :: m.globals.filter (·.1 != name) }
  | .while test body => do
    while ← (← test.eval).asBool do
      body.forM run
  | .print term => do
    let .int n ← term.eval | throw "expected a number"
    modify fun machine => { machine with output := machine.output.push n }

instance : OfNat Term n := ⟨.int n⟩
instance : Coe String Term := ⟨.var⟩

def functions : List (String × List String × Term) := [
  ("fib", ["n"], .cond (.op .less "n" 2) "n"
    (.op .add (.call "fib" [.op .sub "n" 1]) (.call "fib" [.op .sub "n" 2]))),
  ("collatz", ["n"], .cond (.op .equal (.op .mod "n" 2) 0)
    (.op .div "n" 2) (.op .add (.op .mul 3 "n") 1))]

def program (limit : Nat) : List Statement := [
  .assign "i" 1,
  .assign "total" 0,
  .while (.op .less "i" (.int limit)) [
    .assign "x" "i",
    .while (.op .less 1 "x") [
      .assign "x" (.call "collatz" ["x"]),
      .assign "total" (.op .add "total" 1)],
    .assign "total" (.op .add "total" (.call "fib" [.op .mod "i" 12])),
    .assign "i" (.op .add "i" 1)],
  .print "total"]

def main (args : List String) : IO Unit := do
  let run := (program (← sizeFrom args)).forM Statement.run
  let ((), machine) ← IO.ofExcept (run { functions } {})
  IO.println s!"{machine.output} in {machine.steps} steps"
