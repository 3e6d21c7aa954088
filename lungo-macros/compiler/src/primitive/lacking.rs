//! Why an extern of Lean's library has no primitive.

use lungo_ir::code::Decl;

/// The message for `decl`, which calls `symbol` and has no Lean code to stand in for it.
pub fn lacking(decl: &Decl, symbol: &str) -> String {
    let under = |roots: &[&str]| {
        let rests = roots.iter().filter_map(|root| decl.module.strip_prefix(root));
        rests.into_iter().any(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    let changed = symbol.strip_suffix(".changed");
    let symbol = changed.unwrap_or(symbol);
    let cause = if changed.is_some() {
        "this Lean gives it other types than the releases that lungo knows; raise the version of \
         lungo, or use another Lean"
    } else if symbol.starts_with("llvm_") || symbol.contains("cadical") {
        "it calls a C++ library that Lean links, and lungo links none"
    } else if under(&["Lean.LoadDynlib", "Lean.CompactedRegion"]) {
        "it loads or saves objects as native Lean lays them out"
    } else if under(&["Lean.Runtime", "Lean.Shell", "Lean.Compiler.FFI", "Lean.Util.Profile"]) {
        "it describes or controls the `lean` program, which is not embedded"
    } else if under(&["Lean"]) {
        "Lean's kernel, compiler and elaborator cannot run inside Rust; use them in `meta` code"
    } else {
        "it is native code that this version of lungo does not know, and it has no Lean body that \
         can run; raise the version of lungo, or use an older Lean"
    };
    format!("lungo lacks the primitive `{symbol}`, which `{}` needs: {cause}", decl.name)
}
