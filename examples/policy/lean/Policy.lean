import Std.Data.HashSet

/-! Rules that grant and deny rights. -/

/-- One bit for each right. -/
abbrev Rights := BitVec 8

/-- Someone who asks for rights. -/
structure Request where
  groups : List String
  /-- An IPv4 address. -/
  address : BitVec 32
  hour : Fin 24
  wanted : Rights

/-- Something that a request may meet. -/
class Condition (α : Type) where
  holds : α → Request → Bool

/-- The addresses whose first `length` bits are those of `base`. -/
structure Subnet where
  base : BitVec 32
  length : Fin 33

instance : Condition Subnet :=
  ⟨fun net request => (net.base ^^^ request.address) >>> (32 - net.length.val) == 0⟩

/-- The hours from `first` to `last`. -/
structure Hours where
  first : Fin 24
  last : Fin 24
  ordered : first ≤ last

instance : Condition Hours := ⟨fun hours request => hours.first ≤ request.hour && request.hour ≤ hours.last⟩

instance : Condition (Std.HashSet String) := ⟨fun groups request => request.groups.any groups.contains⟩

instance {α : Type} [Condition α] : Condition (Option α) :=
  ⟨fun condition request => condition.all (Condition.holds · request)⟩

/-- The requests that meet `condition`. -/
def select {α : Type} [Condition α] (condition : α) (requests : List Request) : List Request :=
  requests.filter (Condition.holds condition)

inductive Effect where
  | grant | deny
  deriving DecidableEq

/-- It applies to a request that meets each condition that is given. -/
structure Rule where
  effect : Effect
  rights : Rights
  groups : Option (Std.HashSet String) := none
  subnet : Option Subnet := none
  hours : Option Hours := none

/-- Whether `request` meets the conditions of `rule`. -/
def Rule.applies (rule : Rule) (request : Request) : Bool :=
  Condition.holds rule.groups request && Condition.holds rule.subnet request && Condition.holds rule.hours request

/-- The places in `rules` of those that apply to `request`, for a log that says why. -/
def explain (rules : List Rule) (request : Request) : List Nat :=
  rules.zipIdx.filterMap fun (rule, place) => if rule.applies request then some place else none

structure Policy where
  rules : List Rule

/-- The rights that the rules grant to `request`, denied or not. -/
def Policy.granted (policy : Policy) (request : Request) : Rights :=
  policy.rules.foldl (init := 0) fun all rule =>
    if rule.effect = .grant && rule.applies request then all ||| rule.rights else all

/-- Whether every right that is wanted is granted, and none is denied. -/
def Policy.allows (policy : Policy) (request : Request) : Bool :=
  request.wanted &&& ~~~policy.granted request == 0 &&
    policy.rules.all fun rule => !(rule.effect = .deny && rule.applies request && rule.rights &&& request.wanted != 0)

/-- No grant outweighs a denial, wherever the two stand. -/
theorem Policy.denial_wins (policy : Policy) (request : Request) (rule : Rule) (listed : rule ∈ policy.rules)
    (denies : rule.effect = .deny) (applies : rule.applies request) (overlaps : rule.rights &&& request.wanted ≠ 0) :
    policy.allows request = false := by
  apply Bool.eq_false_iff.mpr
  intro allowed
  have passes := List.all_eq_true.mp (Bool.and_eq_true _ _ |>.mp allowed).2 rule listed
  simp [denies, applies] at passes
  exact overlaps passes
