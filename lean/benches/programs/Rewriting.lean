-- run: 14
import Common.Basic

/-! Symbolic rewriting: repeated differentiation, simplifying to a fixed point each time. -/

inductive Expr where
  | num (value : Int)
  | var (name : String)
  | add (a b : Expr)
  | mul (a b : Expr)
  | pow (base : Expr) (exponent : Nat)
  | sin (a : Expr)
  | cos (a : Expr)
  deriving BEq, Hashable, Inhabited

namespace Expr

def derive (x : String) : Expr → Expr
  | num _ | pow _ 0 => num 0
  | var y => num (if x == y then 1 else 0)
  | add a b => add (a.derive x) (b.derive x)
  | mul a b => add (mul (a.derive x) b) (mul a (b.derive x))
  | pow a (n + 1) => mul (mul (num (n + 1)) (pow a n)) (a.derive x)
  | sin a => mul (cos a) (a.derive x)
  | cos a => mul (num (-1)) (mul (sin a) (a.derive x))

def rewrite : Expr → Expr
  | add (num a) (num b) => num (a + b)
  | mul (num a) (num b) => num (a * b)
  | add (num 0) e | add e (num 0) | mul (num 1) e | pow e 1 => e
  | mul (num 0) _ => num 0
  | pow _ 0 => num 1
  | mul e (num a) => mul (num a) e
  | mul (num a) (mul (num b) e) => mul (num (a * b)) e
  | mul (mul a b) c => mul a (mul b c)
  | mul e (mul (num a) f) => mul (num a) (mul e f)
  | add a b => if a == b then mul (num 2) a else add a b
  | e => e

def bottomUp (rule : Expr → Expr) : Expr → Expr
  | add a b => rule (add (a.bottomUp rule) (b.bottomUp rule))
  | mul a b => rule (mul (a.bottomUp rule) (b.bottomUp rule))
  | pow a n => rule (pow (a.bottomUp rule) n)
  | sin a => rule (sin (a.bottomUp rule))
  | cos a => rule (cos (a.bottomUp rule))
  | e => rule e

partial def simplify (e : Expr) : Expr :=
  let next := e.bottomUp rewrite
  if next == e then e else next.simplify

end Expr

def main (args : List String) : IO Unit := do
  let rounds ← sizeFrom args
  let x := Expr.var "x"
  let mut checksum : UInt64 := 0
  for round in [:rounds] do
    let mut e : Expr := .mul (.sin (.mul x (.var "y"))) (.pow (.add (.cos x) (.num round)) 4)
    for _ in [:8] do
      e := (e.derive "x").simplify
    checksum := mixHash checksum (hash e)
  IO.println checksum
