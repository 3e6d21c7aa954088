-- run: 40000
import Lean.Data.Json
import Common.Basic

/-! JSON: derived encoders, printing, parsing and derived decoders. -/

open Lean

structure Line where
  product : String
  quantity : Nat
  discount : Option Int
  deriving ToJson, FromJson

structure Invoice where
  id : Nat
  customer : String
  paid : Bool
  lines : Array Line
  deriving ToJson, FromJson

def invoice (id : Nat) : Invoice where
  id
  customer := s!"Customer \"{id % 977}\" of Zürich"
  paid := id % 3 == 0
  lines := (Array.range (1 + id % 6)).map fun i =>
    { product := s!"item-{id * i % 1009}"
      quantity := id * 7 % 100 + i
      discount := if i % 2 == 0 then none else some (-i) }

def main (args : List String) : IO Unit := do
  let mut checksum := 0
  for batch in [:(← sizeFrom args) / 1000] do
    let text := (toJson ((Array.range' (batch * 1000) 1000).map invoice)).compress
    let invoices : Array Invoice ← IO.ofExcept (Json.parse text >>= fromJson?)
    checksum := mix checksum text.utf8ByteSize
    for invoice in invoices do
      checksum := invoice.lines.foldl (mix · ·.quantity) (mix checksum invoice.customer.length)
  IO.println checksum
