import Census.Main
import Lake.Toml.Data
import Lean.Data.Json
import Std.Time.Format

run_cmd declareMain [`Lake.Toml.Data, `Lean.Data.Json, `Std.Time.Format]
