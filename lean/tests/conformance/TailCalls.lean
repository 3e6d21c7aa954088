-- tags: optimised slow
import Language.Basic

/-!
Tail calls in a mutual group, more of them than a gigabyte of stack has room for. Natively it is
the C optimiser that makes them jumps.
-/

mutual
  partial def ping (total n : UInt64) : UInt64 :=
    if n == 0 then total else pong (n - 1) (total * 3 + 1) (total % 2 == 0)
  partial def pong (n total : UInt64) (even : Bool) : UInt64 :=
    if n == 0 then total else if even then ping (total + 7) (n - 1) else pang total (n - 1)
  partial def pang (total n : UInt64) : UInt64 :=
    if n == 0 then total else ping (total >>> 1) (n - 1)
end

mutual
  def outside (words : Array String) : List Char → Array String
    | [] => words
    | c :: rest => if c == ' ' then outside words rest else inside words c.toString rest
  def inside (words : Array String) (word : String) : List Char → Array String
    | [] => words.push word
    | c :: rest => if c == ' ' then outside (words.push word) rest else inside words (word.push c) rest
end

def main : IO Unit := do
  report "scalars" (ping 1 (hide 70000000))
  report "objects" (outside #[] (hide " a state  machine in two functions").toList)
