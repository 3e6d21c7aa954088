import Agreement.Pins

/-! A proof about an instance of Lean's library. -/

structure Peg where
  id : Nat

/-- `Agreement.Pins` does not see this way to a `Hashable`, so this module does not share `Below`. -/
class Keyed (α : Type) extends Hashable α

instance : Keyed Peg where
  hash _ := 0

instance : Below Peg Nat := ⟨by decide⟩

def linked {β : Type} [Inhabited β] [Hashable β] [Below Peg β] (link : Link Peg β) : Nat := link.key.id

def pinned (pin : Pin Peg) : Nat := pin.key.id
