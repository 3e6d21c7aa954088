module
public import LungoWorker.Sample.Claims
public import LungoWorker.Sample.Literals

/-! Seeded choices, and the numbers, characters and strings that they lead to. -/

public section
namespace LungoWorker.Sample
open Lean

/-- What is known of a type that functions make. -/
structure Pool where
  values : Array Value := #[]
  /-- Whether its makers have been run, or are running. -/
  isStocked : Bool := false
  isBeingStocked : Bool := false
  /-- How many more times its constructor has failed than succeeded. -/
  failures : Nat := 0

/-- What holds for one size of word, or while none is chosen. -/
structure Memory where
  pools : IO.Ref (Std.HashMap Expr Pool)
  answers : IO.Ref (Std.HashMap Expr Value)
  /-- For a function type, the arguments that last met its claims. -/
  solved : IO.Ref (Std.HashMap Expr (Array Value))
  /-- The exports that have been searched, the latest first, each with the inputs that were the first to reach something. -/
  finds : IO.Ref (List (Name × Array (Array Value)))

def Memory.new : BaseIO Memory := return ⟨← IO.mkRef {}, ← IO.mkRef {}, ← IO.mkRef {}, ← IO.mkRef []⟩

/-- A constructor of an indexed type, fitted to the indices. -/
structure Fit where
  /-- Its fields, and then an equation for each index that those may still get wrong. -/
  type : Expr
  count : Nat
  /-- The fields that the indices decide. -/
  fixed : Array (Option Expr)

structure Generator where
  state : IO.Ref UInt64
  hints : Hints := {}
  /-- The numbers in the input that is being made. -/
  recent : IO.Ref (Array Int)
  /-- The value of `Evaluator.spent` at which a search gives up. -/
  deadline : Nat := 0
  memory : Memory
  binders : IO.Ref (Std.HashMap Expr (Array Binder))
  fits : IO.Ref (Std.HashMap (Expr × Nat) (Option Fit))
  /-- The exports that give a type, by the constant at its head. -/
  makers : NameMap (Array Name)

abbrev GenM := ReaderT Generator EvalM

/-- What kind of value is wanted. -/
structure Wish where
  /-- Which of the edge values, if one of those. -/
  edge : Option Nat := none
  size : Nat := 6
  /-- Whether numbers may be large. Code often takes as many steps as a number says. -/
  large : Bool := true
  /-- Whether a sequence may be long. -/
  long : Bool := false
  /-- How many more times to go inside a value. -/
  depth : Nat := 70

/-- The wish for the part of a value at `position`. -/
def Wish.part (wish : Wish) (position : Nat) : Wish :=
  { wish with edge := wish.edge.map fun edge => if edge < 2 then edge else edge + 7 * position }

def Wish.inside (wish : Wish) (size : Nat) : Wish := { wish with size, long := false, depth := wish.depth - 1 }

private def nextWord : GenM Nat := do
  (← read).state.modifyGet fun state => (((mixHash state (mixHash state 1)) >>> 24).toNat, state + 0x9e3779b97f4a7c15)

partial def below (bound : Nat) : GenM Nat := do
  if bound ≤ 0x10000000 then return (← nextWord) % bound
  return ((← below (bound >>> 24 + 1)) <<< 24 + (← nextWord) % 0x1000000) % bound

def oneIn (odds : Nat) : GenM Bool := return (← below odds) == 0

def pick {α : Type} [Inhabited α] (choices : Array α) : GenM α := return choices[← below choices.size]!

/-- Where a `Nat` changes its form on either size of word, and where a fixed integer ends. -/
private def natEdges : Array Int :=
  #[0, 1, 2] ++ #[63, 31, 64, 32, 8, 16, 7].flatMap (fun bits : Nat => #[2 ^ bits, 2 ^ bits - 1]) ++ #[2 ^ 15, 2 ^ 30, 2 ^ 62]

private def intEdges : Array Int :=
  #[0, 1, -1] ++ #[62, 30, 63, 31].flatMap (fun bits : Nat => #[2 ^ bits, 2 ^ bits - 1, -2 ^ bits, -2 ^ bits - 1]) ++ #[2 ^ 64]

/-- The numbers in the code, which count among the edge values, and the neighbours of the first few. -/
private def Hints.edges (hints : Hints) : Array Int :=
  let numbers := (hints.numbers.filter (2 < ·)).map Int.ofNat
  numbers.take 6 ++ (numbers.take 3).flatMap fun number => #[number + 1, number - 1]

/-- How many inputs it takes for a parameter to have each of its edge values. -/
def Hints.edgeCount (hints : Hints) : Nat := natEdges.size + hints.edges.size

/-- `first` and `second` in turns. -/
private def interleave {α : Type} (first second : Array α) : Array α :=
  (first.zip second).flatMap (fun (a, b) => #[a, b]) ++ first.extract second.size ++ second.extract first.size

/-- A number from `least` to `most`, where they are given. -/
def someNumber (wish : Wish) (least most : Option Int) : GenM Int := do
  let isSigned := least.all (· < 0)
  let sign (size : Nat) : GenM Int := return if isSigned && (← oneIn 3) then -size else size
  let near (number : Int) : GenM Int := return number + (← pick #[0, 0, 1, -1])
  let { hints, recent, .. } ← read
  let edge (index : Nat) : GenM Int := do
    let usual := if isSigned then intEdges else natEdges
    let usual := if hints.numbers.isEmpty then usual else usual.take 3 ++ interleave (usual.extract 3) hints.edges
    let (some least, some most) := (least, most) | return usual[index % usual.size]!
    let own := if isSigned then #[0, 1, -1, least, most, least + 1, most - 1] else #[0, 1, most, most / 2 + 1, most / 2, most - 1]
    let all := own ++ (usual.extract 2).filter fun number => least + 1 < number && number < most - 1
    return all[index % all.size]!
  let roll ← below 20
  let mut number ←
    if let some index := wish.edge then edge index
    else if roll < 3 && !hints.numbers.isEmpty then near (← sign (← pick hints.numbers))
    else if roll < 6 && !(← recent.get).isEmpty then near (← pick (← recent.get))
    else if roll < 13 then sign (← below 12)
    else if roll < 15 then sign (← below 300)
    else if roll < 17 then near (← edge (← below hints.edgeCount))
    else sign (← below (1 <<< (← below (if most.isSome then 65 else 130))))
  if !wish.large && number.natAbs > 40 then number ← sign (← below 14)
  if let (some least, some most) := (least, most) then
    if number < least || most < number then number := least + (← below (most - least + 1).toNat)
  else if !isSigned then number := number.natAbs
  recent.modify (·.push number)
  return number

private def charEdges : Array Char :=
  #['a', 'é', '€', '😀', ' ', '0', '\n', 'Z', '\x00', '"', '\\', '\x7f', '\u0080', '\u07ff', '\u0800', '\ud7ff', '\ue000',
    '\uffff', .ofNat 0x10000, .ofNat 0x10ffff]

def someChar (wish : Wish) : GenM Char := do
  if let some index := wish.edge then return charEdges[index % charEdges.size]!
  let hints := (← read).hints
  let hinted := (hints.numbers.filter (9 ≤ ·) |>.map Char.ofNat) ++ hints.strings.flatMap (·.toList.toArray)
  match ← below 8 with
  | 0 | 1 => if hinted.isEmpty then pick charEdges else pick hinted
  | 2 => pick charEdges
  | 3 => return .ofNat (32 + (← below 95))
  | 4 => return .ofNat ('0'.toNat + (← below 10))
  | _ => pick #['a', 'b', 'c', 'a', 'b', 'A', ' ']

def someLength (wish : Wish) : GenM Nat := do
  if let some index := wish.edge then return min (if index < 4 then index else index % 3 + 1) wish.size
  unless wish.long do return ← below (wish.size + 1)
  let hinted := (← read).hints.numbers.filter fun n => 4 ≤ n && n ≤ 128
  if hinted.isEmpty || (← oneIn 4) then pick #[9, 12, 17, 33] else return (← pick hinted) + (← pick #[0, 1, 1])

private def stringEdges : Array String :=
  #["", "a", "é", "a€b", "😀", " a b ", "12", "Ab", "-7", "a\nb", "\x00", "αβ😀"]

def someString (wish : Wish) : GenM String := do
  let hinted := (← read).hints.strings
  if let some index := wish.edge then
    let all := stringEdges.take 3 ++ interleave (stringEdges.extract 3) (hinted.take 4)
    return all[index % all.size]!
  let some' (length : Nat) (char : GenM Char) : GenM String := length.foldM (fun _ _ text => text.push <$> char) ""
  match ← below 8 with
  | 0 | 1 | 2 =>
    let margin : GenM String := do some' (← pick #[0, 0, 1, 2]) (someChar wish)
    if hinted.isEmpty then margin else return (← if ← oneIn 3 then margin else pure "") ++ (← pick hinted) ++ (← margin)
  | 3 => some' (← someLength wish) (return .ofNat ('0'.toNat + (← below 10)))
  | _ => some' (← someLength wish) (someChar wish)

end LungoWorker.Sample
