-- run: 1600000
import Std.Data.HashMap
import Common.Basic

/-! A hash map of strings: builds a text, splits it, and counts its words. -/

def syllables : Array String :=
  #["ka", "Lo", "mi", "ne", "su", "tra", "vé", "zon", "qui", "Ba", "dor", "fü"]

def makeLines (words : Nat) : Array String := Id.run do
  let mut rng : Rng := {}
  let mut lines := #[]
  for _ in [:words / 10] do
    let mut line := ""
    for _ in [:10] do
      rng := rng.next
      for _ in [:1 + rng.below 4] do
        rng := rng.next
        line := line ++ syllables[rng.below syllables.size]!
      line := line.push ' '
    lines := lines.push line
  return lines

def count (lines : Array String) : Std.HashMap String Nat := Id.run do
  let mut counts := {}
  for line in lines do
    for word in line.splitOn " " do
      unless word.isEmpty do
        let word := word.toLower
        counts := counts.insert word (counts.getD word 0 + 1)
  return counts

def main (args : List String) : IO Unit := do
  let counts := count (makeLines (← sizeFrom args))
  let ranked := counts.toArray.qsort fun (v, m) (w, n) => m > n || (m == n && v < w)
  IO.println s!"{counts.size} words, led by {ranked.take 5}"
  IO.println (ranked.foldl (fun sum (word, n) => mix sum (word.length * n)) 0)
