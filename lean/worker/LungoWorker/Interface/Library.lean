module
public import LungoWorker.Interface.Pattern

/-! The types of Lean's library that Rust sees otherwise than their constructors suggest. -/

public section
namespace LungoWorker.Interface
open Lean Meta

/-- The structures that are one value and a proof, and that Rust sees as that value. -/
def isRefinement (type : Expr) : Bool := [``Fin, ``Subtype, ``BitVec, ``Vector].any type.isAppOf

/-- For `BitVec` or `Fin` of a number that the runtime's types can name, its kind and the type with that number written out. -/
def leafOf? (type : Expr) : BuildM (Option (Bridge.Kind × Expr)) := do
  unless !type.hasFVar && (type.isAppOfArity ``BitVec 1 || type.isAppOfArity ``Fin 1) do return none
  let some size := (← whnfD type.appArg!).rawNatLit? | return none
  let written := type.appFn!.app (mkNatLit size)
  if type.isAppOf ``BitVec then return if size < 2 ^ 32 then some (.BitVec size, written) else none
  return if size < 2 ^ 128 then some (.Fin size, written) else none

/-- Whether `type` is one that the project declares `opaque`, so that only an extern can make a value of it. -/
def isOpaque (type : Expr) : BuildM Bool := do
  let type ← whnf type
  let declared := if let .proj ``Subtype 0 pointed := type then pointed else type
  let some (.opaqueInfo info) := declared.getAppFn.constName?.bind (← getEnv).find? | return false
  let result := info.type.getForallBody
  return !(← inToolchain info.name) && (result.isSort || result.isConstOf ``NonemptyType)

def isIterator (type : Expr) : Bool := type.isAppOfArity ``Std.Iter 2

/-- Whether `type` stands for its items, so that Rust need not see its fields. -/
def isCollection (type : Expr) : Bool :=
  [`Std.HashSet, `Std.TreeSet, ``Std.Slice, ``Std.Iter, ``Std.IterM].any type.isAppOf

/-- `Subarray α` for `Slice (SubarrayData α)`, and so for each slice that Lean's library names in that way. -/
def sliceName? (type : Expr) : MetaM (Option Expr) := do
  unless type.isAppOfArity ``Std.Slice 1 do return none
  let data ← whnf type.appArg!
  let .const (.str _ stem) levels := data.getAppFn | return none
  let some info := (← getEnv).find? (.mkSimple (stem.dropSuffix "Data").toString) | return none
  unless info.levelParams.length == levels.length do return none
  let named := mkAppN (mkConst info.name levels) data.getAppArgs
  return if ← isDefEq named type then some named else none

end LungoWorker.Interface
