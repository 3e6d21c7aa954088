import Language.Basic

/-! Closures of 1 to 20 parameters, applied exactly, to too few arguments and to too many. -/

open Lean

@[noinline] def word (words : Array String) (i : Nat) : String := words[i]!

/-- `collect% n k` takes `n` strings to their list. It returns a new closure after `k` of them. -/
macro "collect% " n:num k:num : term => do
  let names := (Array.range n.getNat).map fun i => mkIdent (.mkSimple s!"a{i}")
  let abstract (names : Array Ident) (body : Term) : MacroM Term :=
    names.foldrM (fun name body => `(fun ($name : String) => $body)) body
  let rest ← abstract (names.drop k.getNat) (← `([$names,*]))
  `(hide $(← abstract (names.take k.getNat) (← `(hide $rest))))

/-- `apply% f words n k` applies `f` to `k` of the `words`, then the result to `n - k` more. -/
macro "apply% " f:ident words:ident n:num k:num : term => do
  let args ← (Array.range n.getNat).mapM fun i => `(word $words $(quote i))
  `(hide ($f $(args.take k.getNat)*) $(args.drop k.getNat)*)

/-- For `n` parameters: the ways to cut the function in two, with the ways to cut its arguments. -/
macro "arity% " n:num : term => do
  let size := n.getNat
  let cuts := [1, size / 2, size - 1, size].eraseDups.filter (· > 0) |>.toArray
  let rows ← cuts.mapM fun inner => do
    -- Native Lean 4.33.0 mishandles more than 16 arguments to a closure that takes fewer.
    let cuts := cuts.filter fun outer => inner == size || (outer ≤ 16 && size - outer ≤ 16)
    let calls ← cuts.mapM fun outer => `(apply% f words $n $(quote outer))
    `(let f := collect% $n $(quote inner); [$calls,*])
  `(hide fun (words : Array String) => [$rows,*])

@[noinline] def mixed (a : UInt8) (b : Float) (c : @& String) (d : UInt64) (e : Float32)
    (f : USize) (g : Char) (_ : a = a) (h : Bool) (i : Int16) : String :=
  s!"{a} {b} {c} {d} {e} {f} {g} {h} {i}"

@[noinline] def scale (factor : Float) (x : UInt64) : Float := factor * x.toFloat

@[noinline] def twice (f : α → α) : α → α := f ∘ f

/-- A value whose type says whether it is a function. -/
def Curried : Nat → Type
  | 0 => Nat
  | n + 1 => Nat → Curried n

def sumOf (total : Nat) : (n : Nat) → Curried n
  | 0 => total
  | n + 1 => fun x => sumOf (total + x) n

def main : IO Unit := do
  let words := (Array.range (hide 20)).map toString
  for arity in [arity% 1, arity% 2, arity% 3, arity% 4, arity% 5, arity% 6, arity% 7, arity% 8,
      arity% 9, arity% 10, arity% 11, arity% 12, arity% 13, arity% 14, arity% 15, arity% 16,
      arity% 17, arity% 18, arity% 19, arity% 20] do
    for row in arity words do
      IO.println (row.map " ".intercalate)

  let early := hide (mixed 200 (-1.5) words[3]!)
  let late := hide (early 0xFFFFFFFFFFFFFFFF 0.25 70000 'λ')
  report "scalars" (late rfl true (-300), late rfl false 1, early 1 2 3 'x' rfl true 4)
  report "scalar result" (List.map (hide (scale 0.5)) [0, 1, 2 ^ 63, 2 ^ 64 - 1])
  report "primitives" (hide Nat.add 1 2, hide String.append "a" "b", hide UInt64.mul (2 ^ 40) 3)
  report "constructors" (hide Prod.mk 1 "x", hide List.cons 1 [], hide some 2.5)
  report "higher order" (hide twice twice twice (· ++ "x") "")
  report "dependent arity" (show Nat from hide (sumOf 0 4) 1 20 300 4000)
  let chain := (List.range (hide 1000)).foldl (fun f i => hide (f ∘ (· + i))) id
  report "chain" (chain 0, chain (2 ^ 70))
