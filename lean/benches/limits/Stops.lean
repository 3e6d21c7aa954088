-- run: 4000000000

def combine (a b : UInt64) : UInt64 := a * 31 + b

def spin (turns : Nat) : UInt64 := turns.fold (fun i _ x => combine (x ^^^ (x >>> 7)) (.ofNat i)) 1

def fib : Nat → Nat
  | 0 => 0
  | 1 => 1
  | n + 2 => fib n + fib (n + 1)

def spinInTasks (count turns : Nat) : UInt64 :=
  let tasks := (List.range count).map fun index => Task.spawn fun _ => spin (turns + index)
  tasks.foldl (· + ·.get) 0

def powerBits (exponent : Nat) : Nat := (3 ^ exponent).log2

def range (n : Nat) : Nat := (List.range n).reverse.length

def pushed (n : Nat) : Nat := (n.fold (fun i _ all => all.push (toString i)) #[]).size

def squareBits (times : Nat) : Nat := (times.fold (fun _ _ n => n * n) 3).log2

/-- Each level holds a string while the next runs. -/
def nest (n : Nat) : Nat :=
  match n with
  | 0 => 0
  | n + 1 => let label := toString n; (label.push (.ofNat (nest n % 100))).length

def main (args : List String) : IO Unit := IO.println (nest args[0]!.toNat!)
