module
import Phases.Syntax
meta import Lean

squares square below 10

public meta def metaOnly : String := "compile-time definition"

meta initialize IO.eprintln "compile-time initialiser"

initialize greeting : String ← pure "run-time state"

public def greet (name : String) : String := s!"{name}: {greeting}"
