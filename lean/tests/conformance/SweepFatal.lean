-- tags: fails sorry std
-- run: sorry
-- run: pow
-- run: shift
-- run: replicate

/-! What ends a native process. -/

set_option warn.sorry false

@[noinline] def unfinished (_ : Nat) : Nat := sorry

def main (args : List String) : IO Unit := do
  let huge := args.length * 2 ^ 32
  IO.println "before"
  match args with
  | ["sorry"] => IO.println (unfinished huge)
  | ["pow"] => IO.println ((args.length + 1) ^ huge)
  | ["shift"] => IO.println (args.length <<< huge)
  | _ => IO.println (Array.replicate (huge * huge) 0).size
