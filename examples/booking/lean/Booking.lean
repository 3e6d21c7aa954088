/-! A calendar for one room, in which no two bookings overlap. -/

/-- The minutes from `start` up to but not including `stop`. There is at least one. -/
structure Slot where
  start : Nat
  stop : Nat
  guest : String
  lasts : start < stop

instance : ToString Slot where
  toString slot := s!"{slot.start}-{slot.stop} {slot.guest}"

/-- Whether `minute` falls in the slot. -/
def Slot.covers (slot : Slot) (minute : Nat) : Bool := slot.start ≤ minute && minute < slot.stop

/-- One slot is over before the other starts. -/
abbrev Slot.Apart (a b : Slot) : Prop := a.stop ≤ b.start ∨ b.stop ≤ a.start

/-- Bookings, the latest made first. -/
structure Calendar where
  slots : List Slot
  apart : slots.Pairwise Slot.Apart

namespace Calendar

/-- A calendar without bookings. -/
def empty : Calendar := ⟨[], .nil⟩

/-- Adds a booking that overlaps no other. -/
def book (calendar : Calendar) (slot : Slot) (free : ∀ other ∈ calendar.slots, slot.Apart other) :
    Calendar :=
  ⟨slot :: calendar.slots, .cons free calendar.apart⟩

/-- Removes every booking of `guest`. -/
def cancel (calendar : Calendar) (guest : String) : Calendar :=
  ⟨calendar.slots.filter (·.guest != guest), calendar.apart.filter _⟩

/-- The guests who have the room at `minute`. -/
def guestsAt (calendar : Calendar) (minute : Nat) : List String :=
  (calendar.slots.filter (·.covers minute)).map (·.guest)

/-- The room never has two guests at once. -/
theorem never_double_booked (calendar : Calendar) (minute : Nat) :
    (calendar.guestsAt minute).length ≤ 1 := by
  have apart := calendar.apart.filter (·.covers minute)
  have covers : ∀ slot ∈ calendar.slots.filter (·.covers minute), slot.covers minute := by simp
  rw [guestsAt, List.length_map]
  generalize calendar.slots.filter (·.covers minute) = present at apart covers
  match present with
  | [] | [_] => simp
  | a :: b :: _ =>
    simp [Slot.covers] at apart covers
    omega

/-- A booking gives its guest the room. -/
theorem booked (calendar : Calendar) (slot : Slot) (free : ∀ other ∈ calendar.slots, slot.Apart other)
    (minute : Nat) (covered : slot.covers minute) :
    slot.guest ∈ (calendar.book slot free).guestsAt minute := by
  simp [guestsAt, book, covered]

/-- A guest who cancels has the room at no time. -/
theorem cancelled (calendar : Calendar) (guest : String) (minute : Nat) :
    guest ∉ (calendar.cancel guest).guestsAt minute := by
  simp [guestsAt, cancel]

end Calendar
