import Language.Basic

/-! The modifiers and attributes that change which code runs. -/

partial def collatz (n : Nat) (steps : Nat := 0) : Nat :=
  if n ≤ 1 then steps else collatz (if n % 2 == 0 then n / 2 else 3 * n + 1) (steps + 1)

def firstFrom (p : Nat → Bool) (n : Nat) : Option Nat :=
  if p n then some n else firstFrom p (n + 1)
partial_fixpoint

unsafe inductive Untyped where
  | number (n : Nat)
  | function (f : Untyped → Untyped)

unsafe def Untyped.apply : Untyped → Untyped → Untyped
  | .function f, x => f x
  | other, _ => other

unsafe def selfApplied (n : Nat) : Nat :=
  let twice : Untyped := .function fun f => .function fun x => f.apply (f.apply x)
  let next : Untyped := .function fun | .number n => .number (n + 1) | other => other
  match (((hide twice).apply twice).apply next).apply (.number n) with
  | .number n => n
  | .function _ => 0

unsafe def casts (values : Array Nat) : String :=
  let erased : Array NonScalar := unsafeCast values
  let back : Array Nat := unsafeCast erased.reverse
  s!"{back} {ptrEq values (hide values)} {ptrEq values back}"

def replacement (n : Nat) : String := s!"the replacement of {n}"
@[implemented_by replacement] def specification (n : Nat) : String := s!"the specification of {n}"
@[implemented_by selfApplied] opaque sealed (n : Nat) : Nat

def double : Nat → Nat
  | 0 => 0
  | n + 1 => double n + 2

def doubleFast (n : Nat) : Nat := dbgTrace "doubleFast" fun _ => 2 * n

@[csimp] theorem double_eq : @double = @doubleFast := by
  funext n
  induction n <;> simp_all [double, doubleFast, dbgTrace, Nat.mul_add]

@[specialize] def iterate [Monad m] (f : α → m α) : Nat → α → m α
  | 0, x => pure x
  | n + 1, x => f x >>= iterate f n

@[nospecialize] def total [Add α] (zero : α) (values : List α) : α := values.foldl (· + ·) zero

@[macro_inline] def unless' (c : Bool) (x : Nat) : Nat := match c with | true => 0 | false => x

@[export attributes_repeat] def repeatExported (n : UInt8) (text : String) : String :=
  String.join (List.replicate n.toNat text)
@[extern "attributes_repeat"] opaque repeatImported (n : UInt8) (text : String) : String

/-- A primitive, under a name of the program's own. -/
@[extern "lean_nat_gcd"] opaque commonDivisor (a b : @& Nat) : Nat
@[extern "lean_uint8_of_nat"] opaque lowByte (α : Type) (n : @& Nat) : UInt8

inductive Term where
  | leaf (name : String)
  | hole
  | app (f x : Term)
with
  @[computed_field] digest : Term → UInt64
    | .leaf name => hash name
    | .hole => 7
    | .app f x => mixHash f.digest x.digest
  @[computed_field] size : Term → Nat
    | .app f x => f.size + x.size + 1
    | _ => 1

def Term.fill (value : Term) : Term → Term
  | .hole => value
  | .app f x => .app (fill value f) (fill value x)
  | other => other

def main : IO Unit := do
  report "partial" (collatz (hide 27), collatz (hide (2 ^ 80 + 1)))
  report "partial_fixpoint" (firstFrom (· % 97 == 0) (hide 1000))
  report "unsafe" (unsafe casts (hide #[1, 2 ^ 70, 3]))
  report "implemented_by" (specification (hide 1), sealed (hide 10), [2].map (hide specification))
  report "csimp" (double (hide (10 ^ 30)))
  report "specialize" (iterate (m := Id) (· * 1.5) (hide 10) (1 : Float))
  report "specialize" (iterate (fun n => if n < 50 then some (n * 2) else none) (hide 9) 1)
  report "specialize" (← iterate (fun s => do IO.println s; pure (s ++ "!")) (hide 3) "io")
  report "nospecialize" (total 0 (hide [1.5, 2]), total (0 : UInt8) (hide [200, 100]))
  report "macro_inline" (unless' (hide true) (dbgTrace "never" fun _ => hide 1))
  report "extern" (repeatImported (hide 3) "ab", hide repeatImported 2 "c")
  report "extern" (commonDivisor (hide (6 ^ 40)) (10 ^ 30))
  report "extern of constants" (lowByte Unit 300)
  let term := hide (Term.app (.app (.leaf "f") .hole) .hole)
  for term in [term, .fill term term, .fill (.leaf "x") (.fill term term)] do
    report "computed fields" (term.digest, term.size)
  let name := Lean.Name.num (hide `a.b) 3
  report "names" (name, name.hash, name == `a.b, name.getRoot)
