-- run: 5000
import Common.Basic

/-! Numbers of thousands of digits: a spigot for π, and modular powers. -/

/-- Gibbons's unbounded spigot. -/
def piDigits (count : Nat) : Array Nat := Id.run do
  let mut (q, r, t, k) : Int × Int × Int × Int := (1, 0, 1, 1)
  let mut digits := #[]
  while digits.size < count do
    let digit := (3 * q + r) / t
    if digit == (4 * q + r) / t then
      digits := digits.push digit.toNat
      (q, r) := (10 * q, 10 * (r - digit * t))
    else
      (q, r, t, k) := (q * k, (2 * q + r) * (2 * k + 1), t * (2 * k + 1), k + 1)
  return digits

def powMod (base exponent modulus : Nat) : Nat :=
  if exponent = 0 then 1 else
    let half := powMod (base * base % modulus) (exponent / 2) modulus
    if exponent % 2 == 1 then base * half % modulus else half

def main (args : List String) : IO Unit := do
  let size ← sizeFrom args
  let digits := piDigits size
  IO.println s!"{digits.take 10} {digits.foldl mix 0}"
  let modulus := 2 ^ 4423 - 1
  for base in [3:3 + size / 1000] do
    IO.println (hash (toString (powMod base (modulus / 5) modulus)))
