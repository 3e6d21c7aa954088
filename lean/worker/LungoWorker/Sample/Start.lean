module
prelude
public import Init.System.IO
import LungoWorker
import LungoWorker.Sample

/-! `LungoWorker.Start`, for a run that also makes samples. -/

public unsafe def main (args : List String) : IO UInt32 :=
  LungoWorker.run args fun scope plan findings request => some <$> LungoWorker.Sample.run scope plan findings request
