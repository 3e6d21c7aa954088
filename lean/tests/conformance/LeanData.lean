import Lean.Data.Json
import Lean.Data.PersistentArray
import Lean.Data.PersistentHashMap
import Language.Basic

/-! The parts of the `Lean` package that programs use as an ordinary library. -/

open Lean

inductive Event where
  | opened
  | moved (x y : Int)
  | renamed (names : Array String) (reason : Option String)
  deriving ToJson, FromJson, Repr

structure Log where
  owner : Name
  weight : Float
  events : List Event
  deriving ToJson, FromJson, Repr

def json : IO Unit := do
  let log : Log := hide {
    owner := `a.b, weight := 0.125
    events := [.opened, .moved (-1) (2 ^ 70), .renamed #["\"é\"\n", "\x01😀"] none] }
  report "pretty" ((toJson log).pretty 40)
  report "round trip" (repr (Json.parse (toJson log).compress >>= fromJson? (α := Log)))
  report "wrong shape" (repr (fromJson? (α := Log) (json% {owner: "x", weight: []})))
  for text in ["[1e3, -0.50, 1E-2, 123456789012345678901234567890]", "\"\\ud83d\\ude00\\u00e9\"",
      "{\"b\": null, \"a\": {\"\": true}}", "", "[1,", "{\"a\" 1}", "01", "\"\\x\""] do
    report "parse" ((Json.parse text).map (·.compress))

def persistent : IO Unit := do
  let array := (List.range (hide 5000)).toPArray'
  let changed := (List.range 100).foldl (fun a i => (a.modify (i * 41) (· * 2)).pop) array
  report "array" (array.size, changed.size, array[41]!, changed[41]!, changed.foldl (· + ·) 0)
  report "mapped" ((changed.map toString).filter (·.endsWith "999")).toList
  let map : PersistentHashMap String Nat := array.foldl (fun m i => m.insert s!"k{i}" i) {}
  let erased := (List.range 4980).foldl (fun m i => m.erase s!"k{i}") map
  report "map" (map.find? "k7", erased.find? "k7", (erased.toList.map (·.2)).mergeSort)

def main : IO Unit := do
  json
  persistent
