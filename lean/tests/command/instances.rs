//! What a dump records of instances and of the identity of types.

use lungo_ir::interface::{Builtin, Provenance, Ty, TypeDef};

use crate::scratch::Scratch;

#[test]
#[ignore = "needs Lean"]
fn an_instance_that_the_module_cannot_see_is_not_used() {
    let base = "module\n\
                public class Price (α : Type) where price : Nat\n\
                public instance listed : Price Nat := ⟨1⟩\n\
                instance secret : Price Nat := ⟨2⟩";
    let offers = "module\npublic import Shop.Base\npublic instance offer : Price Nat := ⟨3⟩";
    let krate = Scratch::with(&[
        ("Base", base),
        ("Offers", offers),
        ("Till", "module\npublic import Shop.Base\nimport Shop.Offers"),
        ("Cart", "module\npublic import Shop.Till\nexample : Price.price Nat = 1 := rfl"),
    ]);
    krate.run("dump Shop.Cart", 0);
    let instances = krate.dump("Shop/Cart").interface.instances;
    assert_eq!(Vec::from_iter(instances.iter().map(|it| it.item.as_deref())), [Some("listed")]);
}

#[test]
#[ignore = "needs Lean"]
fn a_definition_of_the_library_that_the_project_makes_an_instance_is_the_projects() {
    let source = "attribute [instance high] beqOfOrd\ndef same [BEq α] (a b : α) : Bool := a == b";
    let krate = Scratch::with(&[("Cart", source)]);
    krate.run("dump Shop.Cart", 0);
    let interface = krate.dump("Shop/Cart").interface;
    let provenance = |builtin| {
        let mut instances = interface.instances.iter().filter(|it| {
            interface.classes[it.bound.class.index()].name.text == "BEq"
                && interface.types[it.bound.args[0].index()] == Ty::Builtin(builtin)
        });
        instances.next().unwrap().provenance
    };
    // Floats have no `Ord`.
    assert_eq!(
        [Builtin::Nat, Builtin::Float].map(provenance),
        [Provenance::Elsewhere, Provenance::Library]
    );
}

#[test]
#[ignore = "needs Lean"]
fn an_edit_to_what_no_field_shows_changes_the_identity() {
    let source = "private inductive Access | allow | deny\n\
                  private structure Pair where (low high : Nat)\n\
                  inductive Doc | wrap (inner : Doc) | empty\n\
                  with @[computed_field] width : Doc → Nat | .wrap inner => inner.width + 2 | .empty => 0\n\
                  structure Token where\n  private access : Access\n  private pair : Pair\n  private doc : Doc\n\
                  instance : Hashable Token := ⟨fun _ => 7⟩\n";
    let krate = Scratch::with(&[("Cart", source)]);
    let hashes = || {
        krate.run("dump Shop.Cart", 0);
        let defs = krate.dump("Shop/Cart").interface.defs;
        let TypeDef { fingerprint, layout, own_instances, .. } =
            defs.into_iter().find(|def| def.name.text == "Token").unwrap();
        [fingerprint, layout, own_instances].map(Option::unwrap)
    };
    let mut before = hashes();
    for (old, new, differs) in [
        ("structure Token", "/-- A comment. -/ structure Token", [false, false, false]),
        ("allow | deny", "deny | allow", [false, true, true]),
        ("low high", "high low", [false, true, true]),
        (".empty => 0", ".empty => 1", [false, true, true]),
        ("=> 7", "=> 8", [false, false, true]),
    ] {
        krate.edit("lean/Shop/Cart.lean", old, new);
        let after = hashes();
        assert_eq!([0, 1, 2].map(|at| before[at] != after[at]), differs, "{new}");
        before = after;
    }
}

/// The heads of the types for which `source` has a generic rule of `Name`, and the instances that it lacks.
fn generic_names(source: &str) -> (Vec<Ty>, Vec<String>) {
    let source = format!("class Name (α : Type) where name : String\n{source}");
    let krate = Scratch::with(&[("Cart", &source)]);
    krate.run("dump Shop.Cart", 0);
    let interface = krate.dump("Shop/Cart").interface;
    let generic = (interface.instances.iter())
        .filter(|it| {
            it.generics > 0 && interface.classes[it.bound.class.index()].name.text == "Name"
        })
        .map(|it| interface.types[it.bound.args[0].index()].clone());
    (generic.collect(), interface.omitted.iter().map(|it| it.name.clone()).collect())
}

#[test]
#[ignore = "needs Lean"]
fn a_fallback_whose_premise_never_holds_costs_nothing() {
    let (generic, lacking) = generic_names(
        "class Bifunctor (F : Type → Type → Type) : Prop\n\
         instance (priority := low) {F} [Bifunctor F] : Name (F α β) := ⟨\"any\"⟩\n\
         instance [Name α] : Name (α × β) := ⟨Name.name α⟩",
    );
    assert!(matches!(generic[..], [Ty::Prod(..)]), "{generic:?}");
    assert!(!lacking.iter().any(|it| it.contains('×')), "{lacking:?}");
}

#[test]
#[ignore = "needs Lean"]
fn a_fallback_whose_premises_grow_without_end_is_given_up() {
    let (generic, _) = generic_names(
        "instance (priority := low) [Name (List (α × α))] : Name (List α) := ⟨\"half\"⟩\n\
         instance [Inhabited α] : Name (List α) := ⟨\"list\"⟩",
    );
    assert!(generic.iter().any(|it| matches!(it, Ty::List(_))), "{generic:?}");
}

#[test]
#[ignore = "needs Lean"]
fn a_large_interface_does_not_multiply_the_cases_of_a_fallback() {
    const TYPES: usize = 110;
    let mut source = "class Name (α : Type) where name : String\n\
                      instance (priority := low) : Name α := ⟨\"any\"⟩\n\
                      instance [Hashable α] : Name (List α) := ⟨\"list\"⟩\n\
                      structure Bag (α : Type) where item : α\n\
                      instance [Hashable α] : Name (Bag α) := ⟨\"bag\"⟩\n"
        .to_owned();
    source.extend((0..TYPES).map(|n| format!("inductive T{n} where | a | b\n")));
    let krate = Scratch::with(&[("Cart", &source)]);
    krate.run("dump Shop.Cart", 0);
    let interface = krate.dump("Shop/Cart").interface;
    let item =
        |ty: &Ty| if let Ty::List(it) = ty { Some(&interface.types[it.index()]) } else { None };
    let types = interface.instances.iter().map(|it| &interface.types[it.bound.args[0].index()]);
    let once = Vec::from_iter(types.filter_map(item));
    let twice = Vec::from_iter(once.iter().filter_map(|it| item(it)));
    assert!(once.iter().filter(|it| matches!(it, Ty::Named { .. })).count() >= TYPES);
    assert!(twice.contains(&&Ty::Builtin(Builtin::Nat)));
    assert!(!twice.iter().any(|it| matches!(it, Ty::Named { .. })));
    let types = interface.instances.iter().map(|it| &interface.types[it.bound.args[0].index()]);
    let args = types.flat_map(|ty| if let Ty::Named { args, .. } = ty { &args[..] } else { &[] });
    let bagged = Vec::from_iter(args.map(|it| &interface.types[it.index()]));
    assert!(bagged.contains(&&Ty::Builtin(Builtin::Nat)));
    assert!(!bagged.iter().any(|it| matches!(it, Ty::Named { .. })));
}

#[test]
#[ignore = "needs Lean"]
fn a_search_without_end_is_given_up_with_a_short_reason() {
    let source = "class Size (α : Type) where size : Nat\n\
                  instance (priority := low) [Size (α × α)] : Size α := ⟨Size.size (α × α)⟩\n\
                  instance : Size String := ⟨1⟩\n\
                  def sizeHere (α : Type) [Size α] : Nat := Size.size α";
    let krate = Scratch::with(&[("Cart", source)]);
    krate.run("dump Shop.Cart", 0);
    let interface = krate.dump("Shop/Cart").interface;
    let types = interface.instances.iter().map(|it| &interface.types[it.bound.args[0].index()]);
    assert_eq!(Vec::from_iter(types), [&Ty::Builtin(Builtin::String)]);
    for name in ["Size Nat", "Size (List α)"] {
        let omitted = interface.omitted.iter().find(|it| it.name == name).unwrap();
        assert_eq!(omitted.reason, "the search for an instance of `Size` does not end");
    }
    assert!(interface.omitted.iter().all(|it| it.reason.len() < 200));
}
