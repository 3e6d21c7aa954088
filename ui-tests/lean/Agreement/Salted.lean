import Agreement.Pins

/-! Overrides an instance of Lean's library. `Agreement.Pegs` does not import this. -/

instance salted : Hashable Nat := ⟨fun _ => 1000000⟩

def pickSalted (α β : Type) [Inhabited β] [Hashable β] [Below α β] : Nat := pickBelow α β

def Link.first {α β : Type} [Inhabited β] [Hashable β] [Below α β] (link : Link α β) : α := link.key
