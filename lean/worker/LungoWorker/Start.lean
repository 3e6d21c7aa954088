module
prelude
public import Init.System.IO
import LungoWorker

/-!
The entry point, which shows `Main.lean` as little of Lean's library as it can.

A module's file is mapped at a fixed address, and copied if that is taken. So whatever `Main.lean`
imports is read in full when the root imports it too. Behind a private import, only code is loaded.
-/

public unsafe def main (args : List String) : IO UInt32 := LungoWorker.run args
