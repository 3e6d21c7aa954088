//! What goes into a dump's code.

use lungo_ir::{
    Dump,
    code::{Decl, Def, Expr, Literal, Stmt},
};

use crate::scratch::{Scratch, assert_says};

fn find<'a>(dump: &'a Dump, name: &str) -> Option<&'a Decl> {
    dump.code.decls.iter().find(|decl| decl.name == name)
}

/// The first string that `decl` has, directly or in its closed terms.
fn first_string(dump: &Dump, decl: &Decl) -> Option<String> {
    let Def::Body(body) = &decl.def else { return None };
    body.blocks[0].stmts.iter().find_map(|stmt| match stmt {
        Stmt::Let { expr: Expr::Lit(Literal::Str(text)), .. } => Some(text.clone()),
        Stmt::Let { expr: Expr::Fap { decl, args }, .. } if args.is_empty() => {
            first_string(dump, &dump.code.decls[decl.index()])
        }
        _ => None,
    })
}

/// What each initialiser prints, or else the constant that it sets.
fn initializers(dump: &Dump) -> Vec<String> {
    let decls = &dump.code.decls;
    let labels = dump.code.initializers.iter().map(|init| match init.constant {
        Some(id) if init.on_demand => format!("{} on demand", decls[id.index()].name),
        Some(id) => decls[id.index()].name.clone(),
        None => first_string(dump, &decls[init.action.index()]).unwrap(),
    });
    labels.collect()
}

#[test]
#[ignore = "needs Lean"]
fn initialisers_of_the_runtime_phase_are_in_order_and_are_not_run() {
    let own = r#"
initialize IO.println "z"
builtin_initialize IO.println "y"
initialize count : Nat ← pure 3
meta initialize IO.println "meta"
initialize IO.println "x"
def roll : IO Nat := IO.rand 1 6
initialize do IO.FS.writeFile "ran" ""; throw (.userError "failed")
"#;
    let imports = "import Shop.Zebra\nimport Shop.Ant\n";
    let krate = Scratch::with(&[
        ("Tool", "module\ninitialize IO.println \"tool\""),
        ("Zebra", "module\nmeta import Shop.Tool\ninitialize IO.println \"zebra\""),
        ("Ant", "module\nimport Shop.Zebra\ninitialize IO.println \"ant\""),
        ("New", &format!("module\n{imports}public section{own}")),
        ("Old", &format!("{imports}{own}")),
    ]);
    krate.run("dump Shop.New Shop.Old", 0);
    assert!(!krate.path("ran").exists());
    for module in ["Shop/New", "Shop/Old"] {
        let dump = krate.dump(module);
        let expected = ["IO.stdGenRef on demand", "zebra", "ant", "z", "y", "count", "x", "ran"];
        assert_eq!(initializers(&dump), expected, "{module}");
        let sources: Vec<_> = dump.sources.iter().map(|source| source.path.as_str()).collect();
        let own = format!("{module}.lean");
        assert_eq!(sources, ["Shop/Tool.lean", "Shop/Zebra.lean", "Shop/Ant.lean", &own]);
    }
}

#[test]
#[ignore = "needs Lean"]
fn importing_the_elaborator_adds_no_code() {
    let code = "def twice (s : String) : String := s ++ s\n";
    let krate = Scratch::with(&[("Cart", code)]);
    krate.run("dump Shop.Cart", 0);
    let before = krate.dump("Shop/Cart");
    assert!(find(&before, "twice").is_some());

    // Nor does using it: to register an attribute, a parser that importing needs, or a meta helper.
    let tools = r#"
import Lean
open Lean Parser
initialize registerBuiltinAttribute { name := `cheap, descr := "", add := fun _ _ _ => pure () }
private initialize marks : TagAttribute ← registerTagAttribute `marked ""
meta def price : Parser := numLit
meta initialize registerAlias `price ``price price
"#;
    krate.write("lean/Shop/Tools.lean", tools);
    let uses = "@[noinline] meta def helper (n _unused : Nat) : Nat := n * n\n\
        @[marked] def late (n : Nat) : Nat := helper n 0 + n\n\
        initialize IO.println (late 1)\n";
    krate.write("lean/Shop/Cart.lean", format!("import Lean\n{code}"));
    krate.write(
        "lean/Shop/Uses.lean",
        format!("import Shop.Tools\nsyntax \"cost\" price : term\n{uses}"),
    );
    let printed = krate.run("dump Shop.Cart Shop.Uses", 0);
    assert!(krate.dump("Shop/Cart").code.to_string() == before.code.to_string());
    assert_says(&printed, &["Left out late: it uses `helper`, which is `meta`"]);
    assert_says(&printed, &["warning: an initialiser of `Shop.Uses` is left out: it uses"]);
    let uses = krate.dump("Shop/Uses");
    assert_eq!(initializers(&uses), [""; 0]);
    assert!(find(&uses, "helper").is_none());
}

#[test]
#[ignore = "needs Lean"]
fn dependencies_the_toolchain_and_externs() {
    let cart = r##"
import Tax
@[extern "shop_halve"] def halve : Nat → Nat | n + 2 => halve n + 1 | _ => 0
@[extern "shop_now"] opaque now : BaseIO UInt64
@[extern "shop_rate"] opaque rate (n : @& Nat) : Nat
@[extern c inline "#1 + 1"] def next (n : UInt8) : UInt8 := n + 1
def main : IO UInt32 := do
  IO.println (halve (rate (← now).toNat), next 1, 2 ^ 64 + (← now).toNat)
  return 0
"##;
    let krate = Scratch::with(&[("Cart", cart)]);
    let require = "[[require]]\nname = \"tax\"\npath = \"../tax\"\n\
        [[lean_exe]]\nname = \"till\"\nsrcDir = \"app\"\nroot = \"Till\"\n";
    krate.write("lean/app/Till.lean", "def bell : Nat := 7");
    krate.write("lean/lakefile.toml", [krate.read("lean/lakefile.toml"), require.into()].concat());
    krate.write(
        "tax/lakefile.toml",
        "name = \"tax\"\n[[lean_lib]]\nname = \"Tax\"\nsrcDir = \"src\"\n",
    );
    krate.write("tax/src/Tax.lean", "@[export shop_rate] def vat (n : Nat) : Nat := n / 5");
    krate.run("dump Shop.Cart Tax Till Init.Data.Nat.Lcm", 0);

    let dump = krate.dump("Shop/Cart");
    let external = |name| match &find(&dump, name).unwrap().def {
        Def::Extern(it) => {
            let fallback = it.fallback.map(|id| dump.code.decls[id.index()].module.as_str());
            (it.symbol.as_str(), it.toolchain, fallback)
        }
        other => panic!("{name} is {other:?}"),
    };
    assert_eq!(external("halve"), ("shop_halve", false, Some("Shop.Cart")));
    assert_eq!(external("now"), ("shop_now", false, None));
    assert_eq!(external("rate"), ("shop_rate", false, Some("Tax")));
    assert_eq!(external("next"), ("next", false, Some("Shop.Cart")));
    assert_eq!(external("Nat.add"), ("lean_nat_add", true, None));
    assert!(dump.code.main.unwrap().exit_code);
    let sources: Vec<_> = dump.sources.iter().map(|source| source.path.as_str()).collect();
    assert_eq!(sources, ["../tax/src/Tax.lean", "Shop/Cart.lean"]);
    assert_eq!(krate.dump("Till").sources[0].path, "app/Till.lean");
    assert!(find(&krate.dump("Tax"), "vat").is_some());

    let toolchain = krate.dump("Init/Data/Nat/Lcm");
    assert!(find(&toolchain, "Nat.lcm").is_some());
    assert_eq!(toolchain.sources, []);
}
