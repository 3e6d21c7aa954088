//! `ShareCommon`: making the equal parts of a value one object.

use super::hash::{mix, murmur};
use super::primitives;
use crate::object::kind::{Pair, StateFactory};
use crate::object::parts::parts;
use crate::object::{Own, Ref};
use crate::platform::Table;
use alloc::vec;
use alloc::vec::Vec;
use core::mem;

/// The memory of a traversal.
trait Tables {
    /// What `original` became, if it was seen before.
    fn recall(&mut self, original: Ref<'_>) -> Option<Own>;
    /// The one object equal to `candidate`, which is what `original` becomes.
    fn intern(&mut self, original: Ref<'_>, candidate: Own) -> Own;
}

/// Interns every object of `root`, children first, without recursion.
fn share_common(root: Ref<'_>, tables: &mut impl Tables) -> Own {
    let mut todo = vec![(root, false)];
    let mut done: Vec<Own> = Vec::new();
    while let Some((value, children_done)) = todo.pop() {
        let result = match parts(value) {
            None => value.to_own(),
            Some(parts) if children_done => {
                let children = done.drain(done.len() - parts.children().len()..);
                let old = parts.children().iter().map(|child| child.raw());
                let same = children.as_slice().iter().map(Own::raw).eq(old);
                tables.intern(value, if same { value.to_own() } else { parts.rebuilt(children) })
            }
            Some(_) if let Some(known) = tables.recall(value) => known,
            Some(parts) => {
                todo.push((value, true));
                todo.extend(parts.children().iter().rev().map(|&child| (child, false)));
                continue;
            }
        };
        done.push(result);
    }
    done.pop().expect("the root has a result")
}

/// Tables for one call, during which the originals stay alive.
#[derive(Default)]
struct Transient {
    seen: Table<usize, Own>,
    /// By hash, or the next free number after it.
    interned: Table<u64, Own>,
}

impl Tables for Transient {
    fn recall(&mut self, original: Ref<'_>) -> Option<Own> {
        self.seen.get(&original.raw().bits()).cloned()
    }

    fn intern(&mut self, original: Ref<'_>, candidate: Own) -> Own {
        let mut key = hash(candidate.lend());
        let result = loop {
            let known = self.interned.entry(key).or_insert_with(|| candidate.clone());
            if eq(known.lend(), candidate.lend()) {
                break known.clone();
            }
            key = key.wrapping_add(1);
        };
        self.seen.insert(original.raw().bits(), result.clone());
        result
    }
}

/// A `ShareCommon.State`: a Lean map and a Lean set, with the `StateFactoryImpl` that works them.
struct State<'a> {
    factory: Ref<'a, StateFactory>,
    map: Own,
    set: Own,
}

impl Tables for State<'_> {
    fn recall(&mut self, original: Ref<'_>) -> Option<Own> {
        self.factory.map_find().to_own().call([self.map.clone(), original.to_own()]).into_option()
    }

    fn intern(&mut self, original: Ref<'_>, candidate: Own) -> Own {
        let known = self.factory.set_find().to_own().call([self.set.clone(), candidate.clone()]);
        let result = known.into_option().unwrap_or_else(|| {
            let set = mem::replace(&mut self.set, Own::UNIT);
            self.set = self.factory.set_insert().to_own().call([set, candidate.clone()]);
            candidate
        });
        let map = mem::replace(&mut self.map, Own::UNIT);
        self.map =
            self.factory.map_insert().to_own().call([map, original.to_own(), result.clone()]);
        result
    }
}

primitives! {
    all [SeesAddresses];

    "lean_sharecommon_eq" => fn eq(a: Ref<'_>, b: Ref<'_>) -> bool {
        a.raw() == b.raw() || parts(a).is_some_and(|a| Some(a) == parts(b))
    }

    "lean_sharecommon_hash" => fn hash(value: Ref<'_>) -> u64 {
        match parts(value).map(|parts| parts.contents()) {
            Some((tag, children, bytes)) => murmur(bytes, murmur(children, tag.into())),
            None => mix(0, value.raw().bits() as u64),
        }
    }

    "lean_sharecommon_quick" => fn quick(value: Ref<'_>) -> Own {
        share_common(value, &mut Transient::default())
    }

    "lean_state_sharecommon" => fn with_state(factory: Ref<'_, StateFactory>, state: Own<Pair>, value: Ref<'_>) -> Own {
        let [map, set] = state.into_both();
        let mut state = State { factory, map, set };
        let result = share_common(value, &mut state);
        Own::ctor(0, [result, Own::ctor(0, [state.map, state.set])])
    }
}
