import Census.Main
import Lean

run_cmd declareMain tactics
