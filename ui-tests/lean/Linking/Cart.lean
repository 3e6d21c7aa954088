import Linking.Types

/-! A module that takes its types from another invocation. -/

namespace Shop

def Order.first (order : Order) : Item := order.items[0]'order.filled

structure Cart where
  orders : List Order

def Cart.sizes (cart : Cart) : Sorted Size := .ofList (cart.orders.map (·.first.size))

def noteCount (notes : Std.HashMap String Nat) : Nat := notes.size

inductive Shelf where
  | top | bottom
  deriving Ord

def highest (shelves : Sorted Shelf) : Option Shelf := shelves.items.head?

end Shop
