-- tags: extreme
-- run: 400000
import Common.Huge

/-! Greatest common divisors of two numbers of 400,000 bits. -/

def main (args : List String) : IO Unit := hugeRounds args 20 1 Nat.gcd
