import Census.Main
import Std

run_cmd declareMain [`Init, `Std]
