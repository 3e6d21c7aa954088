/-! A program whose initialiser calls Rust, which decides how it ends. -/

@[extern "startup_hook"] private opaque hook : IO UInt32

private initialize seed : UInt32 × Bool ← return (← hook, ← IO.initializing)

/-- What the hook returned, and whether `IO.initializing` was true then. -/
def seen (_ : Unit) : UInt32 × Bool := seed

/-- Whether `IO.initializing` is true now. -/
def starting : IO Bool := IO.initializing
