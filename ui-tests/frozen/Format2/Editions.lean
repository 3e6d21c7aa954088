import Std.Data.HashMap

/-! What the two interfaces of format 2 describe differently. -/

structure Box (α : Type) where
  value : α

/-- Edition 2 found no instance of this class, so only edition 1 exports the next two. -/
def unbox {α : Type} {_ : AndThen α} (box : Box α) : α := box.value

/-- A handle of edition 2 holds the index, and one of edition 1 does not. -/
inductive Steps : Nat → Type where
  | start : Steps 0
  | next {n : Nat} (before : Steps n) : Steps (n + 1)

def restart {α : Type} {_ : AndThen α} : Steps 0 := .start

/-- Edition 1 takes the instance as a value, and edition 2 as a bound. -/
def same {α : Type} {_ : BEq α} (x y : α) : Bool := x == y

/-- Both export this one, and only edition 1 has samples of it. -/
def first {α : Type} {_ : Coe α α} (x : α) : α := x

/-- No field holds an `α`, which only the macro noticed. -/
inductive Phantom (α : Type) where
  | stop
  | more (rest : Phantom α)

structure Haunted where
  phantom : Phantom Nat

def byName (n : Nat) : Std.HashMap String Nat := {("n", n)}

def byNumber (n : Nat) : Std.HashMap Nat Bool := {(n, true)}

def byParity (n : Nat) : @Std.HashMap Nat Bool ⟨(· % 2 == · % 2)⟩ ⟨fun n => (n % 2).toUInt64⟩ :=
  @Std.HashMap.insert _ _ ⟨(· % 2 == · % 2)⟩ ⟨fun n => (n % 2).toUInt64⟩ {} n true
