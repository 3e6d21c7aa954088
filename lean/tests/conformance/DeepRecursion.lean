-- tags: slow large
import Language.Basic

/-! Recursion far deeper than a usual thread's stack allows, and freeing values as deep. -/

def sumTo : Nat → Nat
  | 0 => 0
  | n + 1 => sumTo n + (n + 1)

inductive Chain where
  | stop
  | left (rest : Chain) (label : String)
  | boxed (rest : Array Chain)
  | lazy (rest : Thunk Chain)
  | hidden (rest : Unit → Chain)

def Chain.grow (chain : Chain) (i : Nat) : Chain :=
  match i % 4 with
  | 0 => .left chain "x"
  | 1 => .boxed #[.stop, chain]
  | 2 => .lazy (.pure chain)
  | _ => .hidden fun _ => chain

partial def Chain.depth : Chain → Nat
  | .stop => 0
  | .left rest _ => rest.depth + 1
  | .boxed rest => rest.foldl (max · ·.depth) 0 + 1
  | .lazy rest => rest.get.depth + 1
  | .hidden rest => (rest ()).depth + 1

/-- Recursion that passes only through closures. -/
def countByContinuation (k : Nat → Nat) : Nat → Nat
  | 0 => k 0
  | n + 1 => countByContinuation (fun total => k total + 1) n

def countInIO (counter : IO.Ref Nat) : Nat → IO Unit
  | 0 => throw (.userError "the bottom")
  | n + 1 => try countInIO counter n finally counter.modify (· + 1)

def main : IO Unit := do
  report "direct" (sumTo (hide 1000000))
  report "mixed value" ((hide 400000).fold (fun i _ chain => Chain.grow chain i) Chain.stop).depth
  report "closures" (countByContinuation id (hide 300000))
  let counter ← IO.mkRef 0
  try countInIO counter (hide 300000) catch error => report (toString error) (← counter.get)
