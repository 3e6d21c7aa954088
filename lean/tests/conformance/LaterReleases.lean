-- tags: 4.33
import Sweep.Basic

/-!
The pure primitives of releases after 4.33, each against its definition. lungo runs its primitive for a
symbol. Native Lean has none, and runs the definition that is exported under it.
-/

open Sweep

@[extern "lean_string_utf8_extract_fast"] opaque extract (s : String) (start stop : Nat) : String
@[export lean_string_utf8_extract_fast] def extractBody (s : String) (start stop : Nat) : String :=
  String.fromUTF8! (s.toUTF8.extract start stop)

@[extern "lean_st_ref_put"] opaque put (ref : IO.Ref String) (value : String) : BaseIO Unit
@[export lean_st_ref_put] def putBody (ref : IO.Ref String) (value : String) : BaseIO Unit := ref.set value

@[extern "lean_nat_powmod"] opaque powMod (b e m : Nat) : Nat
@[export lean_nat_powmod] def powModBody (b e m : Nat) : Nat :=
  if e = 0 then 1 % m
  else
    let half := powModBody (b * b % m) (e / 2) m
    if e % 2 = 1 then half * b % m else half

inductive Shape where
  | none | circle (radius : Float) | line | label (text : String) (size : Nat)

@[extern "lean_obj_tag_nat"] opaque tagOf (shape : Shape) : Nat
@[export lean_obj_tag_nat] def tagOfBody : Shape → Nat
  | .none => 0 | .circle _ => 1 | .line => 2 | .label .. => 3

@[extern "lean_byte_array_dec_lt"] opaque less (a b : ByteArray) : Bool
@[export lean_byte_array_dec_lt] def lessBody (a b : ByteArray) : Bool := a.data < b.data

@[extern "lean_byte_array_compare"] opaque order (a b : ByteArray) : Ordering
@[export lean_byte_array_compare] def orderBody (a b : ByteArray) : Ordering := compare a.data b.data

/-- Declares one type's `markLinear` and `propagateMark`, which are logically the identity. -/
macro "marks " type:ident mark:ident propagate:ident : command => do
  let symbol (name : Lean.Ident) : Lean.StrLit := Lean.quote name.getId.toString
  `(@[extern $(symbol mark):str] opaque $mark (a : $type) : $type
    @[export $mark] def mark (a : $type) : $type := a
    @[extern $(symbol propagate):str] opaque $propagate (a b : $type) : $type
    @[export $propagate] def propagate (_ b : $type) : $type := b)

abbrev Nats : Type := Array Nat
marks Nats lean_array_mark_linear lean_array_propagate_mark
marks ByteArray lean_sarray_mark_linear lean_sarray_propagate_mark
marks String lean_string_mark_linear lean_string_propagate_mark

/-- IEEE 754's four choices. Of two numbers, `first` says whether the first is to be chosen. -/
def choose (first : Float → Float → Bool) (nanWins : Bool) (x y : Float) : Float :=
  if x.isNaN then (if nanWins then x else y)
  else if y.isNaN then (if nanWins then y else x)
  else if first x y then x else y

def below (x y : Float) : Bool := x < y || (x == y && 1 / x < 1 / y)

/-- Declares one choice for both types. Widening a `Float32` is exact. -/
macro "choice " wide:ident narrow:ident " := " body:term : command => do
  let symbol (name : Lean.Ident) : Lean.StrLit := Lean.quote name.getId.toString
  `(@[extern $(symbol wide):str] opaque $wide (x y : Float) : Float
    @[export $wide] def wide (x y : Float) : Float := $body x y
    @[extern $(symbol narrow):str] opaque $narrow (x y : Float32) : Float32
    @[export $narrow] def narrow (x y : Float32) : Float32 := ($body x.toFloat y.toFloat).toFloat32)

choice lean_float_minimum lean_float32_minimum := choose below true
choice lean_float_maximum lean_float32_maximum := choose (flip below) true
choice lean_float_minimum_number lean_float32_minimum_number := choose below false
choice lean_float_maximum_number lean_float32_maximum_number := choose (flip below) false

def main : IO Unit := do
  let text ← opaqueId "aé€😀z"
  let places := [0, 1, 3, 6, 10, 11]
  binary "extract" places places (extract text)

  let ref ← IO.mkRef text
  put ref ((← unsafe ref.take).push '!')
  IO.println (← ref.get)

  for m in nats.tail ++ (List.range 8).map (randomNat · + 1) do
    binary s!"powMod {m}" [0, 1, 2, m - 1, m, 2 ^ 64 + 1] [0, 1, 2, 65537, 2 ^ 64, 10 ^ 50] (powMod · · m)
  binary "powMod 0" nats [0, 1, 2, 5] (powMod · · 0)

  unary "tag" [.none, .circle 1, .line, .label text 2] tagOf

  let arrays : List ByteArray := [#[], #[0], #[0, 0], #[0, 255], #[1], #[127], #[128], #[128, 1]].map (⟨·⟩)
  binary "order" arrays arrays fun a b => (less a b, reprStr (order a b))

  let (numbers, bytes) ← opaqueId (#[1, 2 ^ 70], text.toUTF8)
  IO.println (numbers, (lean_array_mark_linear numbers).push 3, lean_array_propagate_mark numbers #[4])
  IO.println (bytes, (lean_sarray_mark_linear bytes).push 3, lean_sarray_propagate_mark bytes ⟨#[4]⟩)
  IO.println (text, (lean_string_mark_linear text).push '3', lean_string_propagate_mark text "4")

  let some : List Float := [0, 1, 0.1, 1e-39, 1e300, 1 / 0].flatMap fun x => [x, -x]
  let some := (0 / 0) :: some
  binary "choices" some some fun x y =>
    [lean_float_minimum, lean_float_maximum, lean_float_minimum_number, lean_float_maximum_number].map
      fun f => (f x y).toBits
  let narrow := some.map (·.toFloat32)
  binary "narrow choices" narrow narrow fun x y =>
    [lean_float32_minimum, lean_float32_maximum, lean_float32_minimum_number, lean_float32_maximum_number].map
      fun f => (f x y).toBits
