import Std.Data.HashMap
import Std.Data.HashSet
import Std.Data.TreeMap
import Std.Data.TreeSet
import Language.Basic

/-! The containers of Init and Std. The order of a hash map's entries shows each key's hash. -/

structure Key where
  name : String
  index : Int
  deriving BEq, Hashable, Ord

instance : ToString Key := ⟨fun key => s!"{key.name}{key.index}"⟩

def keys (count : Nat) : List Key :=
  (List.range count).map fun i => ⟨["α", "b", "long name "][i % 3]!, (i * 37 % 101 : Nat) - 50⟩

def hashed : IO Unit := do
  let map : Std.HashMap Key Nat := .ofList (keys (hide 60)).zipIdx
  let changed := (keys 30).foldl (fun m k => m.alter k (·.filter (· % 2 == 0) |>.map (· + 1))) map
  report "changed" changed.toList
  report "kept" (map.size, map.toArray, map[Key.mk "α" (-50)]?, map.contains ⟨"", 0⟩)
  report "derived" ((map.filter fun _ n => n < 9).map fun _ n => n.toFloat).toList
  report "union" ((changed ∪ map).fold (fun sum _ n => sum + n) 0)
  let numbers : Std.HashSet Nat := .ofList ((List.range 40).map (hide 7 ^ ·))
  report "set" (numbers.erase 49).toList
  report "groups" ((Array.range (hide 20)).groupByKey (·.toUInt64 % 3)).toList

def ordered : IO Unit := do
  let map : Std.TreeMap Key Nat := .ofList (keys (hide 60)).zipIdx
  let smaller := (keys 45).foldl (·.erase ·) map
  report "smaller" smaller.toList
  report "kept" (map.size, map.minEntry?, map.maxKey?, map.getEntryGE? ⟨"b", 0⟩)
  report "merged" (smaller.mergeWith (fun _ a b => a + b) map).values
  report "by index" (map.entryAtIdx? 17, map.entryAtIdx? 60)
  let words : Std.TreeSet String := .ofList (hide ["é", "z", "", "a", "😀", "ab"])
  report "set" (words.toList, (words.partition (·.length == 1)).2.toList)

def sequences : IO Unit := do
  let values := (Array.range (hide 25)).map (· * 7919 % 31)
  report "sorted" (values.qsort, values.toList.mergeSort (· ≥ ·), values.insertionSort)
  report "slices" (values[3:9].toArray, values.extract 20 99, values.eraseIdx! 2, values.zipIdx.back?)
  report "lists" (values.toList.splitBy (· < ·), values.toList.eraseDups.intersperse 0)
  let vector : Vector Nat 4 := .ofFn fun i => values[i.val]!
  report "vector" ((vector.set 1 99).reverse.toArray, vector.toList)
  report "bits" (hide 0xABCD#16 ++ 5#70, (hide 200#8).toInt, (hide 1#100).rotateRight 3)

def main : IO Unit := do
  hashed
  ordered
  sequences
