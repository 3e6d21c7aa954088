//! Lets a stale dump be expanded along with its error, so that rustc does not also report each use of a missing item.

use lungo_ir::Dump;
use lungo_ir::code::Def;
use syn::LitStr;

use super::options::Options;

/// Drops the entries of `options` that name nothing in `dumps`, such as an entry for a definition that is not yet
/// dumped.
pub fn forget_unknown(options: &mut Options, dumps: &[Dump]) {
    let names = dumps.iter().map(|dump| &dump.interface).flat_map(|interface| {
        let functions = interface.functions.iter().map(|function| &function.name.text);
        functions.chain(interface.defs.iter().map(|def| &def.name.text))
    });
    let symbols = dumps.iter().flat_map(|it| &it.code.decls).filter_map(|decl| {
        if let Def::Extern(external) = &decl.def { Some(&external.symbol) } else { None }
    });
    let known = Vec::from_iter(names.chain(symbols).map(|name| format!("{name}.")));
    let is_known = |key: &LitStr| {
        let key = key.value() + ".";
        key == "main." || known.iter().any(|name| name.starts_with(&key))
    };
    // These may also name a field or a constructor.
    let is_inside = |key: &LitStr| known.iter().any(|name| key.value().starts_with(name));

    for keys in options.only.iter_mut().chain([
        &mut options.except,
        &mut options.handles,
        &mut options.keep,
    ]) {
        keys.retain(is_known);
    }
    options.externs.retain(|entry| is_known(&entry.key));
    options.constructors.retain(|entry| is_known(&entry.key) && is_known(&entry.value));
    options.opaque.retain(|entry| is_known(&entry.key));
    options.rename.retain(|entry| is_known(&entry.key) || is_inside(&entry.key));
    options.attributes.retain(|entry| is_known(&entry.key) || is_inside(&entry.key));
}
