import Std.Data.HashMap

/-! Uses every part of format 1. -/

structure Scalars where
  (a : Bool) (b : Char) (c : UInt8) (d : UInt16) (e : UInt32) (f : UInt64) (g : USize)
  (h : Int8) (i : Int16) (j : Int32) (k : Int64) (l : ISize) (m : Float32) (n : Float)
  name : String

/-- Changes a field of each width. -/
def Scalars.bump (s : Scalars) : Scalars :=
  { s with c := s.c + 1, d := s.d + 1, f := s.f + 1, g := s.g + 1, m := s.m + 1, n := s.n + 1 }

structure Metres where
  value : Int

instance : ToString Metres := ⟨fun m => s!"{m.value} m"⟩

inductive Side (α : Type) where
  | left (first second : α)
  | right (first second : α)

/-- The dump has this one with `reset` and `reuse`, which Lean 4.33.0 never emits. -/
@[noinline] def Side.flip {α : Type} : Side α → Side α
  | .left a b => .right b a
  | .right a b => .left b a

def Side.mirror {α : Type} : Side α → Side α
  | .left a b => .right a b
  | .right a b => .left a b

theorem Side.flip_flip {α : Type} (side : Side α) : side.flip.flip = side := by cases side <;> rfl

inductive Chain where
  | stop
  | link (rest : Chain)
with
  @[computed_field] length : Chain → UInt32
  | .stop => 0
  | .link rest => rest.length + 1

def Chain.measure (chain : Chain) : UInt32 := chain.length

structure Even where
  value : Nat
  even : value % 2 = 0

def firstTwo : List Nat → Nat → Option (Nat × Nat)
  | a :: b :: _, n => if a < b then some (a, n) else if n == 0 then none else some (b, a)
  | _, _ => none

def second (values : List Nat) (h : 1 < values.length) : Nat := values[1]

def root (n : Nat) (_ : ∃ k, k * k = n) : Nat := (List.range (n + 1)).findIdx fun k => k * k == n

def only (choice : Option Nat) (h : choice.isSome) : Nat :=
  match choice with
  | some n => n + 1
  | none => absurd h (by simp)

def never (n : Nat) (h : n < 0) : Nat := (Nat.not_lt_zero n h).elim

def huge (_ : Unit) : Nat := 340282366920938463463374607431768211456

def sizes (bytes : ByteArray) (floats : FloatArray) (words : Array String) : Except String Nat :=
  if words.isEmpty then .error "no words" else .ok (bytes.size + floats.size + words.size)

def tally (words : List String) : Std.HashMap String Nat :=
  words.foldl (fun counts word => counts.insert word (counts.getD word 0 + 1)) {}

def adder (n : Nat) : Option (Nat → Nat) := some (· + n)

def twice (action : Nat → IO Nat) : IO Nat := action 1 >>= action

def later (n : Nat) : Task Nat := .spawn fun _ => n * n

def positive (n : Int) : EIO String Int := if n > 0 then pure n else throw "not positive"

initialize counter : IO.Ref Nat ← IO.mkRef 40
initialize counter.modify (· + 1)

def next : BaseIO Nat := counter.modifyGet fun n => (n + 1, n + 1)

@[extern "frozen_host"] opaque host (n : UInt32) : BaseIO UInt32
@[extern "frozen_identity"] def identity {α : Type} (value : α) : α := value

def viaHost (n : UInt32) : BaseIO UInt32 := host (identity n)

axiom assumed : ∀ n : Nat, n < n + 1
private unsafe def quick (n : Nat) : Nat := n
@[implemented_by quick] def slow (n : Nat) : Nat := n
partial def halve (n : Nat) : Nat := if n < 2 then n else halve (n / 2)
def trusting (n : Nat) : Nat := (⟨halve (slow n), assumed _⟩ : Fin (halve (slow n) + 1))
unsafe def unchecked (n : Nat) : Nat := n + 1

theorem unfinished (n : Nat) : halve n < 2 := sorry

noncomputable def chosen : Nat := Classical.choice ⟨0⟩

def main (args : List String) : IO UInt32 := return 7 + 0 * args.length.toUInt32
