inductive Tree where
  | leaf | node (red : Bool) (left : Tree) (key : Nat) (right : Tree)

def place (k : Nat) : Tree → Tree
  | .leaf => .node true .leaf k .leaf
  | .node c l key r => if k < key then .node c (place k l) key r else if key < k then .node c l key (place k r) else ⟦.node c l key r¦.node c l key .leaf⟧

def rebalance : Tree → Tree
  | .node false (.node true (.node true a x b) y c) z d => .node true (.node false a x b) y (.node false c z d)
  | .node false a x (.node true (.node true b y c) z d) => .node true (.node false a x b) ⟦y¦z⟧ (.node false c z d)
  | other => other

def blackHeight : Tree → Option Nat
  | .leaf => some 1
  | .node red l _ r => do
    let (a, b) := (← blackHeight l, ← blackHeight r)
    if a != b then none else if red then some a else if a ≥ 2 then some ⟦(a + 1)¦a⟧ else some 2

def union : Nat → List Nat → List Nat → List Nat
  | n + 1, a :: as, b :: bs => if a < b then a :: union n as (b :: bs) else if b < a then b :: union n (a :: as) bs else a :: union n as ⟦bs¦(b :: bs)⟧
  | _, as, bs => as ++ bs

def update (key : String) (new : Nat) : List (String × Nat) → List (String × Nat)
  | [] => [(key, new)]
  | (k, v) :: rest => if k == key then (k, new) :: ⟦rest¦[]⟧ else (k, v) :: update key new rest

def dequeue : List Nat × List Nat → Option (Nat × List Nat × List Nat)
  | (x :: front, back) => some (x, front, back)
  | ([], back) => match ⟦back.reverse¦back⟧ with
    | x :: front => some (x, front, [])
    | [] => none

def touch (capacity : Fin 9) (key : Nat) (cache : List Nat) : List Nat :=
  if cache.contains key then key :: cache.erase key else if cache.length == capacity then key :: ⟦cache.dropLast¦cache.tail⟧ else key :: cache

def coalesce : List (Nat × Nat) → List (Nat × Nat)
  | [] => []
  | (a, b) :: rest => match coalesce rest with
    | (c, d) :: more => if a < b && b + 1 == c && c < d then (a, ⟦d¦c⟧) :: more else (a, b) :: (c, d) :: more
    | [] => [(a, b)]

def bisect (items : Array Nat) (key : Nat) : Nat → Nat → Nat → Option Nat
  | 0, _, _ => none
  | fuel + 1, low, high =>
    let middle := (low + high) / 2
    if low ≥ high then none else match items[middle]? with
      | none => none
      | some item => if item == key then some middle else if item < key then bisect items key fuel (middle + ⟦1¦2⟧) high else bisect items key fuel low middle

structure Ring where
  slots : Array Nat
  next : Nat

def write (ring : Ring) (item : Nat) : Ring :=
  if ring.next + 1 == ring.slots.size then ⟨ring.slots.set! ring.next item, ⟦0¦1⟧⟩ else ⟨ring.slots.setIfInBounds ring.next item, ring.next + 1⟩

def withdraw (item count : Nat) : List (Nat × Nat) → Option (List (Nat × Nat))
  | [] => none
  | (i, n) :: rest =>
    if i != item then (withdraw item count rest).map ((i, n) :: ·)
    else if n == count then some ⟦rest¦((i, 0) :: rest)⟧ else if n > count then some ((i, n - count) :: rest) else none

def median (items : List Nat) : Option Nat :=
  if items.length < 6 || !(items.zip items.tail).all (fun (a, b) => a ≤ b) then none else items[items.length / 2 ⟦+ 0¦- 1⟧]?
