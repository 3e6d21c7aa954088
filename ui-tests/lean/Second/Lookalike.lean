/-! A type with the name of one in `Second.Types`, and no invariant. -/

structure Shop.Order where
  items : List String
