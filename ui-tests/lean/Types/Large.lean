import Std.Data.HashMap

/-! Large values that are passed many times, to functions that keep more or less of them. -/

structure Rule where
  path : String
  limit : Nat
  tags : List String

abbrev Rules : Type := List Rule

def lookup (rules : Rules) (path : String) : Option Rule := rules.find? (·.path == path)

def count (rules : Array Rule) : Nat := rules.size

def sumBytes (bytes : ByteArray) (more : List UInt8) : Nat :=
  bytes.foldl (· + ·.toNat) 0 + (more.map (·.toNat)).sum

def first {α : Type} (items : List α) : Option α := items.head?

def nth (numbers : Array UInt64) (i : Nat) (h : i < numbers.size) : UInt64 := numbers[i]

/-- Updates its argument, which Lean must then copy. -/
def bump (numbers : Array UInt64) : Array UInt64 := numbers.map (· + 1)

structure Site where
  name : String
  rules : Rules
  weights : FloatArray

def Site.limit (site : Site) (path : String) : Nat := (lookup site.rules path).elim 0 (·.limit)

def rulesOf (size : Nat) : Rules :=
  let tags := ["shared by all", toString size]
  (List.range size).map fun i => { path := s!"/{i}", limit := 2 ^ 70 + i, tags }

def load (name : String) (size : Nat) : Except String Site :=
  if name.isEmpty then throw "no name" else pure { name, rules := rulesOf size, weights := ⟨#[0.5]⟩ }

structure Index where
  entries : Std.HashMap String Rule

def Index.limit (index : Index) (path : String) : Nat := index.entries[path]?.elim 0 (·.limit)

def Index.add (index : Index) (rule : Rule) : Index := ⟨index.entries.insert rule.path rule⟩

/-- Where a rule lies, which tells the value from its copy. -/
unsafe def Index.address (index : Index) (path : String) : USize :=
  index.entries[path]?.elim 0 ptrAddrUnsafe

/-! Each of these lets a part of its argument outlive the call. -/

def Index.of (rules : Rules) : Index := ⟨.ofList (rules.map fun rule => (rule.path, rule))⟩

def Index.table (index : Index) : Std.HashMap String Rule := index.entries

initialize remembered : IO.Ref Rules ← IO.mkRef []

def remember (rules : Rules) : IO Unit := remembered.set rules

def Index.remember (index : Index) : IO Unit := remembered.set index.entries.values

def recall : IO Rules := remembered.get

def later (rules : Rules) : Task (List String) := .spawn fun _ => rules.map (·.path)

def matcher (rules : Rules) : Array (String → Option Rule) := #[lookup rules]

structure Drawer where
  private ref : IO.Ref Rules

def Drawer.make : IO Drawer := .mk <$> IO.mkRef []

def Drawer.put (drawer : Drawer) (rules : Rules) : IO Unit := drawer.ref.set rules

def Drawer.contents (drawer : Drawer) : IO Rules := drawer.ref.get

def offer (rules : Rules) (taker : Index → IO Unit) : IO Unit := taker (.of rules)
