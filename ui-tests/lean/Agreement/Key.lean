/-! A type with its instance, in a module that knows of no type that is built on instances. -/

structure Key where
  id : Nat
  deriving Ord
