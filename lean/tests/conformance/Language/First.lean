module

/-! The first module that `Initializers` imports, and imports twice. -/

public section

initialize IO.println "first: runs once"

initialize registry : IO.Ref (Array String) ← IO.mkRef #["first"]

private initialize unused : Nat ← do
  IO.println "first: runs though nothing reads it"
  return 0
