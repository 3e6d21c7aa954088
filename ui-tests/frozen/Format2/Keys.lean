import Std.Data.HashMap
import Std.Data.TreeMap

/-! Maps whose keys are different types to Lean, and were one to Rust. -/

def Rank := Nat

instance : Ord Rank := ⟨fun (a b : Nat) => compare b a⟩

def Ticket := Nat

instance : BEq Ticket := ⟨fun (a b : Nat) => a % 10 == b % 10⟩
instance : Hashable Ticket := ⟨fun (a : Nat) => hash (a % 10)⟩

def rising (keys : List Nat) : Std.TreeMap Nat Bool := .ofList (keys.map (·, true))

def falling (keys : List Rank) : Std.TreeMap Rank Bool := .ofList (keys.map (·, true))

def numbers (keys : List Nat) : Std.HashMap Nat Bool := .ofList (keys.map (·, true))

def tickets (keys : List Ticket) : Std.HashMap Ticket Bool := .ofList (keys.map (·, true))
