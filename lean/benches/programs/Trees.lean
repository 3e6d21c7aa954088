-- run: 17
import Common.Basic

/-! Allocation: many short-lived binary trees beside a long-lived one. -/

inductive Tree where
  | leaf
  | node (left : Tree) (label : Nat) (right : Tree)

def Tree.full (label : Nat) : Nat → Tree
  | 0 => .leaf
  | depth + 1 => .node (full (2 * label) depth) label (full (2 * label + 1) depth)

def Tree.sum : Tree → Nat
  | .leaf => 0
  | .node left label right => left.sum + label + right.sum

def main (args : List String) : IO Unit := do
  let maxDepth ← sizeFrom args
  let longLived := Tree.full 1 maxDepth
  for depth in [4:maxDepth + 1:2] do
    let mut checksum := 0
    for label in [:2 ^ (maxDepth - depth + 5)] do
      checksum := mix checksum (Tree.full label depth).sum
    IO.println s!"depth {depth}: {checksum}"
  IO.println longLived.sum
