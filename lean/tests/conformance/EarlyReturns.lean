import Language.Basic

/-! Loops that leave by `return`, after an update of a `mut` array that they do not assign. -/

@[noinline] def place (slots : Array String) (key : String) : Array String := Id.run do
  let mut slots := slots
  for i in [:slots.size] do
    if slots[i]! == "2" then return slots.set! i key
    slots := slots.modify i (· ++ "'")
  return slots

@[noinline] def nested (slots : Array Nat) (width : Nat) : Option (Array Nat) := Id.run do
  let mut slots := slots
  for i in [:slots.size / width] do
    for j in [:width] do
      if slots[i * width + j]! == 7 then return some (slots.set! j (2 ^ 70))
      slots := slots.modify i (· + 1)
  return none

/-- The result has an item of the old array, and the old array itself. -/
@[noinline] def keeping (slots : Array String) (limit : Nat) : Array String × String × Array String := Id.run do
  let mut slots := slots
  let mut i := 0
  while i < slots.size do
    if i == limit then return (slots.set! i "new", slots[i]!, #[])
    if i == 2 * limit + 1 then return (slots.push "more", "", slots)
    slots := slots.swapIfInBounds 0 i
    i := i + 2
  return (slots, "none", #[])

/-- A search for an augmenting path. Each recursive call comes before a `return`. -/
@[noinline] def augment (count : Nat) : Nat → Nat → Array (Option Nat) → Array Bool → Bool × Array (Option Nat) × Array Bool
  | 0, _, owners, seen => (false, owners, seen)
  | fuel + 1, worker, owners, seen => Id.run do
    let mut (owners, seen) := (owners, seen)
    for job in [worker * worker % count, (worker + 3) / 2 % count] do
      if !seen[job]! then
        seen := seen.set! job true
        let some rival := owners[job]! | return (true, owners.set! job worker, seen)
        let (moved, owners', seen') := augment count fuel rival owners seen
        if moved then return (true, owners'.set! job worker, seen')
        (owners, seen) := (owners', seen')
    return (false, owners, seen)

/-- It gives the same pair as a `for` loop does, but its caller reads both fields. -/
@[noinline] def lookalike (slots : Array Nat) : Nat → Option (Array Nat) × Array Nat
  | 0 => (none, slots)
  | n + 1 => if n == 2 then (some (slots.push n), slots) else lookalike (slots.push 1) n

def main : IO Unit := do
  for n in hide [0, 1, 2, 3, 9, 40] do
    let fresh (_ : Unit) : Array String := hide ((Array.range (hide n)).map toString)
    let shared := hide (Array.range n)
    report "place" (place (fresh ()) "key", place (shared.map toString) (toString n))
    report "nested" (nested (hide (shared.push 7)) 2, nested shared 3, shared)
    report "keeping" ([0, 1, 2, 4].map fun limit => keeping (hide ((fresh ()).push (toString limit))) limit)
    report "augment" <| n.fold (init := Array.replicate n none) fun worker _ owners =>
      (augment n n worker owners (.replicate n false)).2.1
    report "lookalike" (lookalike (hide (shared.push 5)) n)
