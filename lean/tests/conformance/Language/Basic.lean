module

/-! What the cases about the language share. -/

public section

/-- The identity, hidden from Lean's optimiser and from ours, so that the work is left for run time. -/
@[noinline, never_extract] def hide (x : α) : α := (Thunk.pure x).get

/-- Prints a labelled value. -/
@[noinline] def report [ToString α] (label : String) (value : α) : IO Unit :=
  IO.println s!"{label}: {value}"
