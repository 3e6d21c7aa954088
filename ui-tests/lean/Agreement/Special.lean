import Agreement.Base

/-! Instances that override the general rules which `Agreement.Base` was compiled with. -/

structure Tag where
  id : Nat
  deriving Hashable

instance : Hashable (Option Tag) := ⟨fun _ => 999⟩

def cellOf (row : Row (Option Tag)) : Nat := row.own

def anyCell {α : Type} [Hashable α] (row : Row α) : Nat := row.own
