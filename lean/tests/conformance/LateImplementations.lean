/-! An implementation that falls back on the definition that it implements, where that reaches `attach`. -/

def bump (xs : List Nat) : List Nat := xs.attach.map (·.1 + 1)

def slowSum (xs : List Nat) : Nat := (bump xs).sum

def fastSum (xs : List Nat) : Nat := if xs.isEmpty then 0 else slowSum xs

attribute [implemented_by fastSum] slowSum

def main (args : List String) : IO Unit := IO.println [slowSum (args.map (·.length)), slowSum [args.length, 5]]
