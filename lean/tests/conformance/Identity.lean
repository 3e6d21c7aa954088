import Language.Basic

/-! Where code can see addresses, an object keeps its own: the optimiser passes no copy in its place. -/

inductive Term where
  | literal (value : Nat)
  | negated (term : Term)

/-- One rewrite at the root. It gives the very same object if there is nothing to do. -/
@[noinline] def step (term : Term) : Term :=
  match term with
  | .negated (.literal value) => .literal (value + 1)
  | _ => term

@[noinline] def isLiteral (term : Term) : Bool := step term matches .literal _

/-- How many rounds it takes until nothing changes. -/
@[noinline] unsafe def settle (passes : List (Term → Term)) (term : Term) : Nat → Nat
  | 0 => 1000000
  | fuel + 1 =>
    let next := passes.foldl (fun term pass => pass term) term
    if ptrEq term next then 0 else 1 + settle passes next fuel

structure Point where
  (x y : Nat)

def origin : Point := ⟨0, 0⟩

@[noinline] unsafe def isOrigin (pick : Bool) (n : Nat) : Bool × Nat :=
  let point := if pick then origin else ⟨n, n + 1⟩
  (ptrEq point origin, point.x * point.y + n * n + 7 * n)

/-- It borrows a point that its caller has just made, and seldom needs the object. -/
@[noinline] unsafe def isAt (point : @& Point) (others : @& Array Point) : Nat → USize
  | 0 => if point.x < point.y then ptrAddrUnsafe point else 0
  | turns + 1 => if point.x == others.size then 0 else isAt point others turns

@[noinline] unsafe def staysPut (n : Nat) : Bool :=
  let point : Point := ⟨n, n + 1⟩
  let first := isAt point #[] 2
  let others := hide #[Point.mk (n + 2) n]
  first == isAt point others 3 && others.size == (hide others).size

/-- The first point is freed before the address of the second is read. -/
@[noinline] def isSame (m n : Nat) : Bool :=
  withPtrEq (Point.mk m 1) (Point.mk n 1) (fun _ => m == n) (by intro h; cases h; simp)

@[noinline] def points : Nat → List Point
  | 0 => []
  | n + 1 => ⟨n, n⟩ :: points n

/-- All the points exist at once, so no two have one address. -/
@[noinline] unsafe def changes : List Point → USize → Nat → Nat
  | [], _, count => count
  | point :: rest, last, count => changes rest (ptrAddrUnsafe point) (if ptrAddrUnsafe point == last then count else count + 1)

/-- The old array is alive when the new one is made. -/
@[noinline] unsafe def isUnchanged (items : Array Nat) : Bool := ptrEq items (items.swapIfInBounds 0 1)

@[noinline] unsafe def addressOf (items : @& Array Nat) (offset : USize) : USize := ptrAddrUnsafe items + offset

set_option compiler.extract_closed false in
/-- The pushes fit the capacity, so the array stays where it is. -/
@[noinline] unsafe def fillsInPlace (n : Nat) (offset : USize) : Bool :=
  let empty : Array Nat := .mkEmpty 6
  let before := addressOf empty offset
  before != 0 && before == addressOf (empty.push n |>.push 1 |>.push 2 |>.push 3 |>.push 4 |>.push n) offset

unsafe def main : IO Unit := do
  let term := Term.negated (.literal (hide 0))
  report "literal" (isLiteral term)
  report "rounds" (settle [step] term 1000)
  report "origin" (isOrigin (hide true) (hide 0), isOrigin (hide false) (hide 0))
  report "lent" (staysPut (hide 5))
  report "late" (isSame (hide 1) (hide 2))
  report "all at once" (changes (points (hide 5)) 0 0)
  report "updated" (isUnchanged (hide (Array.range (hide 2))))
  report "filled" (fillsInPlace (hide 5) (hide 1))
