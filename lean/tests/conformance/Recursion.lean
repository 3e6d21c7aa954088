import Language.Basic

/-! Recursive functions over mutual, nested and indexed types, and code with many join points. -/

mutual
  inductive Tree (α : Type) where
    | node (label : α) (children : Forest α)
  inductive Forest (α : Type) where
    | nil
    | cons (tree : Tree α) (rest : Forest α)
end

mutual
  def Tree.map (f : α → β) : Tree α → Tree β
    | .node label children => .node (f label) (children.map f)
  def Forest.map (f : α → β) : Forest α → Forest β
    | .nil => .nil
    | .cons tree rest => .cons (tree.map f) (rest.map f)
end

mutual
  def Tree.labels : Tree α → List α
    | .node label children => label :: children.labels
  def Forest.labels : Forest α → List α
    | .nil => []
    | .cons tree rest => tree.labels ++ rest.labels
end

def binomial : Nat → Forest Nat
  | 0 => .nil
  | n + 1 => .cons (.node n (binomial n)) (binomial n)

inductive Rose where
  | mk (children : Array Rose)

def Rose.height : Rose → Nat
  | .mk children => 1 + (children.attach.map fun ⟨child, _⟩ => child.height).foldl max 0

def ackermann : Nat → Nat → Nat
  | 0, n => n + 1
  | m + 1, 0 => ackermann m 1
  | m + 1, n + 1 => ackermann m (ackermann (m + 1) n)

/-- The parameters of a loop must all be assigned at once. -/
def rotate (a b c : String) (x y : Float) : Nat → String
  | 0 => s!"{a} {b} {c} {x} {y}"
  | n + 1 => rotate b c (a.push '.') y (x + y) n

inductive Ty where
  | nat | bool | pair (a b : Ty)

@[reducible] def Ty.denote : Ty → Type
  | .nat => Nat
  | .bool => Bool
  | .pair a b => a.denote × b.denote

inductive Typed : Ty → Type where
  | lit (n : Nat) : Typed .nat
  | less (a b : Typed .nat) : Typed .bool
  | pair (a : Typed s) (b : Typed t) : Typed (.pair s t)
  | first (p : Typed (.pair s t)) : Typed s
  | cond (c : Typed .bool) (a b : Typed t) : Typed t

def Typed.eval : Typed t → t.denote
  | .lit n => n
  | .less a b => decide (a.eval < b.eval)
  | .pair a b => (a.eval, b.eval)
  | .first p => p.eval.1
  | .cond c a b => bif c.eval then a.eval else b.eval

/-- Its result is an `unreachable` instruction, which is never reached. -/
@[noinline] def impossible (n : Nat) (h : n < 0) : String := absurd h (Nat.not_lt_zero n)

@[noinline] def classify (a : Option Int) (b : List Char) (c : String) : String :=
  let kind := match a, b, c with
    | some 0, _, _ => "zero"
    | some (.negSucc _), [], _ | none, ['x'], _ => "odd one"
    | _, 'a' :: _ :: _, "key" => "keyed"
    | some n, _, "" => s!"bare {n}"
    | _, _, _ => "other"
  let width := if kind.length > 5 && !b.isEmpty || c == "key" then kind.length else b.length
  s!"{kind}/{width}"

@[noinline] def search (rows : Array (Array Nat)) : Option (Nat × Nat) := Id.run do
  let mut seen := 0
  for row in rows, i in 0...* do
    for x in row do
      if x == 0 then continue
      if x > 100 then break
      seen := seen + x
      if seen % 7 == 0 then return some (i, seen)
  return none

def main : IO Unit := do
  report "mutual" ((binomial (hide 4)).map (s!"<{·}>")).labels
  report "nested" (Nat.repeat (fun r => Rose.mk #[.mk #[], r]) (hide 9) (.mk #[])).height
  report "well-founded" (ackermann (hide 2) 300, ackermann 3 (hide 5))
  report "loop" (rotate "a" "b" "c" 0 1 (hide 20))
  let typed := Typed.cond (.less (.lit 1) (.lit (hide 2))) (.lit 10) (.lit 20)
  report "indexed" (show Nat × Bool from
    (Typed.pair (.first (.pair typed typed)) (.less typed typed)).eval)
  report "quotient" ((hide (Quot.mk (fun _ _ : Nat => False) 5)).lift (· + 1) nofun)
  report "absurd" ((List.range 2).map fun n => if h : n < 0 then impossible n h else "fine")
  report "absurd" (Option.isSome (hide (some impossible)))
  for a in [none, some 0, some (-4), some (2 ^ 65)] do
    for b in [[], ['x'], ['a', 'b']] do
      report "match" (["", "key", "z"].map (classify a b))
  report "early exit" (search #[#[1, 0, 200, 6], #[2, 4, 9]], search #[#[1], #[]])
