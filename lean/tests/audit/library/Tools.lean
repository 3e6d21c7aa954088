import Census.Main
import Lake
import Lean

run_cmd declareMain [`Lean, `Lake]
