import Std.Data.HashMap
import Std.Data.HashSet
import Std.Data.TreeMap

/-! Definitions that take instances. -/

inductive Method where
  | get | put
  deriving DecidableEq, Hashable, Ord

/-- Equal whatever the case of its letters, unlike the Rust type. -/
structure Word where
  text : String

instance : BEq Word := ⟨fun a b => a.text.toLower == b.text.toLower⟩

structure Tally (κ : Type) where
  counts : List (κ × Nat)

def Tally.add {κ : Type} [BEq κ] (tally : Tally κ) (key : κ) : Tally κ :=
  if tally.counts.any (·.1 == key) then ⟨tally.counts.map fun (k, n) => (k, if k == key then n + 1 else n)⟩
  else ⟨tally.counts ++ [(key, 1)]⟩

def Tally.ofList {κ : Type} [BEq κ] (keys : List κ) : Tally κ := keys.foldl add ⟨[]⟩

/-- Things that have a weight. -/
class Weigh (α : Type) where
  weigh : α → UInt64

instance : Weigh Method := ⟨fun | .get => 1 | .put => 10⟩
instance : Weigh UInt8 := ⟨UInt8.toUInt64⟩
instance {α : Type} [Weigh α] : Weigh (Option α) := ⟨(·.elim 100 Weigh.weigh)⟩
instance : Weigh (Array Bool) := ⟨(·.size.toUInt64)⟩

def totalWeight {α : Type} [Weigh α] (items : List α) : UInt64 := (items.map Weigh.weigh).sum

class Convert (α β : Type) where
  convert : α → β

instance : Convert Method String := ⟨fun | .get => "GET" | .put => "PUT"⟩
instance : Convert Method Bool := ⟨(· == .put)⟩

def convertAll {α β : Type} [Convert α β] (items : List α) : List β := items.map Convert.convert

/-- It takes an element without a bounds check, on the strength of the law. -/
def locate {α : Type} [BEq α] [LawfulBEq α] (items : List α) (item : α) : Option α :=
  if h : items.contains item then some (items[items.idxOf item]'(List.idxOf_lt_length_of_mem (by simpa using h))) else none

def firstOrDefault {α : Type} [Inhabited α] (items : List α) : α := items.headD default

def greatest {α : Type} [Ord α] (first : α) (rest : List α) : α :=
  rest.foldl (fun best item => if compare best item == .lt then item else best) first

def describe {α : Type} [ToString α] (value : α) : String := s!"<{value}>"

def sumUp {m : Type → Type} [Monad m] (step : Nat → m Nat) (count : Nat) : m Nat := do
  let mut sum := 0
  for i in [:count] do sum := sum + (← step i)
  return sum

def histogram {α : Type} [BEq α] [Hashable α] (items : List α) : Std.HashMap α Nat :=
  items.foldl (fun counts item => counts.insert item (counts.getD item 0 + 1)) {}

def countOf (counts : Std.HashMap String Nat) (word : String) : Nat := counts.getD word 0

def ranked {α : Type} [Ord α] (items : List α) : Std.TreeMap α Nat := .ofList items.zipIdx

def methods (items : List Method) : Std.HashSet Method := .ofList items

def setSize (set : Std.HashSet Method) : Nat := set.size

/-- Its items are all different. -/
structure Distinct (α : Type) [BEq α] where
  private mk ::
  items : List α

def Distinct.ofList {α : Type} [BEq α] (items : List α) : Distinct α := ⟨items.eraseDups⟩

def Distinct.has {α : Type} [BEq α] (distinct : Distinct α) (item : α) : Bool := distinct.items.contains item
