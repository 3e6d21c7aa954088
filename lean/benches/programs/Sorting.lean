-- run: 350000
import Common.Basic

/-! Sorting: the library's quicksort and merge sort, and a heapsort written here. -/

structure Order where
  id : Nat
  price : Nat

partial def siftDown (heap : Array Nat) (root size : Nat) : Array Nat :=
  let left := 2 * root + 1
  let child := if left + 1 < size && heap[left]! < heap[left + 1]! then left + 1 else left
  if child < size && heap[root]! < heap[child]! then
    siftDown (heap.swapIfInBounds root child) child size
  else
    heap

def heapsort (values : Array Nat) : Array Nat := Id.run do
  let size := values.size
  let mut heap := values
  for i in [:size / 2] do
    heap := siftDown heap (size / 2 - 1 - i) size
  for i in [1:size] do
    heap := siftDown (heap.swapIfInBounds 0 (size - i)) 0 (size - i)
  return heap

def main (args : List String) : IO Unit := do
  let mut rng : Rng := {}
  let mut values := #[]
  for _ in [:← sizeFrom args] do
    rng := rng.next
    values := values.push (rng.below 100000000)
  IO.println (values.qsort.foldl mix 0)
  IO.println ((heapsort values).foldl mix 0)
  let orders : List Order := values.toList.mapIdx fun id price => { id, price }
  IO.println ((orders.mergeSort (·.price ≤ ·.price)).foldl (mix · ·.id) 0)
