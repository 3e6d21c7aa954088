module
prelude
meta import LungoWorker.Start

/-! `lean --run` elaborates this file at each start, so all else is compiled ahead in the library. -/
