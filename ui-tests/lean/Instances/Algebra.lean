/-! Algebra in Mathlib's style: a deep hierarchy with diamonds, and types that are built on its classes. -/

class Semigroup (α : Type u) extends Mul α where
  mul_assoc : ∀ a b c : α, a * b * c = a * (b * c)

class Monoid (α : Type u) extends Semigroup α, One α where
  one_mul : ∀ a : α, 1 * a = a

class CommMonoid (α : Type u) extends Monoid α where
  mul_comm : ∀ a b : α, a * b = b * a

class AddMonoid (α : Type u) extends Add α, Zero α where
  zero_add : ∀ a : α, 0 + a = a

class Semiring (α : Type u) extends Monoid α, AddMonoid α

class Ring (α : Type u) extends Semiring α, Neg α where
  neg_add : ∀ a : α, -a + a = 0

class CommSemiring (α : Type u) extends Semiring α, CommMonoid α

class CommRing (α : Type u) extends Ring α, CommSemiring α

class Field (α : Type u) extends CommRing α, Inv α where
  mul_inv : ∀ a : α, a ≠ 0 → a * a⁻¹ = 1

instance : CommRing Int where
  mul_assoc := Int.mul_assoc
  one_mul := Int.one_mul
  mul_comm := Int.mul_comm
  zero_add := Int.zero_add
  neg_add := Int.add_left_neg

instance [Monoid α] [Monoid β] : Monoid (α × β) where
  mul a b := (a.1 * b.1, a.2 * b.2)
  one := (1, 1)
  mul_assoc _ _ _ := Prod.ext (Semigroup.mul_assoc ..) (Semigroup.mul_assoc ..)
  one_mul _ := Prod.ext (Monoid.one_mul _) (Monoid.one_mul _)

def power [Monoid α] (base : α) : Nat → α
  | 0 => 1
  | n + 1 => power base n * base

/-- The integers modulo `n`. -/
def ZMod : Nat → Type
  | 0 => Int
  | n + 1 => Fin (n + 1)

instance ZMod.commRing : (n : Nat) → CommRing (ZMod n)
  | 0 => inferInstanceAs (CommRing Int)
  | n + 1 => show CommRing (Fin (n + 1)) from {
      mul_assoc := Fin.mul_assoc, one_mul := Fin.one_mul, mul_comm := Fin.mul_comm
      zero_add := Fin.zero_add, neg_add := Lean.Grind.Fin.neg_add_cancel }

instance ZMod.decidableEq : (n : Nat) → DecidableEq (ZMod n)
  | 0 => Int.instDecidableEq
  | n + 1 => instDecidableEqFin (n + 1)

def ZMod.ofNat : (n : Nat) → Nat → ZMod n
  | 0, value => Int.ofNat value
  | n + 1, value => Fin.ofNat (n + 1) value

def ZMod.toNat : {n : Nat} → ZMod n → Nat
  | 0, value => Int.natAbs value
  | _ + 1, value => Fin.val value

def ZMod.square {n : Nat} (value : ZMod n) : ZMod n := value * value

instance : Field (ZMod 7) where
  inv value := power value 5
  mul_inv
    | ⟨0, _⟩, nonzero => absurd rfl nonzero
    | ⟨1, _⟩, _ | ⟨2, _⟩, _ | ⟨3, _⟩, _ | ⟨4, _⟩, _ | ⟨5, _⟩, _ | ⟨6, _⟩, _ => rfl

def residue (value : Nat) : ZMod 7 := .ofNat 7 value

/-- Its coefficients, the lowest first. -/
structure Polynomial (R : Type u) [CommRing R] where
  coefficients : List R
  trimmed : coefficients.getLast? ≠ some 0

def Polynomial.ofList [CommRing R] [DecidableEq R] (coefficients : List R) : Polynomial R :=
  if trimmed : coefficients.getLast? = some 0 then ⟨[], by simp⟩ else ⟨coefficients, trimmed⟩

def Polynomial.eval [CommRing R] (polynomial : Polynomial R) (x : R) : R :=
  polynomial.coefficients.foldr (· + x * ·) 0

/-- The root of a polynomial of degree one. -/
def Polynomial.root [Field K] (polynomial : Polynomial K) : Option K :=
  match polynomial.coefficients with
  | [constant, slope] => some (-constant * slope⁻¹)
  | _ => none

def Multiset (α : Type u) : Type u := Quotient (List.isSetoid α)

def Multiset.Nodup : Multiset α → Prop := Quotient.lift List.Nodup fun _ _ same => propext same.nodup_iff

structure Finset (α : Type u) where
  val : Multiset α
  nodup : val.Nodup

def Finset.empty : Finset α := ⟨Quotient.mk _ [], List.nodup_nil⟩

def Finset.insert [DecidableEq α] (set : Finset α) (item : α) : Finset α where
  val := Quotient.liftOn set.val (fun items => Quotient.mk _ (items.insert item)) fun _ _ same => Quotient.sound (List.Perm.insert item same)
  nodup := by
    obtain ⟨⟨items⟩, nodup⟩ := set
    change (items.insert item).Nodup
    change items.Nodup at nodup
    by_cases known : item ∈ items <;> simp [known, nodup]

def Finset.card (set : Finset α) : Nat := Quotient.liftOn set.val List.length fun _ _ same => List.Perm.length_eq same

def Finset.product [CommMonoid α] (set : Finset α) : α :=
  Quotient.liftOn set.val (·.foldr (· * ·) 1) fun _ _ same => List.Perm.foldr_eq' same (fun a _ b _ c => by
    rw [← Semigroup.mul_assoc, CommMonoid.mul_comm b, Semigroup.mul_assoc]) 1

#guard (power (residue 3) 4).toNat = 4 && power ((2, 3) : Int × Int) 3 = (8, 27)
#guard (Polynomial.ofList [residue 1, residue 3]).root = some (residue 2)
#guard (Polynomial.ofList [(1 : Int), 2, 3]).eval 10 = 321
#guard (((Finset.empty.insert (residue 3)).insert (residue 10)).insert (residue 4)).product = residue 5
