//! Tests the rules that need a witness. A pass runs on one of its snapshots, and then a primitive is exchanged for
//! another operation, so that the same witness is false.

use crate::passes::{Context, PASSES};
use crate::pipeline;
use crate::ssa::{FnId, Op, Program, Returns, Witness, parse};
use lungo_ir::code::DeclId;
use std::collections::BTreeSet;

/// An operation that has an effect.
const ACTION: Op = Op::Foreign(DeclId(0));

fn exchange(program: &mut Program, exchanges: &[(&str, Op)]) {
    let blocks = program.functions.values_mut().flat_map(|it| it.blocks.values_mut());
    for inst in blocks.flat_map(|block| &mut block.insts) {
        if let Some((_, op)) = exchanges.iter().find(|it| Op::primitive(it.0) == inst.op) {
            inst.op = op.clone();
        }
    }
}

/// The program that `snapshot` starts from.
fn snapshot_text(snapshot: &str) -> String {
    let path = format!("{}/snapshots/{snapshot}.ssa", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(path).unwrap().split("-- After").next().unwrap().to_owned()
}

/// Whether the validator accepts the pass's work on `snapshot`, after the exchanges in the old and in the new program.
fn is_accepted(snapshot: &str, old: &[(&str, Op)], new: &[(&str, Op)]) -> bool {
    let mut before = parse::program(&snapshot_text(snapshot));
    let (mut after, spared) = (before.clone(), BTreeSet::new());
    let pass = PASSES.iter().find(|it| snapshot.split('.').next() == Some(it.name)).unwrap();
    let witness = pipeline::run(pass, &mut after, Context::new(&spared, None)).ok().unwrap();
    exchange(&mut before, old);
    exchange(&mut after, new);
    super::program(&before, &after, &witness).next().is_none()
}

fn in_both(snapshot: &str, exchanges: &[(&str, Op)]) -> bool {
    is_accepted(snapshot, exchanges, exchanges)
}

#[test]
fn only_one_of_a_producer_and_its_consumer_may_have_effects() {
    let (producer, consumer) = (("lean_nat_land", ACTION), ("lean_nat_add", ACTION));
    assert!(in_both("fuse.gathered", std::slice::from_ref(&producer)));
    assert!(in_both("fuse.gathered", std::slice::from_ref(&consumer)));
    assert!(!in_both("fuse.gathered", &[producer, consumer]));
}

#[test]
fn a_consumer_that_ends_early_may_not_skip_effects() {
    assert!(in_both("fuse.recursive", &[("lean_nat_dec_eq", ACTION)]));
    assert!(!in_both("fuse.recursive", &[("lean_array_fget", ACTION)]));
}

#[test]
fn a_producer_must_return_what_it_has_gathered() {
    assert!(!is_accepted(
        "fuse.gathered",
        &[("list.reverse_onto", Op::primitive("lean_nat_add"))],
        &[]
    ));
    assert!(!is_accepted(
        "fuse.gathered",
        &[],
        &[("lean_nat_land", Op::primitive("lean_nat_lor"))]
    ));
}

#[test]
fn only_the_terms_of_a_sum_may_be_reordered() {
    assert!(in_both("accumulate.tree", &[]));
    assert!(!in_both("accumulate.tree", &[("lean_nat_add", Op::primitive("lean_nat_sub"))]));
}

#[test]
fn an_unboxed_array_and_a_reduced_product_have_the_old_values() {
    assert!(!is_accepted(
        "unbox.table",
        &[],
        &[("lean_uint32_add", Op::primitive("lean_uint32_sub"))]
    ));
    assert!(!is_accepted(
        "unbox.table",
        &[],
        &[("u32.lean_array_set", Op::primitive("u32.lean_array_fset"))]
    ));
    assert!(!is_accepted(
        "products.horner",
        &[],
        &[("nat.mul_add_mod", Op::primitive("int.mul_add_emod"))]
    ));
}

#[test]
fn a_length_is_known_only_behind_its_test() {
    assert!(in_both("evaluate.measured", &[]));
    assert!(!in_both(
        "evaluate.measured",
        &[("array.measure", Op::Unbox(crate::ssa::Type::USize))]
    ));
}

#[test]
fn an_array_is_made_again_only_where_its_length_has_been_tested() {
    assert!(in_both("vectors.rounds", &[]));
    for test in [Op::Unbox(crate::ssa::Type::USize), Op::primitive("lean_array_size")] {
        assert!(!is_accepted("vectors.rounds", &[], &[("array.measure", test)]));
    }
}

#[test]
fn only_what_no_caller_reads_may_be_dropped_at_an_early_return() {
    let accepts = |snapshot: &str, (old, new): (&str, &str)| {
        let text = snapshot_text(snapshot);
        assert!(text.contains(old));
        let (before, after) = (parse::program(&text), parse::program(&text.replace(old, new)));
        let results = [(FnId(1), Returns::Early)].into();
        super::program(&before, &after, &Witness { results, ..Witness::default() }).next().is_none()
    };
    let variables = ("alloc[0/2] x7 x8", "alloc[0/2] x7 #0");
    assert!(accepts("early_return.update", variables));
    assert!(!accepts("early_return.read", variables));
    assert!(!accepts("early_return.looked", variables));
    assert!(!accepts("early_return.update", ("alloc[0/2] #0 x0", "alloc[0/2] #0 #0")));
    assert!(!accepts("early_return.update", ("alloc[1/1] x6", "alloc[1/1] x0")));
}
