/-! Functions over the types that Rust has too. Each `show` is Lean's witness of what it received. -/

def addWrapping (a b : UInt64) : UInt64 := a + b

def answer : Nat := 6 * 7

def greeting : String := "héllo"

def showUnsigned (a : UInt8) (b : UInt16) (c : UInt32) (d : UInt64) (e : USize) : String :=
  s!"{a} {b} {c} {d} {e}"

def showSigned (a : Int8) (b : Int16) (c : Int32) (d : Int64) (e : ISize) : String :=
  s!"{a} {b} {c} {d} {e}"

def showOthers (b : Bool) (c : Char) (x : Float) (y : Float32) (_u : Unit) : String :=
  s!"{b} {c.toNat} {x.toBits} {y.toBits}"

def negateAll (a : Int8) (b : Int16) (c : Int32) (d : Int64) (e : ISize) :
    Int8 × Int16 × Int32 × Int64 × ISize := (-a, -b, -c, -d, -e)

def negate32 (x : Int32) : Int32 := -x

def nextChar (c : Char) : Char := Char.ofNat (c.toNat + 1)

def halve (x : Float) : Float := x / 2

def power (base : Int) (exponent : Nat) : Int := base ^ exponent

def shout (text : String) : String × Nat := (text.toUpper, text.length)

def reverseBytes (bytes : ByteArray) : ByteArray := ⟨bytes.data.reverse⟩

def scale (xs : FloatArray) (factor : Float) : FloatArray := ⟨xs.data.map (· * factor)⟩

def toList (xs : Array UInt64) : List UInt64 := xs.toList.reverse

def flatten (xss : List (Array (List String))) : Array String := (xss.flatMap (·.toList.flatten)).toArray

def swap (value : Except (Option Int) (Bool × String)) : Except (Bool × String) (Option Int) :=
  match value with
  | .ok a => .error a
  | .error e => .ok e

def first? (xs : List Nat) : Option Nat := xs.head?

def first! (xs : List Nat) : Nat := xs.head!

def first' (xs : List Nat) : Nat := xs.headD 7

def pick {α β : Type} (left : Bool) (a : α) (b : β) : Except α β := if left then .error a else .ok b

def twice {α : Type u} (xs : List α) : Array α := (xs ++ xs).toArray

def parse (text : String) : IO Nat :=
  match text.toNat? with
  | some n => pure n
  | none => throw (.userError s!"not a number: {text}")

def checked (n : UInt8) : EIO String UInt8 := if n < 10 then pure (n + 1) else throw "too large"

initialize counter : IO.Ref UInt64 ← IO.mkRef 100

def tick : BaseIO UInt64 := counter.modifyGet fun n => (n, n + 1)

def reset (n : UInt64) : IO Unit := counter.set n

def step (n : Nat) : StateT Nat (Except String) Bool := do
  if n = 0 then throw "zero"
  modify (· + n)
  return (← get) > 10

def depth : Nat → Nat
  | 0 => 0
  | n + 1 => (depth n + 1) % 1000000007

private def fast (n : Nat) : Nat := n + 1000

@[implemented_by fast] def replaced (n : Nat) : Nat := n

noncomputable def specified (n : Nat) : Nat := Nat.rec 0 (fun _ sum => sum + 2) n

private def computed (n : Nat) : Nat := 2 * n

@[csimp] theorem specified_eq : @specified = @computed := by
  funext n
  induction n with
  | zero => rfl
  | succ n ih => exact congrArg (· + 2) ih

@[macro_inline] def inlined (a b : Bool) : Bool := a && !b

def total (xs : List Nat) : Nat := go xs 0
where go : List Nat → Nat → Nat
  | [], sum => sum
  | x :: xs, sum => go xs (sum + x)

def spawn (n : Nat) : Task Nat := Task.spawn fun _ => n * n

def largest {α : Type} [Max α] (a b : α) : α := max a b

def largestNat := largest (α := Nat)

def wrap (n : Nat) [OfNat (Fin n) 7] : Nat := (7 : Fin n).val

noncomputable def chosen : Nat := Classical.choice ⟨1⟩

meta def early : Nat := 1
