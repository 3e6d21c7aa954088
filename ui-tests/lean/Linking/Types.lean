import Std.Data.HashMap
import Std.Data.HashSet

/-! Types that another module uses. -/

namespace Shop

inductive Size where
  | small | large
  deriving DecidableEq, Hashable, Ord

structure Item where
  name : String
  size : Size

structure Order where
  items : List Item
  filled : items.length > 0
  notes : Std.HashMap String Nat
  sizes : Std.HashSet Size

def Order.single (item : Item) : Order := ⟨[item], by simp, {(item.name, 1)}, {item.size}⟩

/-- Its items ascend. -/
structure Sorted (α : Type) [Ord α] where
  private mk ::
  items : List α

def Sorted.ofList {α : Type} [Ord α] (items : List α) : Sorted α := ⟨items.mergeSort (compare · · |>.isLE)⟩

end Shop
