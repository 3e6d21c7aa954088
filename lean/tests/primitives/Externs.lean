import Lean.Compiler.IR.CompilerM
import Lean.Compiler.ExportAttr

/-! Prints each extern of Init and Std: its name, its symbol, whether Lean code exports that symbol,
and the types of its result and of the parameters that a call passes. -/

open Lean IR

def kind : IRType → String
  | .float => "f64" | .float32 => "f32" | .usize => "usize"
  | .uint8 => "u8" | .uint16 => "u16" | .uint32 => "u32" | .uint64 => "u64"
  | _ => "object"

def main : IO Unit := do
  initSearchPath (← findSysroot)
  let env ← importModules #[{ module := `Init }, { module := `Std }] {}
  let modules := List.range env.header.moduleData.size
  let exported := modules.flatMap fun module => (exportAttr.ext.getModuleEntries env module).toList.map (·.2)
  for module in modules do
    for decl in declMapExt.getModuleIREntries env module do
      let .extern name params result data := decl | continue
      let some (.standard _ symbol) := getExternEntryFor data `c | continue
      let passed := params.toList.map (·.ty) |>.filter fun type => !type.isErased && !type.isVoid
      let signature := " ".intercalate ((result :: passed).map kind)
      IO.println s!"{name}\t{symbol}\t{exported.contains (.mkSimple symbol)}\t{signature}"
