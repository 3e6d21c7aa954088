//! Which edits to an input change its hash.

use lungo_ir::inputs::{Input, Part, line_end_advice};

/// Each edit replaces the first text with the second. An empty first text stands for the end.
#[track_caller]
fn check(part: &Part, text: &str, harmless: &[(&str, &str)], harmful: &[(&str, &str)]) {
    let changes = |&(old, new): &(&str, &str)| {
        assert!(text.contains(old), "no {old:?}");
        let edited = if old.is_empty() { text.to_owned() + new } else { text.replace(old, new) };
        part.hash_of(edited.as_bytes()) != part.hash_of(text.as_bytes())
    };
    for edit in harmless.iter().chain(&[("\n", "\r\n")]) {
        assert!(!changes(edit), "{edit:?} counts");
    }
    for edit in harmful {
        assert!(changes(edit), "{edit:?} does not count");
    }
}

#[test]
fn line_ends_are_blamed_only_if_nothing_else_differs() {
    let advice = |old: &[u8], new: &[u8]| {
        let record = |part: Part| Input { path: "rows".into(), hash: part.hash_of(old), part };
        let inputs = [Part::Contents, Part::Bytes].map(record);
        let changed = Vec::from_iter(inputs.iter().filter(|it| it.part.hash_of(new) != it.hash));
        line_end_advice(&changed, str::to_owned).len()
    };
    assert_eq!([b"a\r\nb\n", b"a\nb\r\n"].map(|new| advice(b"a\nb\n", new)), [1, 1]);
    assert_eq!([b"a\nb\n", b"a\nc\n"].map(|new| advice(b"a\nb\n", new)), [0, 0]);
}

fn names() -> Vec<String> {
    ["Shop.Cart", "Till", "tax"].map(String::from).into()
}

#[test]
fn a_toml_lakefile() {
    let text = r#"name = "shop"
version = "0.1.0"
[leanOptions]
autoImplicit = false
[[require]]
name = "tax"
path = "../tax"
[[lean_exe]]
name = "till"
root = "Till"
[[lean_lib]]
name = "Other"
[[lean_lib]]
name = "Shop"
"#;
    let harmless = [
        ("", "\n# A comment\n\n[[lean_lib]]\nname = \"ShopTests\"\n"),
        ("", "[[lean_exe]]\nname = \"demo\"\nroot = \"Shop.Demo\"\n[lean_exe.leanOptions]\na = 1"),
        ("", "[[require]]\nname = \"docs\"\ngit = \"../docs\"\n"),
        ("\"0.1.0\"", "\"0.2.0\"\ndefaultTargets = [\"Shop\"]"),
        ("\"Other\"", "\"Other\"\nmoreLeanArgs = [\"-Da=1\"]"),
    ];
    let harmful = [
        ("false", "true"),
        ("\"shop\"", "\"shop\"\nmoreLeanArgs = [\"-Da=1\"]"),
        ("", "leanOptions.a = 1\n"),
        ("", "[lean_lib.leanOptions]\na = 1\n"),
        ("", "[[lean_lib]]\nname = \"Shop.Cart\"\n"),
        ("\"Other\"", "\"Other\"\nglobs = [\n  \"«Shop».+\",\n]"),
        ("\"Other\"", "\"Other\"\nroots = [\"\\u0053hop\"]"),
        ("\"till\"", "\"till\"\nsrcDir = \"app\""),
        ("../tax", "../duty"),
    ];
    check(&Part::TomlLakefile(names()), text, &harmless, &harmful);
}

#[test]
fn a_lean_lakefile() {
    let text = r#"import Lake
open Lake DSL
def level : Nat := 1
package shop where
  leanOptions := #[⟨`maxRecDepth, .ofNat level⟩]
require tax from "../tax"
lean_lib Other
lean_lib «Shop» where
  srcDir := "src"
"#;
    let harmless = [
        ("", "\n-- A comment\n@[default_target]\nlean_exe demo where\n  root := `Shop.Demo\n"),
        ("", "@[test_driver] lean_lib ShopTests {\n  srcDir := \"test\"\n}\n"),
        ("", "script hello do\n  IO.println \"Shop\"\n  return 0\n"),
        ("lean_lib «Shop»", "@[default_target] lean_lib «Shop»"),
    ];
    let harmful = [
        (":= 1", ":= 2"),
        ("lean_lib Other", "lean_lib Other\n  def more := 1"),
        ("maxRecDepth", "maxHeartbeats"),
        ("", "  moreLeanArgs := #[\"-Da=1\"]\n"),
        ("lean_lib Other", "lean_lib Other where roots := theirs"),
        ("\"../tax\"", "\"../tax\" with options"),
    ];
    check(&Part::LeanLakefile(names()), text, &harmless, &harmful);
}

#[test]
fn other_files() {
    check(&Part::Words, "lean4:v4.33.0\n", &[("\n", "")], &[(".0", ".1")]);
    check(&Part::Contents, "a b\n", &[], &[("\n", ""), (" ", "\r"), (" ", "  ")]);
    assert_ne!(Part::Contents.hash_of(&[0xfe]), Part::Contents.hash_of(&[0xff]));
    let pin = Part::Mentions("\"ab12\"".into());
    check(&pin, "rev: \"ab12\",\nrev: \"cd34\"", &[("cd34", "ef56")], &[("ab12", "ef56")]);
}
