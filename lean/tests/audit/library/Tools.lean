import Census.Main
import Lake
import Lean
import Std

run_cmd declareMain [`Init, `Std, `Lean, `Lake]
