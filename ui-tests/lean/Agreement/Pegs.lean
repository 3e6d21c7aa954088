import Agreement.Pins

/-! A proof about an instance of Lean's library. -/

structure Peg where
  id : Nat

instance : Below Peg Nat := ⟨by decide⟩

def linked {β : Type} [Inhabited β] [Hashable β] [Below Peg β] (link : Link Peg β) : Nat := link.key.id

def pinned (pin : Pin Peg) : Nat := pin.key.id
