import Language.Basic

/-! Literals and constants of each type. A constant must never be changed in place. -/

def table : Array (String × List Nat) := #[("one", [1]), ("", []), ("big", [2 ^ 64, 0])]
def squares : Array Nat := (Array.range 10).map (· ^ 2)
def greeting : String := "hello"
def bytes : ByteArray := ⟨#[0, 127, 255]⟩
def ratio : Float := 1.0 / 3.0
def mask : UInt64 := 0xFFFF0000FFFF0000
def letter : Char := 'ß'
def functions : List (Nat → Nat) := [Nat.succ, (· * squares.size), Nat.add 5]
def lazy : Thunk Nat := .mk fun _ => dbgTrace "forced" fun _ => squares.sum

structure Settings where
  (verbose : Bool) (scale : Float) (name : String) (limit : USize)
  deriving Repr

def defaults : Settings := ⟨true, 1.5, greeting, 9⟩

def «a b» : Nat := 1
def a_b : Nat := 2
def a.b : Nat := 3
def «fn» (self : Nat) (type : Nat) : Nat := self - type

def main : IO Unit := do
  report "naturals" (hide [0, 1073741823, 1073741824, 2147483647, 2147483648, 4294967295,
    4294967296, 4611686018427387904, 9223372036854775807, 9223372036854775808,
    18446744073709551615, 18446744073709551616, 340282366920938463463374607431768211456])
  report "literal arithmetic" (hide 4294967296 + 4294967296, hide 9223372036854775807 + 1,
    hide 4294967296 == 4294967296, hide 2147483648 - 2147483647)
  report "integers" (hide [-1, -1073741825, -2147483649, -4611686018427387905,
    (-9223372036854775809 : Int)])
  report "floats" ((hide [0.1, 1e308, 1e309, 4.9e-324, 123456789.123456789]).map Float.toBits)
  for text in ["", "\x00a\x00", "\"\\\n\r\t", "{} {0} $x #", "*/ // /*", "é😀\u202e\ufeff", r"\n"] do
    report "string" (text.toUTF8.toList, text.length)
  for round in [:2] do
    report "array" ((hide squares).set! round 99, (hide table).modify round fun (s, l) => (s ++ "!", l.reverse))
    report "string" ((hide greeting).push '!', (hide bytes).set! round 1 |>.toList)
    report "structure" (repr { hide defaults with scale := round.toFloat })
    report "thunk" (hide lazy).get
  report "scalars" (hide ratio, hide mask, hide letter, hide [ratio], hide (some mask))
  report "closures" ((hide functions).map (· 3))
  report "names" (hide «a b», hide a_b, hide a.b, hide «fn» 5 1)
