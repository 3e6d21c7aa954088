import Language.Basic

/-! Declarations far larger than people write by hand. Macros spell them out. -/

open Lean

set_option maxRecDepth 100000
set_option maxHeartbeats 0

def numbered (stem : String) (count : Nat) : Array Ident :=
  (Array.range count).map fun i => mkIdent (.mkSimple s!"{stem}{i}")

macro "numbers% " n:num : term =>
  `(#[$((Array.range n.getNat).map fun i => (quote (i * 7919 % 10007) : Term)),*])

def literal : Array Nat := numbers% 5000

macro "enumeration% " name:ident describe:ident n:num : command => do
  let cases := numbered "c" n.getNat
  let texts : Array Term := cases.map (quote s!"<{·.getId}>")
  `(inductive $name where $[| $cases:ident]* deriving DecidableEq
    @[noinline] def $describe (value : $name) : String := match value with $[| .$cases:ident => $texts]*)

enumeration% Many describe 300

macro "record% " name:ident make:ident n:num : command => do
  let fields := numbered "f" n.getNat
  let types ← (Array.range n.getNat).mapM fun i =>
    #[`(Nat), `(UInt8), `(Int), `(UInt64)][i % 4]!
  let values ← (Array.range n.getNat).mapM fun i =>
    #[`(seed + $(quote i)), `(seed.toUInt8 + $(quote i)), `(-Int.ofNat seed), `(seed.toUInt64)][i % 4]!
  `(set_option genInjectivity false in structure $name where $[($fields:ident : $types)]*
    @[noinline] def $make (seed : Nat) : $name := ⟨$values,*⟩)

record% Wide makeWide 200

@[noinline] def Wide.update (wide : Wide) : Wide :=
  { wide with f0 := wide.f196 * 2, f197 := wide.f1 + 1, f199 := wide.f3 <<< 60 }

@[noinline] def step (total : IO.Ref Nat) (i : Nat) : IO Unit := do
  if (← total.modifyGet fun n => (n, n + i)) > 200000 then throw (.userError s!"stopped at {i}")

macro "steps% " total:ident n:num : term => do
  let steps ← (Array.range n.getNat).mapM fun i => `(doElem| step $total $(quote i))
  `(do $[$steps:doElem]*)

def long (total : IO.Ref Nat) : IO Unit := steps% total 500

def main : IO Unit := do
  report "literal" ((hide literal).size, literal.foldl (fun sum n => (sum * 31 + n) % 1000003) 0)
  let values := (hide [0, 1, 255, 256, 299]).map Many.ofNat
  report "enumeration" (values.map fun value => (describe value, value.ctorIdx, decide (value = .c256)))
  let wide := makeWide (hide 7)
  for w in [wide.update.update, wide] do
    report "structure" (w.f0, w.f1, w.f2, w.f100, w.f196, w.f197, w.f198, w.f199)
  let total ← IO.mkRef 0
  long total
  report "do block" (← total.get)
  try long total catch error => report "do block" error
