module
public import LungoWorker.Interface.Naming

/-! `Std.HashMap` and `Std.TreeMap`, with their operations compiled for each type of key. -/

public section
namespace LungoWorker.Interface
open Lean Meta

/-- Whether `type` is a map in which only the type of the values has variables. -/
def isMap (type : Expr) : Bool :=
  (type.isAppOfArity ``Std.HashMap 4 || type.isAppOfArity ``Std.TreeMap 3) &&
    !(type.getAppArgs.eraseIdx! 1).any (·.hasFVar)

private def hasUsualInstances (head : Name) (args : Array Expr) : MetaM Bool := do
  try
    if head == `Std.TreeMap then isDefEq args[2]! (← mkAppOptM ``compare #[args[0]!, none])
    else (args.extract 2).allM fun arg => do isDefEq arg (← synthInstance (← inferType arg))
  catch _ => return false

/-- The kind of map that `type` is, given the type of its keys. -/
def mapIdOf (type : Expr) (keyTy : Bridge.TyId) : BuildM Bridge.MapId := withLCtx {} {} do
  let head := type.getAppFn.constName!
  let args := type.getAppArgs
  withLocalDeclD `β (.sort .one) fun β => do
    let generic ← mkAppOptM head ((args.set! 1 β).map some)
    let abstraction ← mkLambdaFVars #[β] generic
    if let some id ← (← get).maps.findIdxM? (isDefEq ·.1 abstraction) then return id
    let usual ← hasUsualInstances head args
    let suffix ← if usual then pure #[] else suffixOf generic
    let described : Bridge.Map ← withLocalDeclD `map generic fun map => withLocalDeclD `key args[0]! fun key =>
      withLocalDeclD `value β fun value => do
        let operation (name : Name) (params : Array Expr) : BuildM Bridge.DeclRef := do
          compile (head ++ name) (#[β] ++ params) (← mkAppM (head ++ name) params)
        let empty ← mkAppOptM ``EmptyCollection.emptyCollection #[generic, none]
        return {
          empty := ← compile (head ++ `empty) #[β] empty
          insert := ← operation `insert #[map, key, value]
          erase := ← operation `erase #[map, key]
          get := ← operation `get? #[map, key]
          size := ← operation `size #[map]
          entries := ← operation `toArray #[map]
          name := ← itemName head (← render generic) suffix (atRoot := true)
          identity := ← identityOf head abstraction
          key := keyTy }
    modifyGet fun s => (s.maps.size, { s with maps := s.maps.push (abstraction, described) })

end LungoWorker.Interface
