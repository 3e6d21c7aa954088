import Std.Tactic.BVDecide

/-! Each construct for which Lean makes declarations of its own. None of those may be exported. -/

def getOr0 (xs : Array Nat) (i : USize) : Nat :=
  if i.toNat < xs.size then unsafe xs.uget i lcProof else 0
def twoTerms (n : Nat) : Nat := (unsafe unsafeCast n : Nat) + inner n
where inner (k : Nat) : Nat := unsafe unsafeCast k
/-- Spelt like a helper, but written by the author. -/
def getOr0.unsafe_impl_9 (n : Nat) : Nat := n
unsafe def raw (xs : Array Nat) (i : USize) : Nat := xs.uget i lcProof

inductive Color where
  | red | green
  deriving DecidableEq, Ord, Repr, Hashable, Inhabited, Nonempty, TypeName
theorem Color.same (a b : Color) (h : a = b) : b = a := by bv_decide

inductive Rose where
  | node (label : Nat) (children : List Rose)
  | wide (a b : Nat)
  deriving BEq, Ord, Repr, Inhabited
inductive Chain : Nat → Type where
  | nil : Chain 0
  | cons (rest : Chain n) : Chain (n + 1)
  deriving DecidableEq
structure Settings where
  depth : Nat := unsafe unsafeCast 3
  small : depth < 9 := by decide
private structure Secret where
  n : Nat
  deriving Inhabited, Repr

mutual
def Rose.size : Rose → Nat
  | .node _ children => Rose.sizes children + 1
  | _ => 1
def Rose.sizes : List Rose → Nat
  | [] => 0
  | first :: rest => first.size + Rose.sizes rest
end
mutual
def ping (n k : Nat) : Nat := if n = 0 then k else pong (n - 1) k
def pong (n k : Nat) : Nat := if n = 0 then k + 1 else ping (n - 1) k
end
mutual
def up (n : Nat) : Option Nat := if n > 9 then some n else down (n + 2)
partial_fixpoint
def down (n : Nat) : Option Nat := up (n - 1)
partial_fixpoint
end
partial def spin (n : Nat) : Nat :=
  let rec again (k : Nat) : Nat := spin k
  if n = 0 then 0 else again (n - 1)
theorem ping_zero : ping 0 0 = 0 := by fun_cases ping <;> grind
theorem computed : spin 2 = 0 := by native_decide

def Meters := Nat
instance : Add Meters := inferInstanceAs (Add Nat)
namespace Quiet
scoped instance : ToString Meters := ⟨fun _ => unsafe unsafeCast ""⟩
end Quiet
coinductive Forever : Nat → Prop where
  | step : Forever (n + 1) → Forever n
notation "⟪" n "⟫" => ping n 0
declare_syntax_cat shade
initialize IO.mkRef 0 *> pure ()
