-- tags: fails sorry std
-- run: return 0
-- run: return 3
-- run: return 257
-- run: exit 7
-- run: throw α
-- run: sorry
-- run: panic

/-! Each way in which a program can end. What it printed before must not be lost. -/

set_option warn.sorry false in
def unfinished (n : Nat) : Nat := if n == 0 then 0 else sorry

def main (args : List String) : IO UInt32 := do
  IO.print s!"arguments {args}, no line end"
  match args with
  | ["return", code] => return code.toNat!.toUInt32
  | ["exit", code] => IO.Process.exit code.toNat!.toUInt8
  | ["throw", message] => throw (.userError message)
  | ["sorry"] => return (unfinished args.length).toUInt32
  | _ => return panic! "this is not fatal"
