-- tags: fails
import Language.First

/-! An initialiser that throws ends the program before the next one, and before `main`. -/

initialize setting : Nat ← throw (.userError s!"no setting in {← registry.get}")

initialize IO.println "too late"

def main : IO Unit := IO.println setting
