module
prelude
meta import LungoWorker.Sample.Start

/-! `Main.lean`, for a run that also makes samples. -/
