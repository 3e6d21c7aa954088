import Census.Main
import Lake
import Lean

run_cmd declareMain [`Lake, `Lean] (except := `Lean.Elab :: tactics)
