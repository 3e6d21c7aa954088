/-! The module that lungo's documentation uses as its example. -/

namespace Shop

/-- What is left of `price` when `percent` is taken off. -/
def discount (price percent : Nat) (_ : percent ≤ 100) : Nat :=
  price - price * percent / 100

theorem discount_le (price percent : Nat) (h : percent ≤ 100) : discount price percent h ≤ price :=
  Nat.sub_le ..

/-- One line of an order. -/
structure Item where
  /-- What the customer sees. -/
  name : String
  /-- The price of one, in cents. -/
  price : Nat
  /-- How many. -/
  count : UInt8

/-- What the line costs. -/
def Item.cost (item : Item) : Nat := item.price * item.count.toNat

/-- What all the lines cost. -/
def total (items : List Item) : Nat := (items.map Item.cost).sum

/-- Splitting an order does not change its price. -/
theorem total_append (first second : List Item) : total (first ++ second) = total first + total second := by
  simp [total]

/-- An order that stays within a budget. -/
structure Cart where
  /-- The most that it may cost. -/
  budget : Nat
  /-- Its lines, the latest first. -/
  items : List Item
  affordable : total items ≤ budget

/-- A cart with nothing in it. -/
def Cart.empty (budget : Nat) : Cart := ⟨budget, [], Nat.zero_le _⟩

/-- Adds a line, unless the cart would then cost too much. -/
def Cart.add? (cart : Cart) (item : Item) : Option Cart :=
  if affordable : total (item :: cart.items) ≤ cart.budget then
    some { cart with items := item :: cart.items, affordable }
  else
    none

end Shop
