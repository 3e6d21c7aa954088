//! A module that uses the elaborator embeds what that generates, and nothing of the elaborator.

use std::{env, fs};

use lungo_rt::Nat;

mod phases {
    lungo_rt::lean_module!("Phases");
}

/// Looks for `phase` and then "-time", so that the search does not find itself in this executable.
fn has_text_of(phase: &str, bytes: &[u8]) -> bool {
    String::from_utf8_lossy(bytes).split("-time ").any(|before| before.ends_with(phase))
}

#[test]
fn generated_code_and_runtime_initialisers_run() {
    assert_eq!(phases::square(7u32), Nat::from(49u32));
    assert_eq!(phases::square(10u32), Nat::from(0u32));
    assert_eq!(phases::greet("x").replace('-', " "), "x: run time state");
}

#[test]
fn no_meta_code_is_in_the_dump_or_the_executable() {
    let dump = fs::read("lean-ir/Phases.bir").unwrap();
    let executable = fs::read(env::current_exe().unwrap()).unwrap();
    assert!(has_text_of("compile", &fs::read("lean/Phases.lean").unwrap()));
    for bytes in [&dump, &executable] {
        assert!(has_text_of("run", bytes));
        assert!(!has_text_of("compile", bytes));
    }
    let code = lungo_ir::file::decode(&dump).unwrap().code;
    assert_eq!(code.initializers.len(), 1);
    for decl in &code.decls {
        assert!(decl.module == "Phases" || decl.module.starts_with("Init."), "{}", decl.name);
    }
}
