//! The search for instances brings nothing of Lean's elaborator into a dump.

mod imported {
    lungo_rt::lean_module!("Instances/ImportLean");
}

mod meta {
    lungo_rt::lean_module!("Instances/MetaImport");
}

#[test]
fn generic_definitions_work_beside_the_elaborator() {
    assert!(imported::same(Some('a'), Some('a')) && !imported::same(1u8, 2));
    assert_eq!([imported::describe(Some(7u8)), imported::describe::<u8>(None)], ["7", "0"]);
    assert!(imported::convert::<_, bool>(imported::Switch::On));
    assert!(!meta::convert::<_, bool>(meta::Switch::Off));
}

#[test]
fn the_dumps_have_no_code_and_no_type_of_the_elaborator() {
    for name in ["ImportLean", "MetaImport"] {
        let bytes = std::fs::read(format!("lean-ir/Instances/{name}.bir")).unwrap();
        let dump = lungo_ir::file::decode(&bytes).unwrap();
        let foreign = dump.code.decls.iter().filter(|decl| decl.module.starts_with("Lean."));
        assert_eq!(Vec::from_iter(foreign.map(|decl| &decl.name)), [""; 0], "{name}");
        assert!(dump.code.initializers.is_empty(), "{name}");
        let types = dump.interface.defs.iter().map(|def| &def.name.text);
        assert_eq!(Vec::from_iter(types), ["Switch"], "{name}");
    }
}
