/-! What lungo cannot check, and so shows. -/

@[extern "host_seed"] private opaque seed : BaseIO Nat
private def start : IO Nat := seed
@[init start] def started : Nat := 0
def firstOf : Fin 1 := ⟨started, by decide⟩

noncomputable unsafe def byName._unsafe_rec (n : Nat) : Nat := n + 1
def byName (n : Nat) : Nat := n
def overridden._override (n : Nat) : Nat := n + 1
@[implemented_by overridden._override] def overridden (n : Nat) : Nat := n

theorem wide : System.Platform.numBits ≥ 32 := by native_decide
def byNative : { n : Nat // n ≥ 32 } := ⟨_, wide⟩
def byTerm (n : Nat) : Nat := unsafe unsafeCast n

@[extern "answered"] private opaque answered (n : Nat) : Nat
@[export answered] private partial def answer (n : Nat) : Nat := if n = 0 then 0 else answer (n - 1)
def byExport (n : Nat) : Nat := answered n

def bitsOf (x : Float) : UInt64 := x.toModel.toBits
def fallback (xs : Array Nat) : Nat := xs[7]!
