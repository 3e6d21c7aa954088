//! Dumps of one invocation that differ in what only a hash shows.

use quote::quote;

use super::{dump, model};

#[test]
fn the_layout_of_what_a_type_mentions_is_compared_where_both_dumps_record_it() {
    let linked = |layout: Option<u64>| {
        let mut dumps = [dump("lean-ir/Agreement/Key"), dump("lean-ir/Agreement/User")];
        dumps[0].interface.defs.iter_mut().for_each(|def| def.layout = layout);
        model(&mut dumps, &quote!()).map(drop)
    };
    assert_eq!(linked(None), Ok(()));
    let error = linked(Some(1)).unwrap_err();
    assert!(
        error.contains("about `Key`\nnote: they differ in the constructors or fields of a type"),
        "{error}"
    );
}
