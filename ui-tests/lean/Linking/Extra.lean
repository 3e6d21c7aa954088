import Types.Plain

/-! A second module over the types of the first. -/

def Shop.Ledger.size (ledger : Shop.Ledger) : Nat := ledger.entries.size
