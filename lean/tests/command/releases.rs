//! A dump behaves as its own Lean does. What is expected of later releases is from their notes and source.

use lungo_ir::{Dump, code::Def, file};

use crate::scratch::{Scratch, assert_says};

const DUMP: &str = "lean-ir/Shop/Cart.bir";

fn alter(krate: &Scratch, change: impl FnOnce(&mut Dump)) {
    let mut dump = file::decode_bundle(&krate.read(DUMP)).unwrap();
    change(&mut dump.dump);
    krate.write(DUMP, file::encode_bundle(&dump).unwrap());
}

#[test]
#[ignore = "needs Lean"]
#[cfg(target_os = "linux")]
fn the_version_in_a_dump_chooses_the_behaviour() {
    let krate = Scratch::with(&[("Cart", include_str!("Releases.lean"))]);
    let krate = krate.with_program("releases", "Shop/Cart");
    krate.edit("Cargo.toml", "lungo-rt.path", "lungo-rt.features = [\"net\"]\nlungo-rt.path");
    krate.run("dump Shop.Cart", 0);
    let run = |version: &str| {
        alter(&krate, |dump| dump.lean = version.into());
        let calls = format!("differences({}).unwrap(); additions().unwrap();", version >= "4.36");
        let module =
            "lungo_rt::lean_module!(\"Shop/Cart\", only = [\"differences\", \"additions\"]);";
        krate.write("src/main.rs", format!("{module}\nfn main() {{ {calls} }}"));
        krate.cargo_run(0)
    };
    let old_errors = ["(error code: 17, file exists)", "(error code: 4294967276, not a directory)"];
    let new_errors = ["(error code: 17, file already exists)", "(error code: 20, not a directory)"];
    let old_net = ["ticks again: false\nkeeps a signal: false\naccept: false"];
    let new_net = ["ticks again: true\nkeeps a signal: true", "socket is not listening"];
    let additions = "linux: true\nconfigure: ()\nbefore a client: false\nwith a client: true\n\
        first: true\nsecond: false\n";
    assert_says(&run("4.33.1"), &[&old_errors[..], &old_net].concat());
    assert_says(&run("4.34.0"), &[&new_errors[..], &old_net].concat());
    assert_says(&run("4.36.0-rc1"), &[&new_errors[..], &new_net, &[additions]].concat());

    // This is how the worker names an action whose types are not those that the runtime knows.
    alter(&krate, |dump| {
        let decl = dump.code.decls.iter_mut().find(|decl| decl.name == "IO.FS.createDir");
        let Def::Extern(external) = &mut decl.unwrap().def else { panic!("not an extern") };
        external.symbol += ".changed";
    });
    assert_says(&krate.cargo_run(101), &["`lean_io_create_dir`", "gives it other types"]);
}
