import Std.Data.HashMap
import Format3.General

/-! The source of `Frozen.bir` and `Frozen.samples`. It has what format 3 records and format 2 does not. -/

/-- A special instance, which overlaps the general rule for lists. -/
instance : Weight (List Char) := ⟨fun _ => 100⟩

def weighWord (word : List Char) : Nat := weigh word

inductive Method where
  | get | put
  deriving DecidableEq, Hashable

/-- A class that takes an instance of another class. -/
class Fallback (α : Type) [BEq α] where
  value : α

instance : Fallback Method := ⟨.get⟩

def isFallback {α : Type} [BEq α] [Fallback α] (value : α) : Bool := value == Fallback.value

def methods (all : List Method) : Std.HashMap Method Nat :=
  all.foldl (fun counts it => counts.insert it (counts.getD it 0 + 1)) {}

structure Even where
  value : Nat
  even : value % 2 = 0

/-- A handle only because it holds one. -/
structure Holder where
  even : Even

/-- Not an export, so format 2 has no place for it. -/
@[noinline] private def cell (cells : Array Nat) (index : Nat) : Nat := cells[index]!

def afterCell (cells : Array Nat) (index : Nat) : Nat := cell cells index + 1

/-- No sample can reach the second branch. -/
def parity (n : Nat) : Nat := if n % 2 < 2 then n % 2 else 7

@[extern "frozen_seed"] opaque seed : Nat

/-- Its definition mentions an extern, so its fingerprint does not settle what it is. -/
structure Seeded where
  value : Nat
  large : seed ≤ value

/-- Left out, since it has no code. -/
noncomputable def anyNumber : Nat := Classical.choice ⟨0⟩
