import Lean
import Std
import LungoWorker.Releases.Layout

/-! Prints each extern that the runtime must have: its name, its symbol, whether Lean code exports that
symbol, the types of its result and of the parameters that a call passes, and its fingerprint. -/

open Lean IR

/-! The actions that later releases add or change, as they declare them. -/
namespace Later
open Std.Internal.UV

@[extern "lean_st_ref_put"]
opaque put {σ α : Type} (ref : @& ST.Ref σ α) (value : α) : ST σ Unit

@[extern "lean_uv_tcp_wait_acceptable"]
opaque waitAcceptable (socket : @& TCP.Socket) : IO (IO.Promise (Except IO.Error Unit))

@[extern "lean_uv_event_loop_configure.later"]
opaque configure (options : @& Loop.Options) : IO Unit

end Later

def kind : IRType → String
  | .float => "f64" | .float32 => "f32" | .usize => "usize"
  | .uint8 => "u8" | .uint16 => "u16" | .uint32 => "u32" | .uint64 => "u64"
  | _ => "object"

def printExterns : MetaM Unit := do
  let env ← getEnv
  let modules := (List.range env.header.moduleData.size).filter fun module =>
    [`Init, `Std].contains env.header.moduleNames[module]!.getRoot
  let exported := modules.flatMap fun module => (exportAttr.ext.getModuleEntries env module).toList.map (·.2)
  let others := [``Level.mkData, ``Expr.mkData, ``Expr.mkAppData, ``Later.put, ``Later.waitAcceptable, ``Later.configure]
  for decl in modules.flatMap (declMapExt.getModuleIREntries env · |>.toList) ++ others.filterMap (findEnvDecl env) do
    let .extern name params result data := decl | continue
    let some (.standard _ symbol) := getExternEntryFor data `c | continue
    let passed := params.toList.map (·.ty) |>.filter fun type => !type.isErased && !type.isVoid
    let signature := " ".intercalate ((result :: passed).map kind)
    let print ← LungoWorker.fingerprint? (← getConstInfo name).type
    IO.println s!"{name}\t{symbol}\t{exported.contains (.mkSimple symbol)}\t{signature}\t{print.getD "-"}"

#eval printExterns
