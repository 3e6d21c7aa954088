module
public import Lean.Compiler.LCNF.ToImpureType
public import LungoWorker.Interface.Naming

/-! Where the compiler stores the fields of a constructor. -/

public section
namespace LungoWorker.Interface
open Lean Compiler.LCNF

private def scalarType (type : Expr) : Bridge.ValueType :=
  match type.constName? with
  | some ``UInt8 => .U8
  | some ``UInt16 => .U16
  | some ``UInt32 => .U32
  | some ``Float32 => .F32
  | some ``Float => .F64
  | _ => .U64

private def placeOf : CtorFieldInfo → Bridge.Place
  | .erased | .void => .Erased
  | .object index _ => .Object index
  | .usize slot => .USize slot
  | .scalar _ offset type => .Scalar (scalarType type) offset

/-- The stand-in that the compiler stores for a constructor of a type with computed fields. -/
def storedAs? (env : Environment) (ctor : Name) : Option Name :=
  some (ctor ++ `_impl) |>.filter fun stored => env.find? stored matches some (.ctorInfo _)

/-- The `Ctor` of a constructor, and the `Place` of each of its fields. -/
def layoutOf (ctor : ConstructorVal) : CoreM (Bridge.Ctor × Array Bridge.Place) := do
  let { ctorInfo, fieldInfo } ← getCtorLayout ((storedAs? (← getEnv) ctor.name).getD ctor.name)
  let layout : Bridge.Ctor :=
    { tag := ctor.cidx, objects := ctorInfo.size, usizes := ctorInfo.usize, scalar_bytes := ctorInfo.ssize }
  let own := fieldInfo.extract (fieldInfo.size - ctor.numFields)
  match ← hasTrivialImpureStructure? ctor.induct with
  | some { fieldIdx, .. } => return (layout, own.mapIdx fun i _ => if i == fieldIdx then .Whole else .Erased)
  | none => return (layout, own.map placeOf)

/-- Whether values of this type are something other than what its constructors suggest. -/
def hasOwnRepresentation (env : Environment) (info : InductiveVal) : Bool :=
  let replaced (name : Name) : Bool := isExtern env name || (Compiler.getImplementedBy? env name).isSome
  isRuntimeBuiltinType info.name || [``ST.Ref, ``IO.Promise].contains info.name ||
    info.ctors.any fun ctor => replaced ctor && (storedAs? env ctor).isNone

end LungoWorker.Interface
