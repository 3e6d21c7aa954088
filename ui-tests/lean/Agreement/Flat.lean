import Agreement.Pegs

/-! A proof about an override of which `Agreement.Digits` knows nothing. -/

abbrev Digit := Fin 10

/-- `Agreement.Pins` has no instance for this type, so there is nothing to compare. -/
instance flat : Hashable Digit := ⟨fun _ => 1⟩

instance : Under Peg Digit := ⟨fun _ => show (1 : UInt64) < 3 by decide⟩

def hooked {β : Type} [Hashable β] [Under Peg β] (hook : Hook Peg β) : Nat := hook.key.id
