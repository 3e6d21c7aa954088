/-! Types with more constructors than a byte can count, and with hundreds of fields. -/

open Lean in
macro "wide_types" : command => do
  let names (stem : String) (count : Nat) : Array Ident := (Array.range count).map fun i => mkIdent (.mkSimple s!"{stem}{i}")
  let types ← (Array.range 200).mapM fun i => if i % 2 = 0 then `(Nat) else `(UInt16)
  `(inductive $(mkIdent `Code) where $[| $(names "c" 300):ident]*
    set_option genInjectivity false in
    structure $(mkIdent `Row) where $[($(names "f" 200) : $types)]*)

set_option maxRecDepth 10000 in
wide_types

structure Tagged where
  code : Code
  flag : Bool

def Tagged.position (t : Tagged) : Nat := t.code.ctorIdx

def Tagged.last : Tagged := ⟨.c299, true⟩

def Row.shift (row : Row) : Row := { row with f0 := row.f198, f1 := row.f199 }
