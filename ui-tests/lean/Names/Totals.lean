/-! Two definitions with one Rust name. -/

def Shop.grandTotal : Nat := 1
def Shop.grand_total : Nat := 2
