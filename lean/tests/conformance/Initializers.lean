module

import Language.Second
import Language.First

/-! Initialisers in files with the `module` header: imports first, then in the order written. -/

initialize zebra : UInt64 ← do
  registry.modify (·.push "zebra")
  return 2 ^ 63 + 5

builtin_initialize registry.modify (·.push "builtin")

/-- A constant that reads an initialised one. -/
def derived : String := s!"{zebra + 1} {ratio}"

initialize apple : String ← do
  registry.modify (·.push "apple")
  return derived ++ "!"

meta initialize IO.println "the meta phase does not run"

public def main : IO Unit := do
  IO.println s!"{← registry.get} {zebra} {apple} {flag} {← IO.initializing}"
