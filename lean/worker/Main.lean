import LungoWorker

/-- `lean --run` elaborates this file at each start, so all else is compiled ahead in the library. -/
unsafe def main (args : List String) : IO UInt32 := LungoWorker.run args
