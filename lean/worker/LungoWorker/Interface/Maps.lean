module
public import LungoWorker.Interface.Naming

/-! `Std.HashMap` and `Std.TreeMap`, with their operations compiled for each type of key. -/

public section
namespace LungoWorker.Interface
open Lean Meta

def isMap (type : Expr) : Bool := type.isAppOfArity ``Std.HashMap 4 || type.isAppOfArity ``Std.TreeMap 3

/-- Whether `type` is a map in which only the type of the values has variables. -/
def isClosedMap (type : Expr) : Bool := isMap type && !(type.getAppArgs.eraseIdx! 1).any (·.hasFVar)

private def hasUsualInstances (head : Name) (args : Array Expr) : MetaM Bool := do
  try
    if head == `Std.TreeMap then isDefEq args[2]! (← mkAppOptM ``compare #[args[0]!, none])
    else (args.extract 2).allM fun arg => do isDefEq arg (← synthInstance (← inferType arg))
  catch _ => return false

/-- The operations on maps of `type`, in the order of `Map::operations`. Each takes `fixed` first. -/
def mapOperations (type : Expr) (fixed : Array Expr) : BuildM (Array Bridge.DeclRef) := do
  let head := type.getAppFn.constName!
  let args := type.getAppArgs
  withLocalDeclD `map type fun map => withLocalDeclD `key args[0]! fun key => withLocalDeclD `value args[1]! fun value => do
    let empty ← compile (head ++ `empty) fixed (← mkAppOptM ``EmptyCollection.emptyCollection #[type, none])
    let operations := #[(`insert, #[map, key, value]), (`erase, #[map, key]), (`get?, #[map, key]), (`size, #[map]), (`toArray, #[map])]
    return #[empty] ++ (← operations.mapM fun (name, params) => do
      compile (head ++ name) (fixed ++ params) (← mkAppM (head ++ name) params))

/-- The kind of map that `type` is, given the type of its keys. -/
def mapIdOf (type : Expr) (keyTy : Bridge.TyId) : BuildM Bridge.MapId := inIsolation do
  let head := type.getAppFn.constName!
  let args := type.getAppArgs
  withLocalDeclD `β (.sort .one) fun β => do
    let generic ← mkAppOptM head ((args.set! 1 β).map some)
    let abstraction ← mkLambdaFVars #[β] generic
    if let some id ← (← get).maps.findIdxM? (isDefEq ·.1 abstraction) then return id
    -- Where instances are bounds, the plain name is that of the map over any key.
    let usual ← pure !(← edition).instances <&&> hasUsualInstances head args
    let suffix ← if usual then pure #[] else suffixOf generic
    let #[empty, insert, erase, get, size, entries] ← mapOperations generic #[β] | failure
    let name ← itemName head (← render generic) suffix (atRoot := true)
    let described : Bridge.Map := { name, identity := ← identityOf head abstraction, key := keyTy, empty, insert, erase, get, size, entries }
    modifyGet fun s => (s.maps.size, { s with maps := s.maps.push (abstraction, described) })

end LungoWorker.Interface
