import Std.Sync

/-! Calls whose input can make them take any time or memory. -/

/-! ## Time -/

def spin (turns : UInt64) : UInt64 := Id.run do
  let mut x : UInt64 := 1
  for i in [0:turns.toNat] do
    x := (x * (6364136223846793005 : UInt64) + UInt64.ofNat i) ^^^ (x >>> (7 : UInt64))
  return x

def fib : Nat → Nat
  | 0 => 0
  | 1 => 1
  | n + 2 => fib n + fib (n + 1)

mutual
def ping : Nat → String → String
  | 0, text => text
  | n + 1, text => pong n text
def pong : Nat → String → String
  | 0, text => text.push '!'
  | n + 1, text => ping n text
end

/-- Its work is on the way back. -/
def echo : Nat → String
  | 0 => ""
  | n + 1 => "abc" ++ echo n

def spinLater (turns : UInt64) : Task UInt64 := .spawn fun _ => spin turns

def spinInTasks (count : Nat) (turns : UInt64) : UInt64 :=
  let tasks := (List.range count).map fun index => spinLater (turns + .ofNat index)
  tasks.foldl (· + ·.get) 0

/-- It tries to go on after whatever ends its loop. -/
def stubborn (turns : UInt64) (after : IO Unit) : IO UInt64 := do
  try IO.lazyPure fun _ => spin turns
  catch _ => after *> pure 0
  finally after

/-! ## Numbers -/

def powerBits (base exponent : Nat) : Nat := (base ^ exponent).log2
def shiftBits (distance : Nat) : Nat := (1 <<< distance).log2
def squareBits (times : Nat) : Nat := (times.fold (fun _ _ n => n * n) 3).log2

/-- Each is true, by the laws of arithmetic. -/
def longLaws (a b : Nat) : List Bool :=
  let (x, y) : Nat × Nat := (3 ^ a, 7 ^ b + 1)
  let (p, q) : Int × Int := (-x, y)
  [x * y / y == x, (x * y + 5) % y == 5, Nat.gcd (x * y) (y * 2 ^ b) == y, q * (p / q) + p % q == p,
    q * p.tdiv q + p.tmod q == p, x * x == 9 ^ a]

/-! ## Memory -/

def range (n : Nat) : Nat := (List.range n).reverse.length
def replicated (n : Nat) : Array Nat := .replicate n 7
def pushed (n : Nat) : Nat := (n.fold (fun i _ all => all.push (toString i)) #[]).size
def doubledText (times : Nat) : Nat := (times.fold (fun _ _ text => text ++ text) "ab").length
def spelled (times : Nat) : Nat := (times.fold (fun _ _ text => text ++ text) "ab").toList.reverse.length
def rangeInTasks (count n : Nat) : Nat :=
  let tasks := (List.range count).map fun index => Task.spawn fun _ => List.range (n + index)
  (tasks.map (·.get)).foldl (· + ·.length) 0

/-- It makes far more than it ever holds. -/
def churn (rounds size : Nat) : Nat :=
  rounds.fold (init := 0) fun round _ total =>
    total + (Task.spawn fun _ => (List.range (size + round % 2)).map toString).get.length

def churnAlone (rounds : Nat) : Nat :=
  rounds.fold (init := 0) fun round _ total =>
    total + (Task.spawn (prio := .dedicated) fun _ => [toString round].length + (toString round).length / 9).get

/-- It allocates on the way back. -/
def stacked : Nat → List (Array Nat)
  | 0 => []
  | n + 1 => let rest := stacked n; .replicate (1000 + rest.isEmpty.toNat) n :: rest
def countStacked (n : Nat) : Nat := (stacked n).length

def labels : Nat → List String
  | 0 => []
  | n + 1 => toString n :: labels n
def countLabels (n : Nat) : Nat := (labels n).length

/-- Each level holds a string while the next runs. -/
def nest : Nat → Nat
  | 0 => 0
  | n + 1 => let label := toString (n + 1000); (nest n * 3 + label.length) % 1000003 + (label.push 'x').length

def depth : Nat → Nat
  | 0 => 0
  | n + 1 => (depth n * 3 + 1) % 1000003

def count (words : Array String) : Nat := words.size

inductive Expr where
  | lit (n : Nat)
  | add (a b : Expr)
def doubled (n : Nat) : Expr := n.fold (fun _ _ e => .add e e) (.lit 0)
def cube (side : Nat) : Array (Array (Array UInt64)) := .replicate side (.replicate side (.replicate side 0))

/-! ## What a call holds -/

def powerLater (names : Array String) (exponent : Nat) : Nat := (Task.spawn fun _ => 3 ^ exponent + names.size).get

def withFile (path : String) (inside : IO Unit) : IO Nat := do
  let file ← IO.FS.Handle.mk path .read
  file.lock
  inside
  return (← file.getLine).length

/-- Two accounts, whose total a finished transfer keeps. -/
structure Ledger where
  private accounts : Std.Mutex (Nat × Nat)
def Ledger.new : BaseIO Ledger := Ledger.mk <$> Std.Mutex.new (100, 0)
def Ledger.transfer (ledger : Ledger) (between : IO Unit) : IO Unit := ledger.accounts.atomically do
  modify fun (a, b) => (a - 1, b)
  between
  modify fun (a, b) => (a, b + 1)
def Ledger.balance (ledger : Ledger) : IO (Nat × Nat) := ledger.accounts.atomically get
/-- It moves money to and fro for ever, a moment at a time. -/
def Ledger.shuffle (ledger : Ledger) : IO Unit := do
  repeat
    ledger.accounts.atomically do
      modify fun (a, b) => (a + 1, b)
      modify fun (a, b) => (a - 1, b)

structure Counter where
  private value : IO.Ref Nat
def Counter.new : BaseIO Counter := Counter.mk <$> IO.mkRef 0
def Counter.raise (counter : Counter) (exponent : Nat) : BaseIO Nat :=
  counter.value.modifyGet fun n => let next := n + 3 ^ exponent; (next, next)

/-- It hands out the task of a promise, and resolves that after `between`. -/
def pledge (between : Task (Option Nat) → IO Unit) : IO Unit := do
  let promise ← IO.Promise.new
  between promise.result?
  promise.resolve 1

def silently (inside : IO Unit) : IO String := Prod.fst <$> IO.FS.withIsolatedStreams inside
def say (line : String) : IO Unit := IO.println line

structure Later where
  private value : Thunk UInt64
def Later.of (turns : UInt64) : Later := ⟨.mk fun _ => spin turns⟩
def Later.get (later : Later) : UInt64 := later.value.get

def background : Thunk (Task UInt64) := .mk fun _ => spinLater 3000000
def backgroundResult (offset : UInt64) : UInt64 := background.get.get + offset

def table : Array String := (Array.range 200000).map toString
def entry (index : Nat) : String := table[index]!

/-! ## Waits -/

def nap (milliseconds : UInt32) : IO Unit := IO.sleep milliseconds

def readLine : IO String := do (← IO.getStdin).getLine

def awaitNothing : IO (Option Nat) := do
  let promise ← IO.Promise.new
  let result ← IO.wait promise.result?
  promise.resolve 1
  return result

def awaitCondition : IO Unit := do
  let (mutex, condition) := (← Std.Mutex.new false, ← Std.Condvar.new)
  mutex.atomicallyOnce condition get (pure ())

def awaitChild (command : String) (args : Array String) : IO UInt32 := do
  let child ← IO.Process.spawn { cmd := command, args, stdin := .piped }
  child.wait

def awaitLine (command : String) : IO String := do
  let child ← IO.Process.spawn { cmd := command, stdin := .piped, stdout := .piped }
  let line ← child.stdout.getLine
  child.stdin.putStr line
  return line

def flood (command : String) (args : Array String) : IO Unit := do
  let child ← IO.Process.spawn { cmd := command, args, stdin := .piped }
  repeat child.stdin.write ⟨.replicate 5000 0⟩
