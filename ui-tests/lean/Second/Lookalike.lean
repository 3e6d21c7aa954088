/-! A type with the name of one in `Second.Types`, and no invariant. -/

structure Shop.Order where
  items : List String

def count (order : Shop.Order) : Nat := order.items.length
