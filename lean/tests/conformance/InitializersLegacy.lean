import Language.Second

/-! Initialisers in a file without the `module` header. Their names are not in alphabetical order. -/

initialize zebra : Nat ← do
  registry.modify (·.push "zebra")
  return 2 ^ 70

builtin_initialize registry.modify (·.push "builtin")

initialize registry.modify (·.push s!"after {zebra}")

def makeApple : IO (List Char) := do
  registry.modify (·.push "apple")
  return "apple".toList

@[init makeApple] opaque apple : List Char

def main : IO Unit := do
  IO.println s!"{← registry.get} {apple} {ratio}"
