//! Which traits of a recursive plain type are written out, since their derives would overflow the stack.

use super::attributes::says;
use super::decide::Decisions;
use crate::model::{Data, Deep};

/// With these attributes, serde's derive may put other bounds on a type parameter than the trait that is derived.
const CHANGES_BOUNDS: [&str; 4] = ["bound", "default", "skip", "skip_deserializing"];

/// The traits of `data` that must be written out. This removes them from its derives.
pub fn deep(plan: &Decisions, data: &mut Data) -> Deep {
    let options = plan.options;
    let is_derived_as_usual = data.subject.generics.is_empty()
        || !data.all_attributes().any(|attributes| says(options, attributes, &CHANGES_BOUNDS));
    let mut take = |name: &str, is_meant: &dyn Fn(&syn::Path) -> bool| {
        let derive = options.derive_named(name).filter(|it| is_meant(&options.derive[*it]))?;
        Some(data.derives.remove(data.derives.iter().position(|it| *it == derive)?))
    };
    // Other crates have derives of the same names.
    let is_serdes = |path: &syn::Path| {
        is_derived_as_usual
            && path.segments.iter().rev().nth(1).is_some_and(|it| it.ident == "serde")
    };
    Deep {
        is_partially_ordered: take("PartialOrd", &|_| true).is_some(),
        is_ordered: take("Ord", &|_| true).is_some(),
        writes: take("Serialize", &is_serdes),
        reads: take("Deserialize", &is_serdes),
    }
}
