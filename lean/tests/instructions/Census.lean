import Lean.Compiler.IR.CompilerM

/-! Prints each kind of instruction that occurs in the compiled code of Init and Std. -/

open Lean IR

def exprKind : IR.Expr → String
  | .ctor .. => "ctor" | .reset .. => "reset" | .reuse .. => "reuse" | .proj .. => "proj"
  | .uproj .. => "uproj" | .sproj .. => "sproj" | .fap .. => "fap" | .pap .. => "pap"
  | .ap .. => "ap" | .box .. => "box" | .unbox .. => "unbox" | .lit .. => "lit"
  | .isShared .. => "is_shared"

partial def collect (seen : Std.HashSet String) : FnBody → Std.HashSet String
  | .vdecl _ _ expr rest => collect (seen.insert (exprKind expr)) rest
  | .jdecl _ _ body rest => collect (collect (seen.insert "join") body) rest
  | .set _ _ _ rest => collect (seen.insert "set") rest
  | .setTag _ _ rest => collect (seen.insert "set_tag") rest
  | .uset _ _ _ rest => collect (seen.insert "uset") rest
  | .sset _ _ _ _ _ rest => collect (seen.insert "sset") rest
  | .inc _ _ _ _ rest => collect (seen.insert "inc") rest
  | .dec _ _ _ _ rest => collect (seen.insert "dec") rest
  | .del _ rest => collect (seen.insert "del") rest
  | .case _ _ _ arms => arms.foldl (collect · ·.body) (seen.insert "case")
  | .ret _ => seen.insert "ret"
  | .jmp .. => seen.insert "jmp"
  | .unreachable => seen.insert "unreachable"

def main : IO Unit := do
  initSearchPath (← findSysroot)
  let env ← importModules #[{ module := `Std }] {}
  let mut seen := {}
  for module in [:env.header.moduleData.size] do
    for decl in declMapExt.getModuleIREntries env module do
      if let .fdecl (body := body) .. := decl then
        seen := collect seen body
  for kind in seen do
    IO.println kind
