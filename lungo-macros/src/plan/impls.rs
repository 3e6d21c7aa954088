//! Which of Rust's traits a type gets from the members that the dump has for its Lean instances.

use lungo_ir::interface::{DefId, Kind, Role, Ty, TyId};
use lungo_ir::naming::{Form, Item};

use super::data::{default_of, hides_data, plain_form, visible};
use super::decide::Decisions;
use super::represent::is_checked;
use super::share;
use crate::input::options::Options;
use crate::model::{Bound, Debugging, Displaying, Equality, FunctionId, Generator, Impl, ImplKind};

/// What the functions at `members` need of the type parameters.
pub fn member_bounds(plan: &Decisions, members: &[usize]) -> Vec<Bound> {
    let needs = |index: &usize| {
        let own = plan.function(*index).signature.bounds().map(|bound| plan.types().bound(bound));
        own.chain(share::open_agreements(plan, *index).into_iter().map(|(bound, _)| bound))
    };
    members.iter().flat_map(needs).collect()
}

/// The type in the array or the option that the member at `index` gives.
pub fn item_of(plan: &Decisions, index: usize) -> Option<TyId> {
    plan.ty(plan.function(index).signature.result).parts().first().copied()
}

/// The traits of `id` that do not come from a derive.
pub fn impls(plan: &Decisions, id: DefId) -> Vec<Impl> {
    let (types, mut all) = (plan.types(), Vec::from_iter(debug(plan, id)));
    let member = |role: Role| plan.member(id, role);
    let mut add = |members: &[usize], kind| {
        all.push(Impl {
            is_recursive: plan.nesting.is_recursive(id),
            subject: types.subject(id),
            bounds: member_bounds(plan, members),
            kind,
        });
    };

    match (member(Role::ToString), plan.nesting.is_error(id)) {
        (Some(text), _) => add(&[text], ImplKind::Display(Displaying::Text(FunctionId(text)))),
        (None, true) => add(&[], ImplKind::Display(Displaying::AsDebug)),
        (None, false) => {}
    }
    if plan.nesting.is_error(id) {
        add(&[], ImplKind::Error);
    }

    let (compare, is_total) = (member(Role::Compare), !plan.nesting.has_float(id));
    if let Some(test) = member(Role::Equal).or(compare) {
        let equality = if Some(test) == compare { Equality::Compare } else { Equality::Equal };
        add(&[test], ImplKind::PartialEq(equality(FunctionId(test))));
        if is_total {
            add(&[test], ImplKind::Eq);
        }
        if let Some(compare) = compare {
            add(&[test, compare], ImplKind::PartialOrd(FunctionId(compare)));
            if is_total && !is_checked(plan.function(compare)) {
                add(&[test, compare], ImplKind::Ord(FunctionId(compare)));
            }
        }
    }
    member(Role::Hash).into_iter().for_each(|it| add(&[it], ImplKind::Hash(FunctionId(it))));
    default_of(plan, id).into_iter().for_each(|it| add(&[it], ImplKind::Default(FunctionId(it))));

    let with_item = |role: Role| Some((member(role)?, item_of(plan, member(role)?)?));
    if let Some((items, item)) = with_item(Role::Items) {
        let method = plan.names.of(Item::Added(Some(id), "iter"));
        add(&[items], ImplKind::Items { items: FunctionId(items), method, item: types.of(item) });
    } else if let Some((next, step)) = with_item(Role::Next)
        && let Ty::Prod(found, _) = plan.ty(step)
        && let Ty::Option(item) = plan.ty(*found)
    {
        add(&[next], ImplKind::Iterator { next: FunctionId(next), item: types.of(*item) });
    }
    if let Some(index) = member(Role::Insert) {
        let (function, insert) = (plan.function(index), FunctionId(index));
        let others =
            (0..).zip(&function.signature.params).filter(|(at, _)| Some(*at) != function.receiver);
        let last = others.filter_map(|(_, param)| Some((param.place, param.ty?))).max();
        for item in last.map(|(_, ty)| types.of(ty)).into_iter() {
            add(&[index], ImplKind::Extend { insert, item: item.clone() });
            if let Some(empty) = member(Role::Empty) {
                add(
                    &[index, empty],
                    ImplKind::FromIterator { insert, empty: FunctionId(empty), item },
                );
            }
        }
    }
    for role in [Role::Widen, Role::Narrow, Role::Coerce] {
        let Some(index) = member(role) else { continue };
        add(
            &[index],
            ImplKind::From { convert: FunctionId(index), is_borrowed: role == Role::Coerce },
        );
    }
    if let Some(&Some(builder)) = plan.builders.get(&id) {
        generators(plan.options)
            .for_each(|it| add(&[builder.function.0], ImplKind::Arbitrary(builder, it)));
    }

    if let (Some(text), Some(plain)) = (member(Role::ToString), plain_form(plan, id)) {
        let kind = ImplKind::Display(Displaying::AsHandle {
            handle: types.subject(id),
            from_plain: plain.from_plain,
        });
        all.push(Impl {
            is_recursive: plan.nesting.is_recursive(id),
            subject: types.plain_subject(id),
            bounds: member_bounds(plan, &[text]),
            kind,
        });
    }
    all
}

/// The libraries whose `Arbitrary` is under `derive`.
fn generators(options: &Options) -> impl Iterator<Item = Generator> {
    let derives = options
        .derive
        .iter()
        .filter(|path| path.segments.last().is_some_and(|it| it.ident == "Arbitrary"));
    derives.map(|path| match path.segments[0].ident.to_string().starts_with("proptest") {
        true => Generator::Proptest,
        false => Generator::Arbitrary,
    })
}

fn debug(plan: &Decisions, id: DefId) -> Option<Impl> {
    let def = plan.def(id);
    // A type that holds this one can ask no more of its parameters than this one's own instances.
    let items = plan.member(id, Role::Items).filter(|index| {
        def.kind == Kind::Collection
            && plan.function(*index).signature.bounds().all(|it| def.bounds.contains(it))
    });
    let debugging = match (plan.member(id, Role::Repr), items, &def.ctors[..]) {
        _ if plan.boundary.form(id) == Form::Plain => return None,
        (Some(repr), ..) if def.params == 0 => Debugging::Text(FunctionId(repr)),
        (_, Some(items), _) => Debugging::Items(FunctionId(items)),
        (.., []) => Debugging::Fields { getters: Vec::new(), is_exhaustive: false },
        (.., [ctor]) if def.structure => Debugging::Fields {
            getters: visible(ctor)
                .map(|(position, _)| plan.names.of(Item::Getter(id, position)))
                .collect(),
            is_exhaustive: !hides_data(ctor),
        },
        _ => Debugging::View(plan.names.of(Item::Added(Some(id), "view"))),
    };
    let bounds = share::reading_bounds(plan, &def.bounds);
    Some(Impl {
        is_recursive: plan.nesting.is_recursive(id),
        subject: plan.types().subject(id),
        bounds,
        kind: ImplKind::Debug(debugging),
    })
}
