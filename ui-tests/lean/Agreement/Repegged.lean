import Agreement.Pegs

/-! A proof about an instance that overrides one of `Agreement.Pins`. -/

instance light : Hashable Float := ⟨fun _ => 1⟩

instance : Below Peg Float := ⟨show (1 : UInt64) < 3 by decide⟩

def linkedHere (link : Link Peg Nat) : Nat := linked link

def pinnedHere (pin : Pin Peg) : Nat := pinned pin
