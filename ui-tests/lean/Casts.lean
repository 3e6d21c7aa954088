/-! Forms of lean4#14315, where Lean inlines a cast and then takes a value apart as if it had the other type. -/

structure Span where (first last : Nat)
structure Labelled where (span : Span) (label : Nat)

@[inline] def spanAt (n : Nat) : Option Span := some ⟨n, n + 1⟩

def labelled (n : Nat) : Option Labelled := (spanAt n).attach.map fun s => ⟨s.1, n⟩

def constant : Option Labelled := (spanAt 7).attach.map fun s => ⟨s.1, 0⟩

def ofList (n : Nat) : Option Span :=
  match [Span.mk n (n + 2)].attach with
  | s :: _ => some s.1
  | [] => none

def mapped (n : Nat) : Option Labelled := (spanAt n).pmap (p := fun _ => True) (fun s _ => ⟨s, n⟩) fun _ _ => trivial

/-- Here the constructor is known from a `match`. -/
def matched (span : Span) : Option (Nat × Span) :=
  match span with
  | ⟨first, _⟩ => (some span).attach.map fun s => (first, s.1)

/-- This is compiled rightly, and goes wrong where it is specialised. -/
@[specialize] def collect (make : Nat → Option Span) : Nat → List Span
  | 0 => []
  | n + 1 => ((make n).attach.map (·.1)).toList ++ collect make n

def collected (n : Fin 5) : List Span := collect spanAt n

class Source (α : Type) where
  get : Option α → Option α

@[always_inline] instance : Source Span := ⟨fun span => span.attach.map (·.1)⟩

def throughInstance (n : Nat) : Option Span := Source.get (spanAt n)

/-- A caller has no cast in it. -/
def last (n : Nat) : Nat := (labelled n).elim 0 (·.span.last)

private def quick (n : Nat) : Option Span := (spanAt n).attach.map (·.1)
@[implemented_by quick] def implemented (n : Nat) : Option Span := spanAt n

def slow (n : Nat) : Option Span := if n = 0 then some ⟨0, 1⟩ else spanAt n
def fast (n : Nat) : Option Span := if n = 0 then slow n else (spanAt n).attach.map (·.1)
@[csimp] theorem slow_eq_fast : @slow = @fast := by
  funext n
  by_cases h : n = 0 <;> simp [fast, slow, h]

def rewritten (n : Nat) : Option Span := slow n

@[extern "casts_span"] def external (n : Nat) : Option Span := (spanAt n).attach.map (·.1)

def checked (n : Nat) (_ : ((spanAt n).attach.map (·.1)).any (·.last % 2 == 0)) : Nat := n / 2

mutual
def evens : List Nat → List Span
  | [] => []
  | n :: rest => ((spanAt n).attach.map (·.1)).toList ++ odds rest
def odds : List Nat → List Span
  | [] => []
  | _ :: rest => evens rest
end

@[inline] private unsafe def markImpl (span : Span) : { _s : Span // True } := unsafeCast span
@[implemented_by markImpl] private def mark (span : Span) : { _s : Span // True } := ⟨span, trivial⟩

def ownCast (n : Nat) : Span := (mark ⟨n, n + 3⟩).1

inductive Pile where
  | empty
  | on (n : Nat) (below : Pile)
with
  @[computed_field] top : Pile → Option Span
  | .empty => none
  | .on n _ => (spanAt n).attach.map (·.1)

def computed (n : Nat) : Option Span := (Pile.on n .empty).top

inductive Chain : Nat → Type where
  | nil : Chain 0
  | cons (head : Nat) (rest : Chain n) : Chain (n + 1)

/-- Here the casts are those of the wrapper that pairs a handle with its index. -/
@[inline] def counted (chain : Chain n) : { pair : Chain n × Nat // 0 < pair.2 } := ⟨(chain, n + 1), Nat.succ_pos n⟩
@[inline] def countOf (pair : { pair : Chain n × Nat // 0 < pair.2 }) : Nat := pair.1.2
