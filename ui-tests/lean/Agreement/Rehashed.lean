import Agreement.Hashes

/-! Overrides a premise of the imported `Weight (Option α)`, and proves something of the result. -/

instance light : Hashable Float := ⟨fun _ => 1⟩

class Light (α : Type) [Weight α] : Prop where
  fits : Weight.weight α < 3

instance : Light (Option Float) := ⟨by decide⟩

def pickLight (α : Type) [Weight α] [Light α] : Nat := #[1, 2, 3][Weight.weight α]'Light.fits
