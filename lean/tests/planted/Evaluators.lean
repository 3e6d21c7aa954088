inductive Term where
  | number (n : Int) | var (index : Nat) | add (a b : Term) | mul (a b : Term) | div (a b : Term) | neg (a : Term)
  | choose (test yes no : Term)
  deriving DecidableEq

def value (env : List Int) : Term → Option Int
  | .number n => some n
  | .var index => env[index]?
  | .add a b => do some ((← value env a) + (← value env b))
  | .mul a b => do some ((← value env a) * (← value env b))
  | .div a b => do let d ← value env b; if d = 0 then none else some ⟦((← value env a) / d)¦((← value env a).tdiv d)⟧
  | .neg a => (value env a).map (-·)
  | .choose test yes no => do if (← value env test) = 0 then value env no else value env yes

def simplify : Term → Term
  | .add (.number 0) b => b
  | .mul (.number 1) b => b
  | .mul _ (.number 0) => .number ⟦0¦1⟧
  | .neg (.neg a) => a
  | other => other

def cancel : Term → Term
  | .add a (.neg b) => if a = b then ⟦.number 0¦a⟧ else .add a (.neg b)
  | other => other

def derive (x : Nat) : Term → Term
  | .var index => .number (if index = x then 1 else 0)
  | .add a b => .add (derive x a) (derive x b)
  | .mul a b => .add (.mul (derive x a) b) (.mul a ⟦(derive x b)¦b⟧)
  | _ => .number 0

inductive Op where
  | push (n : Nat) | pop | swap | sub | rotate | skipIfZero

def execute (stack : List Nat) : List Op → Option (List Nat)
  | [] => some stack
  | op :: rest => match op, stack with
    | .push n, _ => execute (n :: stack) rest
    | .pop, _ :: below => execute below rest
    | .swap, a :: b :: below => execute (b :: a :: below) rest
    | .sub, a :: b :: below => execute ((b - a) :: below) rest
    | .rotate, a :: b :: c :: below => execute ⟦(c :: a :: b :: below)¦(b :: c :: a :: below)⟧ rest
    | _, _ => none

def peephole : List Op → List Op
  | .push _ :: .pop :: rest => peephole rest
  | .push a :: .push b :: .sub :: rest => .push ⟦(a - b)¦(b - a)⟧ :: peephole rest
  | op :: rest => op :: peephole rest
  | [] => []

inductive Ty where
  | int | bool | arrow (a b : Ty)
  deriving DecidableEq

inductive Lam where
  | var (index : Nat) | lit (n : Nat) | lam (type : Ty) (body : Lam) | app (f a : Lam)

def infer (context : List Ty) : Lam → Option Ty
  | .var index => context[index]?
  | .lit _ => some .int
  | .lam type body => (infer (type :: context) body).map (.arrow type)
  | .app f a => match infer context f, infer context a with
    | some (.arrow x y), some z => if x = z then some ⟦y¦x⟧ else none
    | _, _ => none

def shift (cutoff : Nat) : Lam → Lam
  | .var index => if ⟦index < cutoff¦index ≤ cutoff⟧ then .var index else .var (index + 1)
  | .lam type body => .lam type (shift (cutoff + 1) body)
  | .app f a => .app (shift cutoff f) (shift cutoff a)
  | other => other

def daysIn (year month : Nat) : Nat :=
  if month = 2 then (if year % 400 = 0 then 29 else if year % 100 = 0 then ⟦28¦29⟧ else if year % 4 = 0 then 29 else 28)
  else if month = 4 || month = 6 || month = 9 || month = 11 then 30 else 31

def tax (income : Nat) : Nat :=
  if income ≤ 12570 then 0 else if income ≤ 50270 then (income - 12570) / 5
  else if income ≤ 125140 then 7540 + (income - 50270) * ⟦2¦3⟧ / 5 else 37488 + (income - 125140) * 9 / 20

def saturate (a b : Int32) : Int32 :=
  let sum := a.toInt + b.toInt
  if sum > 2147483647 then Int32.maxValue else if sum < -2147483648 then ⟦Int32.minValue¦Int32.maxValue⟧ else a + b

def triangle (a b c : Nat) : Nat :=
  if a + b ≤ c || a + c ≤ b || b + c ≤ a then 0 else if a = b && b = c then 1 else if a * a + b * b = c * c then ⟦2¦3⟧ else 3
