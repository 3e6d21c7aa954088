-- tags: places
set_option linter.unusedVariables false
set_option maxRecDepth 4000

structure Point where
  (x y : Float)
structure Mixed where
  name : String
  flag : Bool
  count : Nat
/-- With 32-bit words, this has the header of a `Sum.inl`. -/
structure Narrow where
  name : String
  large : UInt32
structure Halves where
  (low high : UInt32)
inductive Colour | red | green | blue
inductive Tree (α : Type) where
  | leaf
  | node (left : Tree α) (item : α) (right : Tree α)
/-- A recursive type whose cells hold scalars, and whose constructors differ in size. -/
inductive Chain where
  | stop (last : UInt64)
  | link (flag : Bool) (rest : Chain)
  | fork (name : String) (first second : Chain)

abbrev Family : Colour → Type
  | .red => String ⊕ Nat
  | .green => Narrow
  | .blue => Halves
abbrev Dependent : Type := (colour : Colour) × Family colour
abbrev Fn (α : Type) : Type := Nat → α

@[extern "host_name"] opaque hostName : String
@[extern "host_join"] opaque hostJoin (first : String) (second : @& String) : String
@[extern "host_mix"] opaque hostMix (word : UInt64) : UInt64
@[extern "host_length"] opaque hostLength (bytes : @& ByteArray) : IO Nat

/-- The identity, which neither Lean's optimiser nor ours sees through. -/
@[noinline, never_extract] def hide (a : α) : α := (Thunk.pure a).get

@[noinline] def times (turns : Nat) (step : α → α) (a : α) : α :=
  if turns = 0 then a else times (turns - 1) step (step a)

/-- `Vector.set` with a plain proof. The one that Lean finds makes the kernel evaluate the index, which may exhaust it. -/
@[inline] def put (v : Vector α 3) (index : Fin 3) (a : α) : Vector α 3 := v.set index a index.isLt

/-- Values that can be made from a number, and summed up in a small one. -/
class Sample (α : Type) where
  make : Nat → α
  weigh : α → Nat
export Sample (make weigh)

instance : Sample Nat := ⟨fun n => if n % 3 == 0 then n + 2 ^ 70 else n, (· % 1009)⟩
instance : Sample Int := ⟨fun n => (500 - (n % 1009 : Nat)) * 2 ^ (n % 70), (·.natAbs % 1009)⟩
instance : Sample Bool := ⟨(· % 2 == 0), Bool.toNat⟩
instance : Sample Char := ⟨fun n => .ofNat (n * 97 % 0x10000), (·.toNat % 1009)⟩
instance : Sample UInt8 := ⟨UInt8.ofNat, UInt8.toNat⟩
instance : Sample UInt16 := ⟨(.ofNat · * 0x9E37), (·.toNat % 1009)⟩
instance : Sample UInt32 := ⟨(.ofNat · * 0x9E3779BA), (·.toNat % 1009)⟩
instance : Sample UInt64 := ⟨(.ofNat · * 0x9E3779B97F4A7C16), (·.toNat % 1009)⟩
instance : Sample USize := ⟨fun n => (make n : UInt32).toUSize, (·.toNat % 1009)⟩
instance : Sample Int8 := ⟨Int8.ofNat, (weigh ·.toInt)⟩
instance : Sample Int16 := ⟨(.ofNat · * 0x7E37), (weigh ·.toInt)⟩
instance : Sample Int32 := ⟨(.ofNat · * 0x7E3779BA), (weigh ·.toInt)⟩
instance : Sample Int64 := ⟨(.ofNat · * 0x7E3779B97F4A7C16), (weigh ·.toInt)⟩
instance : Sample ISize := ⟨fun n => (make n : Int32).toISize, (weigh ·.toInt)⟩
instance : Sample Float := ⟨fun n => .ofNat (n % 1009) * if n % 2 == 0 then 0.5 else -1e100, (weigh ·.toBits)⟩
instance : Sample Float32 := ⟨fun n => .ofNat (n % 1009) * -0.5, (weigh ·.toBits)⟩
instance : Sample String := ⟨(Nat.repr ·), fun text => text.length % 1009 + text.front.toNat⟩
instance : Sample ByteArray :=
  ⟨fun n => ⟨.ofFn (n := n % 5) (make <| n + ·)⟩, (·.foldl (3 * · + weigh ·) 1 % 1009)⟩
instance : Sample FloatArray :=
  ⟨fun n => ⟨.replicate (n % 3) (make n)⟩, (·.foldl (3 * · + weigh ·) 1 % 1009)⟩
instance : Sample Colour := ⟨fun n => #[.red, .green].getD (n % 3) .blue, Colour.ctorIdx⟩
instance : Sample Point := ⟨fun n => ⟨make n, make (n + 1)⟩, fun p => weigh p.x + 3 * weigh p.y⟩
instance : Sample Mixed := ⟨fun n => ⟨make n, make n, make n⟩, fun m => weigh m.name + weigh m.flag + weigh m.count⟩
instance : Sample Narrow := ⟨fun n => ⟨make n, make n⟩, fun it => weigh it.name + weigh it.large⟩
instance : Sample Halves := ⟨fun n => ⟨make n, make (n + 1)⟩, fun it => weigh it.low + 3 * weigh it.high⟩

def Chain.grow : Nat → Nat → Chain
  | 0, n => .stop (make n)
  | depth + 1, n => if n % 3 == 0 then .fork (make n) (grow depth (n / 3)) (.stop 4) else .link (make n) (grow depth (n + 1))
def Chain.sum : Chain → Nat
  | .stop last => weigh last
  | .link flag rest => (weigh flag + 3 * rest.sum) % 1009
  | .fork name first second => (weigh name + 3 * first.sum + 5 * second.sum) % 1009
instance : Sample Chain := ⟨fun n => .grow (n % 4) n, Chain.sum⟩

variable [Sample α] [Sample β]

def Tree.grow : Nat → Nat → Tree α
  | 0, _ => .leaf
  | depth + 1, n => .node (grow depth (n + 1)) (make n) (grow depth (n / 2))
def Tree.sum : Tree α → Nat
  | .leaf => 1
  | .node left item right => (3 * left.sum + weigh item + 5 * right.sum) % 1009
@[specialize] def Tree.map (change : α → α) : Tree α → Tree α
  | .leaf => .leaf
  | .node left item right => .node (left.map change) (change item) (right.map change)
instance : Sample (Tree α) := ⟨fun n => .grow (n % 3) n, Tree.sum⟩

instance : Sample (α × β) := ⟨fun n => (make n, make (n + 1)), fun p => weigh p.1 + 5 * weigh p.2⟩
instance : Sample (α ⊕ β) :=
  ⟨fun n => if n % 2 == 0 then .inl (make n) else .inr (make n), Sum.elim weigh (weigh · + 2)⟩
instance : Sample (Except α β) :=
  ⟨fun n => if n % 3 == 0 then .error (make n) else .ok (make n), fun | .error a => weigh a | .ok b => weigh b + 2⟩
instance : Sample (Option α) := ⟨fun n => if n % 3 == 0 then none else some (make n), (·.elim 7 weigh)⟩
instance : Sample (List α) := ⟨fun n => (List.range (n % 3)).map (make <| n + ·), (·.foldl (3 * · + weigh ·) 1 % 1009)⟩
instance : Sample (Array α) := ⟨fun n => .replicate (n % 4) (make n), (·.foldl (3 * · + weigh ·) 1 % 1009)⟩
instance : Sample (Thunk α) := ⟨fun n => .mk fun _ => make n, (weigh ·.get)⟩
instance : Sample (Fn α) := ⟨fun n m => make (n + m), fun f => weigh (f 1)⟩
instance : (colour : Colour) → Sample (Family colour)
  | .red | .green | .blue => inferInstance
instance : Sample Dependent := ⟨fun n => ⟨make n, make n⟩, fun it => weigh it.1 + weigh it.2⟩

/-- `items[index]!` with a default that is made on the spot. -/
@[noinline] def pick (items : Array α) (index : Nat) : α :=
  have : Inhabited α := ⟨make index⟩
  if items.isEmpty then default else items[index % items.size]!

/-- Its result is a new object or a given one, with layouts that a header may not tell apart. -/
@[noinline] def choose (narrow : Narrow) (halves : Halves) : (colour : Colour) → Family colour
  | .red => .inl narrow.name
  | .green => narrow
  | .blue => halves

@[noinline] def pass (narrow : Narrow) (halves : Halves) (colour : Colour) : Family colour :=
  match colour, choose narrow halves colour with
  | .red, .inl name => .inl (name ++ "!")
  | .red, .inr count => .inr count
  | .green, other | .blue, other => other

