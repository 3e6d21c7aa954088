import Language.Basic

/-! Updates whose old value is read afterwards, and structures that are passed on while they are still needed. -/

@[noinline] def marked (count : Nat) : Array Nat × Nat :=
  count.fold (init := (#[0], 0)) fun i _ (out, mark) =>
    if i % 3 == 0 then (out.push mark, out.size) else (out.push i, mark)

/-- The old item is an object that only the array holds. -/
@[noinline] def exchanged (items : Array String) (index : Nat) (new : String) : Array String × String :=
  (items.setIfInBounds index new, items.getD index "none")

/-- Both may panic, and the messages come in this order. -/
@[noinline] def failing (items : Array Nat) (index : Nat) : Array Nat × Nat :=
  let new := items.set! index 7
  (new, if index < items.size then items[index]! + 1 else panic! "after the update")

/-- The index is made here, may be an object, and is released before the old array. -/
@[noinline] def indexed (items : Array Nat) (index : Nat) : Array Nat × Nat :=
  (items.swapIfInBounds (index * index) 0, items.size + items.getD 0 9)

@[noinline] def weight (items : @& Array Nat) : Nat := items.foldl (· * 3 + ·) 1

/-- One arm reads the old array, one keeps it, and one updates it too. -/
@[noinline] def arms (items : Array Nat) (choice : Nat) : Array Nat × Array Nat :=
  let new := items.push choice
  match choice with
  | 0 => (new, #[weight items])
  | 1 => (new, items)
  | 2 => (new, items.pop)
  | _ => (new.push (weight new), #[items.size])

@[noinline] def others (bytes : ByteArray) (text : String) : (ByteArray × UInt8) × String × Nat :=
  ((bytes.set! 0 9, bytes.get! 0), text.push 'é', text.length)

structure Store where
  items : Array Nat
  count : Nat

structure Ledger where
  store : Store
  names : Array String

@[noinline] def Ledger.add (ledger : Ledger) (n : Nat) : Ledger :=
  { store := ⟨ledger.store.items.push n, ledger.store.count + 1⟩, names := ledger.names.modify 0 (· ++ toString n) }

@[noinline] def Ledger.merge (one other : Ledger) : Ledger × Nat :=
  if one.store.count % 2 == 0 then (other, one.names.size) else ({ one with names := other.names }, other.store.count)

/-- Each turn passes a ledger, or a part of it, that it goes on to use. -/
@[noinline] def ledgers (turns : Nat) : List Nat × List String := Id.run do
  let mut (old, sum) := ((⟨⟨#[turns], 0⟩, #[toString turns]⟩ : Ledger), 0)
  for turn in [:turns] do
    let store := old.store
    let new := old.add turn
    let (merged, count) := if turn % 3 == 0 then new.merge new else new.merge { new with store }
    (old, sum) := (merged, sum + count + weight store.items)
  return (sum :: old.store.items.toList, old.names.toList)

/-- An element that may be a panic's default changes places with another array, in a loop that has a quick copy. -/
@[noinline] def exchanging (rows : Array (Array Nat)) (row : Array Nat) : Nat → Nat → Nat
  | 0, sum => sum + row.size
  | n + 1, sum => Id.run do
    let mut one ← if _ : sum % 3 < rows.size then pure rows[sum % 3] else pure (panic! "no row")
    let mut other := row
    if n % 2 == 0 then (one, other) := (other, one)
    return exchanging rows ((one.push (sum + 1)).push (other.size + n) ++ other) n (sum + n * 3)

def main : IO Unit := do
  for n in hide [0, 1, 2, 3, 40] do
    let fresh (_ : Unit) : Array Nat := hide (Array.range (hide n))
    let shared := fresh ()
    report "marked" (marked n)
    report "exchanged" (exchanged (hide (shared.map toString)) 1 (toString n))
    report "failing" (failing (hide (shared.push 1)) 2, failing shared 2)
    report "indexed" ([1, 2 ^ 70].map fun index => (indexed (hide (shared.push 5)) index, indexed shared index))
    report "arms" ([0, 1, 2, 3].map fun choice => (arms (hide (shared.push 5)) choice, arms shared choice))
    report "others" (others (hide ⟨shared.map (·.toUInt8 + 1)⟩) (toString n))
    report "ledgers" (ledgers n, shared)
    report "exchanging" (exchanging (hide #[shared, shared.push 1]) shared (n % 9) n)
