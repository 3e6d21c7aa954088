/-! Definitions that fail or take long, each in its own way. The tests look up their lines in this file. -/

namespace Store

/-- Small enough for lungo to inline, and private. -/
@[noinline] private def cell (cells : Array Nat) (index : Nat) : Nat := cells[index]!

def sumTo (cells : Array Nat) : Nat → Nat → Nat
  | 0, sum => sum
  | index + 1, sum => sumTo cells index (sum + cell cells index)

/-- The body of its loop is compiled into a copy of a function of Lean's library. -/
def sumAt (cells : Array Nat) (indices : List Nat) : Nat := Id.run do
  let mut sum := 0
  for index in indices do
    sum := sum + cells[index]!
  return sum

def overwrite (cells : Array Nat) (index : Nat) : Array Nat := cells.set! index 0

/-- This and `firstOfSecond` share the library's code that panics. -/
def firstOfFirst (first _second : List Nat) : Nat := first.head! + 1

def firstOfSecond (_first second : List Nat) : Nat := second.head! + 2

@[specialize] private def visit (cells : Array Nat) (step : Nat → Nat) : Nat → Nat
  | 0 => 0
  | index + 1 => step cells[index]! + visit cells step index

def doubledTo (cells : Array Nat) (count : Nat) : Nat := visit cells (· * 2) count

def power (base exponent : Nat) : Nat := base ^ exponent

def shifted (value bits : Nat) : Nat := value <<< bits

/-- lungo holds its numbers in limbs. -/
def wideShift (value bits : Nat) : Nat := Id.run do
  let mut value := value % 2 ^ 128
  for _ in [:3] do
    value := (value * value % 2 ^ 128) <<< bits % 2 ^ 128
  return value

private def descend : Nat → Nat
  | 0 => 0
  | levels + 1 => descend levels * 3 % 7 + 1

def depth (levels : Nat) : Nat := descend levels + 1

private def churn (state : UInt64) : Nat → UInt64
  | 0 => state
  | turns + 1 => churn (state * state + 7) turns

def spin (turns : Nat) : UInt64 := churn 3 turns + 1

def spinInTask (turns : Nat) : Task UInt64 := Task.spawn fun _ => churn 5 turns

/-- This and `listed` share `List.range`, which is what a limit stops. -/
@[noinline] private def counted (count : Nat) : Nat := (List.range count).reverse.length + 1

def countedTwice (count : Nat) : Nat := counted count * 2

def listed (count : Nat) : List Nat := List.range count

def apply₁ (state : UInt64) : Nat → UInt64
  | 0 => state
  | 1 => state + 1
  | levels + 2 => apply₁ (state * 3) levels + apply₁ state (levels + 1)

def apply₂ (state : UInt64) : Nat → UInt64
  | 0 => state
  | 1 => state + 2
  | levels + 2 => apply₂ (state * 5) levels ^^^ apply₂ state (levels + 1)

@[noinline] private def «odd "name"\{}» (cells : Array Nat) : Nat := cells[7]!

def callsOdd (cells : Array Nat) : Nat := «odd "name"\{}» cells + 1

/-- What a redirected stream gets of a panic. -/
def overheard (cells : Array Nat) : IO String := do
  let (text, _) ← IO.FS.withIsolatedStreams (IO.lazyPure fun _ => cells[9]!)
  return text

end Store

def main (args : List String) : IO Unit := IO.println (Store.sumAt #[] [args.length])
