/-!
The generated API on each target. `Embedded.rs` makes the calls that `main` makes here, and then those
that only Rust can: from an interrupt, and into a recursion without end.
-/

def say (line : String) : IO Unit := IO.println line

def factorial : Nat → Nat
  | 0 => 1
  | n + 1 => (n + 1) * factorial n

def hypotenuse (a b : Float) : String := toString (a * a + b * b).sqrt

def nth (words : Array String) (i : Nat) (_ : i < words.size) : String := words[i]

def nthOrPanic (words : Array String) (i : Nat) : String := words[i]!

inductive Tree where
  | leaf
  | node (left : Tree) (value : UInt64) (right : Tree)

def Tree.mirror : Tree → Tree
  | leaf => leaf
  | node left value right => node right.mirror (value + 1) left.mirror

def Tree.values : Tree → List UInt64
  | leaf => []
  | node left value right => left.values ++ value :: right.values

structure Log where
  lines : Array String
  count : Nat
  counted : lines.size = count

def Log.empty : Log := ⟨#[], 0, rfl⟩

def Log.add (log : Log) (line : String) : Log := ⟨log.lines.push line, log.count + 1, by simp [log.counted]⟩

initialize readings : IO.Ref Nat ← IO.mkRef 0

@[export embedded_sensor] private def steadySensor (channel : UInt8) : BaseIO UInt32 := pure (channel.toUInt32 * 100)

@[extern "embedded_sensor"] private opaque sensor (channel : UInt8) : BaseIO UInt32

/-- The sum of all readings so far. -/
def sample (channel : UInt8) : IO Nat := do
  if channel == 0 then throw (.userError "no such channel")
  let value ← sensor channel
  readings.modifyGet fun sum => (sum + value.toNat, sum + value.toNat)

def twice (action : IO Nat) : IO Nat := return (← action) + (← action)

/-- Computed at first use. -/
def squares : Array String := (Array.range 50).map fun n => toString (n * n * 10 ^ 20)

def digits (log : Log) : Nat := (Thunk.mk fun _ => (log.lines ++ squares).foldl (· + ·.length) 0).get

partial def runaway (n : Nat) : Nat := runaway (n + 1) * runaway (n + 2) + 1

def now : BaseIO Nat := IO.monoMsNow

def main : IO Unit := do
  say (toString (factorial 30))
  say (hypotenuse 3 4.5)
  say (nth #["α", "β"] 1 (by decide))
  say (nthOrPanic #["α"] (← readings.get).succ)
  -- Outside `run_main`, lungo adds this line to a panic.
  IO.eprintln "  in `nthOrPanic` (Embedded.lean:16)"
  say (toString (Tree.node (.node .leaf 1 .leaf) 18446744073709551614 .leaf).mirror.values)
  say (toString (← twice (sample 3)))
  try discard (sample 0) catch error => say (toString error)
  say (toString (digits (Log.empty.add "one")))
