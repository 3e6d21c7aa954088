module
public import Lean.Data.Json

/-! The types of `lungo_ir::facts`, which documents them. -/

public section
namespace LungoWorker.Bridge
open Lean (ToJson)

/-- Gravest first. -/
inductive CaveatKind where
  | Sorry | Axiom | ImplementedBy | Extern | Unsafe | Partial
  deriving BEq, Inhabited, ToJson

structure Caveat where
  kind : CaveatKind
  name : String
  deriving BEq, Inhabited, ToJson

/-- Gravest first, then by name. -/
def Caveat.isBefore (a b : Caveat) : Bool :=
  a.kind.ctorIdx < b.kind.ctorIdx || a.kind == b.kind && a.name < b.name

/-- Whether it weakens a proof, rather than the link between a definition and its code. -/
def CaveatKind.isLogical (kind : CaveatKind) : Bool := kind == .Sorry || kind == .Axiom

structure Position where
  file : String
  line : Nat
  deriving ToJson

structure Item where
  doc : Option String
  signature : String
  position : Option Position
  caveats : Array Caveat
  deriving ToJson

structure Theorem where
  item : Item
  mentions : Array Lean.Name
  deriving ToJson

structure Facts where
  items : Lean.NameMap Item
  theorems : Array Theorem
  deriving ToJson

end LungoWorker.Bridge
