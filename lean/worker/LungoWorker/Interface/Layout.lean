import LungoWorker.Interface.Naming

/-! Where the compiler stores the fields of a constructor. -/

namespace LungoWorker.Interface
open Lean Compiler.LCNF

private def scalarType (type : Expr) : String :=
  match type.constName? with
  | some ``UInt8 => "U8"
  | some ``UInt16 => "U16"
  | some ``UInt32 => "U32"
  | some ``Float32 => "F32"
  | some ``Float => "F64"
  | _ => "U64"

private def placeJson : CtorFieldInfo → Json
  | .erased | .void => "Erased"
  | .object index _ => variant "Object" (toJson index)
  | .usize slot => variant "USize" (toJson slot)
  | .scalar _ offset type => record "Scalar" [("ty", scalarType type), ("offset", toJson offset)]

/-- The stand-in that the compiler stores for a constructor of a type with computed fields. -/
def storedAs? (env : Environment) (ctor : Name) : Option Name :=
  some (ctor ++ `_impl) |>.filter fun stored => env.find? stored matches some (.ctorInfo _)

/-- The `Ctor` of a constructor, and the `Place` of each of its fields. -/
def layoutOf (ctor : ConstructorVal) : CoreM (Json × Array Json) := do
  let { ctorInfo, fieldInfo } ← getCtorLayout ((storedAs? (← getEnv) ctor.name).getD ctor.name)
  let layout := Json.mkObj [("tag", toJson ctor.cidx), ("objects", toJson ctorInfo.size),
    ("usizes", toJson ctorInfo.usize), ("scalar_bytes", toJson ctorInfo.ssize)]
  let own := fieldInfo.extract (fieldInfo.size - ctor.numFields)
  match ← hasTrivialImpureStructure? ctor.induct with
  | some { fieldIdx, .. } => return (layout, own.mapIdx fun i _ => if i == fieldIdx then "Whole" else "Erased")
  | none => return (layout, own.map placeJson)

/-- Whether values of this type are something other than what its constructors suggest. -/
def hasOwnRepresentation (env : Environment) (info : InductiveVal) : Bool :=
  let replaced (name : Name) : Bool := isExtern env name || (Compiler.getImplementedBy? env name).isSome
  isRuntimeBuiltinType info.name || [``ST.Ref, ``IO.Promise].contains info.name ||
    info.ctors.any fun ctor => replaced ctor && (storedAs? env ctor).isNone

end LungoWorker.Interface
