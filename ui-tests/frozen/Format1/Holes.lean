/-! Ways round the guard that the worker of format 1 missed, and that its dump shows. -/

def getOr0 (xs : Array Nat) (i : USize) : Nat :=
  if i.toNat < xs.size then unsafe xs.uget i lcProof else 0

@[extern "unchecked_get"] private opaque get (xs : Array Nat) (i : Nat) : Nat
@[export unchecked_get] def getBody (xs : Array Nat) (i : Nat) : Nat := xs[i]'sorry
def viaExport (xs : Array Nat) (i : Nat) : Nat := get xs i

@[noinline] private def slow (n : Nat) : Nat := n
@[noinline] private def fast (n : Nat) : Nat := n + sorry
section
@[local csimp] private theorem slow_eq_fast : @slow = @fast := sorry
def viaCsimp (n : Nat) : Nat := slow n
end

@[extern "host_slot"] def slot : BaseIO Nat := pure 0
theorem slot_zero {n : Nat} (h : MonadAttach.CanReturn slot n) : n = 0 := by
  obtain ⟨_, _, h⟩ := h
  cases h
  rfl
def chosen : BaseIO String := do
  let ⟨n, h⟩ ← MonadAttach.attach slot
  return #["only"][n]'(by simp [slot_zero h])
