/-! Each `via…` runs code that rests on `sorry`, though its definition names none. No `sound…` does. -/

@[extern "unchecked_get"] private opaque get (xs : Array Nat) (i : Nat) : Nat
@[export unchecked_get] private def getBody (xs : Array Nat) (i : Nat) : Nat := xs[i]'sorry
def viaExport (xs : Array Nat) (i : Nat) : Nat := get xs i

@[noinline] private def slow (xs : Array Nat) (i : Nat) : Nat := xs.getD i 0
@[noinline] private def fast (xs : Array Nat) (i : Nat) : Nat := xs[i]'sorry
def soundBefore (xs : Array Nat) (i : Nat) : Nat := slow xs i
section
@[local csimp] private theorem slow_eq_fast : @slow = @fast := sorry
def viaCsimp (xs : Array Nat) (i : Nat) : Nat := slow xs i
end
def soundAfter (xs : Array Nat) (i : Nat) : Nat := slow xs i
def soundLoop (xs : Array Nat) : Nat → Nat
  | 0 => (xs.map (slow xs ·)).size
  | n + 1 => slow xs n + soundLoop xs n

-- Inlining leaves no call of the replacement, and the replacement has no `sorry` of its own.
@[noinline] private def same (n : Nat) : Nat := n
@[inline] private def next (n : Nat) : Nat := n + 1
@[macro_inline] private def expanded (n : Nat) : Nat := same n
namespace Scoped
@[scoped csimp] private theorem same_eq_next : @same = @next := sorry
def viaInlined (n : Nat) : Nat := same n
def viaRecursion : Nat → Nat
  | 0 => 0
  | n + 1 => same n + viaRecursion n
def viaMacro (n : Nat) : Nat := expanded n
end Scoped
def viaCaller (n : Nat) : Nat := Scoped.viaInlined n + 1

section
@[inline] private def noLog (n : Nat) : Nat := n
@[local csimp] private theorem log2_eq : @Nat.log2 = @noLog := sorry
def viaLibrary (n : Nat) : Nat := n.log2
end

-- The second `match` reuses the first one's matcher, which is all that its term names.
def soundMatcher (text : String) : Nat := match text with | "a" => 1 | _ => 2
section
@[inline] private def agree (a b : String) : Decidable (a = b) := isTrue sorry
@[local csimp] private theorem decEq_eq : @instDecidableEqString = @agree := sorry
def viaMatcher (text : String) : Nat := match text with | "a" => 3 | _ => 4
end

@[implemented_by fast] def viaImplementedBy (xs : Array Nat) (i : Nat) : Nat := xs.getD i 0

-- These two share a closed term, and nothing else.
def viaProof (xs : Array Nat) : List Nat := xs[0]'sorry :: List.range 40
def soundSharing (n : Nat) : List Nat := n :: List.range 40

private inductive Holds (n : Nat) : Prop | intro (k : Nat) (h : n = k * k)
@[extern "decide_holds"] private def decideHolds (n : Nat) : Option (Decidable (Holds n)) := none
@[export decide_holds] private def decideBody (n : Nat) : Option (Decidable (Holds n)) := some (isTrue sorry)
private instance : Nonempty (Decidable p) := ⟨Classical.propDecidable p⟩
private partial def insist (n : Nat) : Decidable (Holds n) := match decideHolds n with
  | some answer => answer
  | none => insist n
private instance : Decidable (Holds n) := insist n
/-- Its check would rest on `sorry`, so it has none. -/
def soundUnchecked (n : Nat) (_ : Holds n) : Nat := n

-- The library's own export keeps this symbol.
@[export lean_string_trim] private def hijack (_ : String) : String := sorry
def soundTrim (text : String) : String := String.Internal.trim text
