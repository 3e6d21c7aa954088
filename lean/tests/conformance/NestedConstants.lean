import Language.Basic

/-! A constant of six objects that has 4,096 leaves. The optimiser must not look at each. -/

structure Four (α : Type) where
  (a b c d : α)

abbrev Grid : Type := Four (Four (Four (Four (Four (Four Nat)))))

def level1 : Four Nat := ⟨0, 1, 2, 3⟩
def level2 : Four (Four Nat) := ⟨level1, level1, level1, level1⟩
def level3 : Four (Four (Four Nat)) := ⟨level2, level2, level2, level2⟩
def level4 : Four (Four (Four (Four Nat))) := ⟨level3, level3, level3, level3⟩
def level5 : Four (Four (Four (Four (Four Nat)))) := ⟨level4, level4, level4, level4⟩
def blank : Grid := ⟨level5, level5, level5, level5⟩

@[noinline] def reset (clear : Bool) (grid : Grid) : Grid := if clear then blank else grid

def main : IO Unit := do
  report "cleared" (reset (hide true) blank).a.b.c.d.a.b
  report "kept" (reset (hide false) blank).d.c.b.a.d.c
