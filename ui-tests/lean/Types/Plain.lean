/-! Structures and inductive types without invariants. -/

namespace Shop

inductive Color where
  | red | green | darkBlue
  deriving Repr, DecidableEq

instance : ToString Color where
  toString | .red => "rouge" | .green => "vert" | .darkBlue => "bleu"

def Color.next : Color → Color
  | .red => .green | .green => .darkBlue | .darkBlue => .red

/-- Every size of field, in an order that the compiler changes. -/
structure Mixed where
  byte : UInt8
  name : String
  word : USize
  half : Int16
  real : Float
  flag : Bool
  count : Nat
  single : Float32
  letter : Char
  color : Color
  long : UInt64
  size : ISize
  nothing : Unit

def Mixed.describe (m : Mixed) : String :=
  s!"{m.byte} {m.name} {m.word} {m.half} {m.real.toBits} {m.flag} {m.count} {m.single.toBits} \
    {m.letter.toNat} {m.color} {m.long} {m.size}"

def Mixed.bump (by_ : UInt8) (m : Mixed) : Mixed := { m with byte := m.byte + by_, color := m.color.next }

structure Cents where
  amount : UInt64

structure Label where
  text : String

structure Item where
  label : Label
  price : Cents

structure Offer extends Item where
  discount : Cents
  tags : List Label

def Cents.double (c : Cents) : Cents := ⟨c.amount * 2⟩

def Offer.due (o : Offer) : Cents := ⟨o.price.amount - o.discount.amount⟩

def Offer.sample (text : String) : Offer := { label := ⟨text⟩, price := ⟨2 ^ 63 + 5⟩, discount := ⟨3⟩, tags := [⟨"new"⟩] }

structure Marker

def Marker.same (m : Marker) : Marker := m

inductive Shape where
  | point
  | circle (radius : Float)
  | box (width height : UInt32) (label : String)
  | pair : Nat → Bool → Shape

def Shape.describe : Shape → String
  | .point => "point"
  | .circle r => s!"circle {r.toBits}"
  | .box w h l => s!"box {w} {h} {l}"
  | .pair n b => s!"pair {n} {b}"

def Shape.all (shapes : Array Shape) : List Shape := shapes.toList

inductive Tree (α : Type) where
  | leaf
  | node (left : Tree α) (value : α) (right : Tree α)

def Tree.toList {α : Type} : Tree α → List α
  | .leaf => []
  | .node l v r => l.toList ++ v :: r.toList

def Tree.mirror {α : Type} : Tree α → Tree α
  | .leaf => .leaf
  | .node l v r => .node r.mirror v l.mirror

def Tree.single {α : Type} (value : α) : Tree α := .node .leaf value .leaf

def Tree.lengths (tree : Tree (List Nat)) : List Nat := tree.toList.map List.length

def Tree.spine (depth : Nat) : Tree UInt8 := depth.fold (fun _ _ tree => .node tree 1 .leaf) .leaf

def Tree.height {α : Type} : Tree α → Nat
  | .leaf => 0
  | .node l _ r => max l.height r.height + 1

/-- No value of this can be made without an `α`. -/
inductive Rope (α : Type) where
  | one : α → Rope α
  | join : Rope α → Rope α → Rope α

def Rope.spine (depth : Nat) : Rope Bool := depth.fold (fun _ _ rope => .join (.one true) rope) (.one false)

def Rope.size {α : Type} : Rope α → Nat
  | .one _ => 1
  | .join a b => a.size + b.size

mutual
/-- Neither can one of this or of `Odd`, which may end in a leaf of either. -/
inductive Even (α : Type) where
  | leaf : α → Even α
  | step : Odd α → Even α
inductive Odd (α : Type) where
  | leaf : α → Odd α
  | step : Even α → Odd α
  | stay : Odd α → Odd α
  | fork : Even α → Odd α → Odd α
end

structure Both (α β : Type) where
  first : α
  second : β

def Both.make {α β : Type} (first : α) (second : β) : Both α β := ⟨first, second⟩

/-- Each way in which a child can be inside another type. -/
inductive Knot (α : Type) where
  | leaf : α → Knot α
  | tuple : α × Knot α × Option (Knot α) → Knot α
  | ok : Except α (Knot α) → Knot α
  | error : Except (Knot α × Nat) α → Knot α
  | both : Both (Knot α) α → Knot α
  | twice : Both α (Both (Knot α × α) Nat) → Knot α
  | rope : Rope (Knot α) → Knot α

def Knot.spine (depth : Nat) : Knot UInt8 := depth.fold (fun _ _ knot => .both ⟨knot, 2⟩) (.leaf 1)

/-- It has a leaf that holds nothing, but `Both` has none. -/
inductive Link where
  | last
  | next : Both Link Nat → Link

structure Rose (α : Type) where
  value : α
  children : Array (Rose α)

def Rose.spine (depth : Nat) : Rose Nat := depth.fold (fun n _ rose => ⟨n, #[rose]⟩) ⟨0, #[]⟩

partial def Rose.sum (rose : Rose Nat) : Nat := rose.children.foldl (· + ·.sum) rose.value

mutual
inductive Term where
  | num (value : Int)
  | block (body : Stmt) (result : Option (String × Term))
inductive Stmt where
  | emit (term : Term)
  | many (stmts : List Stmt)
end

mutual
partial def Term.describe : Term → String
  | .num n => toString n
  | .block body none => s!"[{body.describe}]"
  | .block body (some (name, term)) => s!"[{body.describe} {name}={term.describe}]"
partial def Stmt.describe : Stmt → String
  | .emit term => s!"emit {term.describe}"
  | .many stmts => "(" ++ ";".intercalate (stmts.map Stmt.describe) ++ ")"
end

def Term.wrap (depth : Nat) (term : Term) : Term := depth.fold (fun _ _ term => .block (.emit term) none) term

inductive Sized where
  | nil
  | cons (head : UInt16) (tail : Sized)
with
  @[computed_field] length : Sized → UInt64
    | .nil => 0
    | .cons _ tail => tail.length + 1

def Sized.push (head : UInt16) (s : Sized) : Sized := .cons head s

structure Ledger where
  owner : String
  entries : Array Int

structure Books where
  main : Ledger
  year : UInt16

def Ledger.record (ledger : Ledger) (amount : Int) : Ledger := { ledger with entries := ledger.entries.push amount }

def Ledger.balance (ledger : Ledger) : Int := ledger.entries.foldl (· + ·) 0

unsafe def Ledger.address (ledger : Ledger) : USize := ptrAddrUnsafe ledger.entries

def compareWords (a b : String) : Ordering := compare a b

end Shop
