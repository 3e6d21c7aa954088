module

public import Language.First

/-! A module that registers itself with the one it imports. -/

public section

initialize do
  IO.println s!"second: initializing is {← IO.initializing}"
  registry.modify (·.push "second")

initialize ratio : Float ← return (← registry.get).size.toFloat / 8

initialize flag : Bool ← pure true
