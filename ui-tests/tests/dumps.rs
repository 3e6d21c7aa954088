//! Each thing that can be wrong with a dump's file is one compile error, which names the cure.
//!
//! The files are made here from a good dump, so that they never fall behind the format.

use std::{env, fs, path::Path};

use lungo_ir::{Dump, code::DeclId, file};

#[test]
fn bad_dumps_are_refused() {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("bad-dumps");
    let write = |path: &str, bytes: &[u8]| {
        let path = root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    };
    let good = fs::read("lean-ir/Phases.bir").unwrap();
    let patched = |at: usize| [&good[..at], &[good[at].wrapping_add(1)], &good[at + 1..]].concat();
    let changed = |module: &str, change: &dyn Fn(&mut Dump)| {
        let mut dump = file::decode(&good).unwrap();
        dump.module = module.into();
        change(&mut dump);
        file::encode(&dump).unwrap()
    };

    // trybuild compiles this crate's library too.
    for path in ["lean-ir/Markup.bir", "lean-ir/Linking/Types.bir"] {
        write(path, &fs::read(path).unwrap());
    }
    write("lean-ir/Shop/Cart.bir", &good);
    write("lean-ir/Copied.bir", &good);
    write("lean-ir/Empty.bir", b"");
    write("lean-ir/Cut.bir", &good[..good.len() / 2]);
    write("lean-ir/Damaged.bir", &patched(good.len() / 2));
    write("lean-ir/Newer.bir", &[&good[..8], &[file::FORMAT as u8 + 1], &good[9..]].concat());
    write("lean-ir/Text.bir", b"def answer := 42\n");
    write("lean-ir/Pointer.bir", b"version https://git-lfs.github.com/spec/v1\nsize 12\n");
    write(
        "lean-ir/Unverified.bir",
        &changed("Unverified", &|dump| dump.code.callbacks[0].decl = DeclId(9999)),
    );
    for (name, edited) in [("Stale", "Phases.lean"), ("StaleImport", "Phases/Syntax.lean")] {
        let project = name.to_lowercase();
        write(
            &format!("lean-ir/{name}.bir"),
            &changed(name, &|dump| dump.project.clone_from(&project)),
        );
        for source in ["Phases.lean", "Phases/Syntax.lean"] {
            let text = fs::read_to_string(Path::new("lean").join(source)).unwrap();
            let edit = if source == edited { "def more := 1\n" } else { "" };
            write(&format!("{project}/{source}"), (text + edit).as_bytes());
        }
    }

    // SAFETY: this is the only test in its process, so no other thread reads the environment.
    unsafe { env::set_var("LUNGO_IR_DIR", root.join("lean-ir")) };
    trybuild::TestCases::new().compile_fail("tests/dumps/*.rs");
}
