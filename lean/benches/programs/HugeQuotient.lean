-- tags: extreme
-- run: 400000
import Common.Huge

/-! Quotients of a number of 800,000 bits by one of 400,000. -/

def main (args : List String) : IO Unit := hugeRounds args 150 2 (· / ·)
