-- tags: extreme
-- run: 400000
import Common.Huge

/-! Products of two numbers of 400,000 bits. -/

def main (args : List String) : IO Unit := hugeRounds args 300 1 (· * ·)
