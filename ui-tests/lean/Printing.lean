/-! A `main` that prints in turns with its host. -/

@[extern "printing_host"] private opaque hostPrints : IO Unit

private initialize hook : IO.Ref (IO Unit) ← IO.mkRef (pure ())

/-- Gives `main` an action to run. -/
def setHook (action : IO Unit) : IO Unit := hook.set action

/-- Prints more than a buffer holds, then around the extern, the hook and a task. -/
def main : IO Unit := do
  for line in [:5000] do IO.println line
  hostPrints
  IO.print "a"
  (← hook.get)
  IO.println "b"
  IO.ofExcept (← IO.asTask (do IO.println "c"; hostPrints; IO.print "d")).get
  IO.print "e"
