/-! Types that `with` or `opaque` must refuse. -/

/-- It has the name of a type in `Linking.Types`, and no invariant. -/
structure Shop.Order where
  items : List String

def count (order : Shop.Order) : Nat := order.items.length

@[extern "host_limit"] private def limit (_ : Unit) : Nat := 10

/-- What this means depends on the Rust function of each invocation. -/
structure Hosted where
  value : Nat
  below : value < limit ()

def room (hosted : Hosted) : Nat := 10 - hosted.value

opaque Slot (size : Nat) : Type

def Slot.same {size : Nat} (slot : Slot size) : Slot size := slot
