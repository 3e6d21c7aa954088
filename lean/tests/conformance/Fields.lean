import Language.Basic

/-! Constructors with every kind of field, built, read, updated in place and copied. -/

inductive Colour where
  | red | green | blue
  deriving Repr, DecidableEq, Ord, Hashable, Inhabited

structure Everything where
  u8 : UInt8
  text : String
  u64 : UInt64
  size : USize
  f32 : Float32
  flag : Bool
  u16 : UInt16
  nat : Nat
  f64 : Float
  proof : nat ≥ 0 := Nat.zero_le _
  u32 : UInt32
  char : Char
  offset : ISize
  colour : Colour
  (i8 : Int8) (i16 : Int16) (i32 : Int32) (i64 : Int64)
  unit : Unit := ()
  deriving Repr

@[noinline] def Everything.step (e : Everything) : Everything :=
  { e with
    u8 := e.u8 + 1, u64 := e.u64 * 3, size := e.size + 5, f32 := -e.f32, flag := !e.flag
    text := e.text.push e.char, f64 := e.f64 / 4, offset := e.offset - 1, colour := .blue
    i8 := e.i8 - 1, i64 := e.i64 * 2 }

structure OnlyScalars where
  (a : UInt8) (b : UInt64)
  deriving Repr

structure Wrapper where
  value : Float
  deriving Repr

structure Derived extends OnlyScalars, Wrapper where
  name : String
  deriving Repr

inductive Shape where
  | point
  | circle (label : String) (radius : Float)
  | square (label : String) (side : Float)
  | pair (a b : Shape)
  | swapped (a b : Shape)
  | sized (size : USize) (small : UInt8)
  deriving Repr

/-- An unshared value changes its constructor in place. -/
@[noinline] def Shape.turn : Shape → Shape
  | .point => .sized 1 2
  | .circle label r => .square label (2 * r)
  | .square label s => .circle label (s / 2)
  | .pair a b => .swapped b.turn a.turn
  | .swapped a b => .pair b a
  | .sized size small => if small == 0 then .point else .sized (size * 2) (small - 1)

@[noinline] def roundTrip [ToString α] (values : List α) : String :=
  toString (hide (values.toArray.map some)).reverse

def main : IO Unit := do
  let e : Everything := hide {
    u8 := 255, text := "t", u64 := 2 ^ 63 + 1, size := 4000000000, f32 := 1.5, flag := true
    u16 := 65535, nat := 2 ^ 64, f64 := -1e10, u32 := 2 ^ 32 - 1, char := '😀', offset := -7
    colour := .green, i8 := -128, i16 := -2, i32 := -3, i64 := -(2 ^ 62) }
  report "updated" (repr e.step.step.step)
  report "kept" (repr e)
  let d : Derived := hide { a := 1, b := 2 ^ 64 - 1, value := 0.5, name := "d" }
  report "parents" (repr ({ d with b := d.b - 1, value := 3 }, d.toOnlyScalars, d.toWrapper))
  let shape := hide (Shape.pair (.circle "c" (hide 1)) (.pair (.square "s" 3) (.sized 9 1)))
  report "turned" (repr shape.turn.turn.turn.turn)
  report "kept" (repr shape)
  for a in [Colour.red, .green, .blue] do
    report "enumeration" (repr (a, a.ctorIdx, hash a, a == hide .green, compare a (hide .green)))
  report "u32" (roundTrip (α := UInt32) [0, 2 ^ 31 - 1, 2 ^ 31, 2 ^ 32 - 1])
  report "u64" (roundTrip (α := UInt64) [0, 2 ^ 31, 2 ^ 62, 2 ^ 63 - 1, 2 ^ 63, 2 ^ 64 - 1])
  report "i64" (roundTrip [0, -1, Int64.minValue, Int64.maxValue])
  report "usize" (roundTrip (α := USize) [0, 2 ^ 31, 2 ^ 32 - 1])
  let floats := [0, -0.0, 1, -2.5, 5e-324, 1e-100, 1e100, 1.7e308, 1 / 0, -1 / 0, (0 / 0 : Float)]
  report "f64" ((hide floats.toArray).map Float.toBits)
  report "f32" ((hide (floats.toArray.map Float.toFloat32)).map Float32.toBits)
