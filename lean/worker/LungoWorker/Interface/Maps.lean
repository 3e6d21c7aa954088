module
public import LungoWorker.Interface.Naming

/-! `Std.HashMap` and `Std.TreeMap`, with their operations compiled for each type of key. -/

public section
namespace LungoWorker.Interface
open Lean Meta

/-- Why a map or a collection is a handle. -/
def libraryInvariant : String := "Lean's library keeps an invariant in it"

def isMap (type : Expr) : Bool := type.isAppOfArity ``Std.HashMap 4 || type.isAppOfArity ``Std.TreeMap 3

/-- Whether `type` is a map in which only the type of the values has variables. -/
def isClosedMap (type : Expr) : Bool := isMap type && !(type.getAppArgs.eraseIdx! 1).any (·.hasFVar)

/-- The operations on maps of `type`. Each takes `fixed` first. -/
def mapOperations (type : Expr) (fixed : Array Expr) : BuildM Bridge.MapOperations := do
  let head := type.getAppFn.constName!
  let args := type.getAppArgs
  withLocalDeclD `map type fun map => withLocalDeclD `key args[0]! fun key => withLocalDeclD `value args[1]! fun value => do
    let operation (name : Name) (params : Array Expr) : BuildM Bridge.DeclRef := do
      compile (head ++ name) (fixed ++ params) (← mkAppM (head ++ name) params)
    return {
      empty := ← compile (head ++ `empty) fixed (← mkAppOptM ``EmptyCollection.emptyCollection #[type, none])
      insert := ← operation `insert #[map, key, value], erase := ← operation `erase #[map, key]
      get := ← operation `get? #[map, key], size := ← operation `size #[map], entries := ← operation `toArray #[map] }

/-- Runs `action` on a variable for the type of the values, and on the closed map `type` with such values. -/
private def withAnyValue {α : Type} (type : Expr) (action : Expr → Expr → BuildM α) : BuildM α :=
  inIsolation <| withLocalDeclD `β (.sort .one) fun β => do
    action β (← mkAppOptM type.getAppFn.constName! ((type.getAppArgs.set! 1 β).map some))

/-- Gives the map `id` operations that are compiled for the key of the closed map `type`, unless it has them. -/
def addKeyedOperations (id : Bridge.DefId) (type : Expr) (key : Bridge.TyId) : BuildM Unit := do
  let .Map generic keyed := (← defAt id).description.kind | return
  if keyed.any (·.key == key) then return
  let operations ← withAnyValue type fun β map => mapOperations map #[β]
  modifyDef id ({ · with description.kind := .Map generic (keyed.push { key, operations }) })

/-- The definition for the closed map `type`, whose instances are not those that Rust picks for its `key`. -/
def defineUnusualMap (type : Expr) (key : Bridge.TyId) : BuildM Bridge.DefId := withAnyValue type fun β map => do
  let head := type.getAppFn.constName!
  let overValues ← mkLambdaFVars #[β] map
  let abstraction : Abstraction := { function := .lam `κ (.sort .one) overValues .default, head, generics := 2, bounds := #[], forgotten := 0 }
  findOrDefine abstraction (← identityOf head overValues) fun id => do
    let name ← itemName head (← render map) (← suffixOf map) (atRoot := true)
    modifyDef id ({ · with description.name := name, description.kind := .Map none #[], description.handle := libraryInvariant })
    addKeyedOperations id type key

end LungoWorker.Interface
