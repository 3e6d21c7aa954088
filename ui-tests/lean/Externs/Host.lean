/-! Declarations that Rust implements. -/

structure Point where
  x : Int32
  y : Int32

@[extern "host_now"] private opaque now : BaseIO UInt64

@[extern "host_read"] private opaque readFile (path : @& String) (limit : Nat) : IO ByteArray

@[extern "host_norm"] private opaque norm (p : Point) (weights : List Float) : Float

@[extern "host_double"] def double (n : Nat) : Nat := n + n

def stamp (path : String) : IO (UInt64 × Nat) := return (← now, (← readFile path 3).size)

def norms (points : List Point) : List Float := points.map (norm · [1, 2])

def quadruple (n : Nat) : Nat := double (double n)
