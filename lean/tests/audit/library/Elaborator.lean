import Census.Main
import Lean

run_cmd declareMain [`Lean.Elab] (except := tactics)
