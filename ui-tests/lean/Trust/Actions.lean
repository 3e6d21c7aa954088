/-! Each way for a proof to speak of what a Rust action returns, and uses of the same actions that do not. -/

@[extern "host_slot"] def slot : BaseIO Nat := pure 0
theorem slot_zero {n : Nat} (h : MonadAttach.CanReturn slot n) : n = 0 := by
  obtain ⟨_, _, h⟩ := h
  cases h
  rfl
def chosen : BaseIO String := do
  let ⟨n, h⟩ ← MonadAttach.attach slot
  return #["only"][n]'(by simp [slot_zero h])

def plain : BaseIO Nat := return (← slot) + 1
def attached : BaseIO Nat := return (← MonadAttach.attach slot).val + 2
structure Seen where
  n : Nat
  returned : MonadAttach.CanReturn slot n
def see : BaseIO Seen := do
  let ⟨n, h⟩ ← MonadAttach.attach slot
  return ⟨n, h⟩
def pick (seen : Seen) : String := #["only"][seen.n]'(by simp [slot_zero seen.returned])

/-- No proof term shows that this one unfolds `slot`. -/
def unfolded : BaseIO { n : Nat // MonadAttach.CanReturn (pure 0 : BaseIO Nat) n } := MonadAttach.attach slot

@[extern "host_other"] private opaque other : BaseIO Nat
@[implemented_by other] def modelled : BaseIO Nat := pure 0
def viaModel : BaseIO (Fin 1) := do
  let ⟨n, h⟩ ← MonadAttach.attach modelled
  return ⟨n, by obtain ⟨_, _, h⟩ := h; cases h; decide⟩
def viaOther : BaseIO Nat := modelled

@[noinline] private def apply (action : BaseIO Nat) : BaseIO Nat := action
/-- To Lean's logic, an action answers alike for the same token. -/
def twice (action : BaseIO Nat) : BaseIO { pair : Nat × Nat // pair.1 = pair.2 } := fun token =>
  let first := action token
  ⟨⟨(first.val, (apply action token).val), rfl⟩, first.state⟩
def byHand (action : EIO Nat Nat) : EIO Nat Nat := fun token =>
  match action token with
  | .ok n token => if n > 5 then .ok n token else action token
  | .error code token => .error (code + 1) token

@[extern "host_small", tagged_return] private opaque small : BaseIO Nat
def viaSmall : BaseIO Nat := small

@[extern "host_assumed"] private opaque assumed : BaseIO Nat
private axiom assumed_zero {n : Nat} : MonadAttach.CanReturn assumed n → n = 0
def viaAxiom : BaseIO (Fin 1) := do
  let ⟨n, h⟩ ← MonadAttach.attach assumed
  return ⟨n, by simp [assumed_zero h]⟩
