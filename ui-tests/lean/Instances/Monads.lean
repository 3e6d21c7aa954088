/-! Definitions that are generic in a monad. -/

variable {m : Type → Type}

def ticket [Monad m] [MonadState Nat m] : m String := do
  modify (· + 1)
  return s!"no. {← get}"

abbrev MonadGreeting (m : Type → Type) := MonadReaderOf String m

def greet [Monad m] [MonadGreeting m] (name : String) : m String := return s!"{← read}, {name}"

/-- Its classes are in another order than its transformers. -/
def spend [Monad m] [MonadStateOf Nat m] [MonadExceptOf String m] [MonadReaderOf UInt8 m] (price : Nat) : m Unit := do
  modify (· - (← read).toNat)
  if (← get) < price then throw s!"{price - (← get)} short"
  modify (· - price)

def half [Monad m] [Alternative m] (n : Nat) : m Nat := if n % 2 = 0 then pure (n / 2) else failure

/-- The type of its state comes after the monad. -/
def exchange [Monad m] {σ : Type} [MonadStateOf σ m] [ToString σ] (new : σ) : m String :=
  modifyGet fun old => (toString old, new)

def tally [Monad m] [MonadStateOf Nat m] [MonadStateOf String m] (word : String) : m Unit := do
  modifyThe Nat (· + word.length)
  modifyThe String (· ++ word)

def twice [Monad m] [MonadStateOf Nat m] (step : m Unit) : m Nat := do
  step
  step
  get

class MonadWidth (m : Type → Type) where
  width : m Nat

instance [MonadReaderOf Nat m] : MonadWidth m := ⟨read⟩

def rule [Monad m] [MonadWidth m] : m String := return "".pushn '-' (← MonadWidth.width)

class MonadNote (m : Type → Type) where
  note : String → m Unit

def countDown [Monad m] [MonadNote m] (start : Nat) : m Nat := do
  for n in (List.range start).reverse do MonadNote.note s!"{n}"
  return start

def bump {ω : Type} [Monad m] [MonadLiftT (ST ω) m] (start : Nat) : m Nat :=
  (do modify (· + 1); get : StateRefT' ω Nat m Nat).run' start

/-! Families of types, whose instances Lean has for each member or not at all. -/

def firstEntry {α : Type} {β : α → Type} [Inhabited ((a : α) × β a)] (entries : List ((a : α) × β a)) : (a : α) × β a :=
  entries.headD default

def sameAt {α : Type} {β : α → Type} [∀ a, BEq (β a)] (key : α) (first second : β key) : Bool := first == second
