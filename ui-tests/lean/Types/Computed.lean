/-! Types that are computed from a value. -/

def pick (wide : Bool) : if wide then Nat else String :=
  match wide with
  | true => (7 : Nat)
  | false => "seven"

def describe : (wide : Bool) → (if wide then Nat else String) → String
  | true, (n : Nat) => s!"number {n}"
  | false, (text : String) => s!"text {text}"

def pickByCond (wide : Bool) : cond wide Nat String :=
  match wide with
  | true => (7 : Nat)
  | false => "seven"

def size (n : Nat) (_ : if n = 0 then Unit else String) : Nat := n

abbrev Payload (wide : Bool) : Type := if wide then Nat else String

def payload (wide : Bool) : Payload wide := pick wide

structure Header where
  extended : Bool
  extra : if extended then UInt32 else Unit

def Header.long (extra : UInt32) : Header := ⟨true, extra⟩

def Header.short : Header := ⟨false, ()⟩

def Header.isExtended (header : Header) : Bool := header.extended

def Header.length : Header → UInt32
  | ⟨true, (extra : UInt32)⟩ => extra + 1
  | ⟨false, _⟩ => 1

def twice (n : Nat) : Nat := 2 * n
