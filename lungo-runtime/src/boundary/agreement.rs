//! How one expansion makes sure that a type from another is the Lean type that it expects.

/// A generated type that other invocations may use, through the option `with`. `Args` is the tuple of
/// its type arguments.
///
/// # Safety
/// The description is the one that the dump gives for the Lean type or class that this stands for.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a type that `lean_module!` has generated"
)]
pub unsafe trait Described<Args> {
    /// What another invocation compares with its own dump.
    const DESCRIPTION: Description;
}

/// All that code can rely on of a type or a class.
pub struct Description {
    /// A hash for each thing in which two may differ, or zero if the dump does not record it.
    pub fingerprint: [u64; 5],
    /// A hash of the instances that the type's own module declares for it.
    pub own_instances: u64,
    /// The instances that mention it, and those on which it can be built.
    pub instances: &'static [&'static [Rule]],
}

/// An instance.
pub struct Rule {
    /// The class and its arguments.
    pub pattern: Pattern<'static>,
    /// A hash of what Lean answers for those.
    pub fingerprint: u64,
}

/// Terms in prefix order: each symbol, and the number of entries in its parts.
type Pattern<'a> = &'a [(u64, u32)];

/// The symbols below this one are type parameters.
const VARIABLES: usize = 64;

impl Description {
    /// Whether another dump of the same type can have `hash` as this `part` of its fingerprint.
    pub const fn allows(&self, part: usize, hash: u64) -> bool {
        self.fingerprint[part] == hash || self.fingerprint[part] == 0 || hash == 0
    }
    /// Whether it has the instance `rule`, for some of the types that `rule` is for.
    pub const fn confirms(&self, rule: &Rule) -> bool {
        self.has_overlapping(rule, true)
    }

    /// Whether one of its instances applies to some of the same types, and is or is not the `same` as `rule`.
    const fn has_overlapping(&self, rule: &Rule, same: bool) -> bool {
        let mut tables = self.instances;
        while let [table, later @ ..] = tables {
            let mut known = *table;
            while let [first, others @ ..] = known {
                if (first.fingerprint == rule.fingerprint) == same
                    && overlap(first.pattern, rule.pattern)
                {
                    return true;
                }
                known = others;
            }
            tables = later;
        }
        false
    }
}

impl Rule {
    /// Whether none of `descriptions` has another instance for any of the types that this is for.
    pub const fn is_allowed_by(&self, mut descriptions: &[Description]) -> bool {
        while let [first, others @ ..] = descriptions {
            if first.has_overlapping(self, false) {
                return false;
            }
            descriptions = others;
        }
        true
    }
}

/// Whether some types may match both patterns. The answer is exact if one of them has no type parameter.
const fn overlap(one: Pattern, other: Pattern) -> bool {
    meet(one, other) && repeats_agree(one, other) && repeats_agree(other, one)
}

const fn is_variable(symbol: u64) -> bool {
    symbol < VARIABLES as u64
}

/// The entries at the start of two patterns that stand for each other, and what follows them.
const fn step<'a>(one: Pattern<'a>, other: Pattern<'a>) -> [(Pattern<'a>, Pattern<'a>); 2] {
    let is_whole = is_variable(one[0].0) || is_variable(other[0].0);
    let (own, others) = if is_whole { (one[0].1 as usize, other[0].1 as usize) } else { (0, 0) };
    [one.split_at(1 + own), other.split_at(1 + others)]
}

/// Whether the two have the same symbols wherever neither has a type parameter.
const fn meet<'a>(mut one: Pattern<'a>, mut other: Pattern<'a>) -> bool {
    while let ([(first, _), ..], [(second, _), ..]) = (one, other) {
        if *first != *second && !is_variable(*first) && !is_variable(*second) {
            return false;
        }
        [(_, one), (_, other)] = step(one, other);
    }
    true
}

/// Whether `other` can have the same type at all the places where `one` has the same type parameter.
const fn repeats_agree<'a>(mut one: Pattern<'a>, mut other: Pattern<'a>) -> bool {
    let mut values: [Pattern; VARIABLES] = [&[]; VARIABLES];
    while let ([(symbol, _), ..], [_, ..]) = (one, other) {
        let value;
        [(_, one), (value, other)] = step(one, other);
        if is_variable(*symbol) {
            if !meet(values[*symbol as usize], value) {
                return false;
            }
            values[*symbol as usize] = value;
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLASS: u64 = 100;
    const OPTION: u64 = 101;
    const NAT: (u64, u32) = (102, 0);
    const INT: (u64, u32) = (103, 0);
    const A: (u64, u32) = (0, 0);
    const B: (u64, u32) = (1, 0);

    #[test]
    fn patterns_overlap_in_both_directions() {
        let cases: [(Pattern, Pattern, bool); 7] = [
            (&[(CLASS, 2), (OPTION, 1), A], &[(CLASS, 3), (OPTION, 2), (OPTION, 1), NAT], true),
            (&[(CLASS, 2), (OPTION, 1), A], &[(CLASS, 1), NAT], false),
            (&[(CLASS, 2), A, INT], &[(CLASS, 3), (OPTION, 1), NAT, NAT], false),
            (&[(CLASS, 2), A, INT], &[(CLASS, 3), (OPTION, 1), NAT, B], true),
            (&[(CLASS, 2), A, A], &[(CLASS, 2), NAT, INT], false),
            (&[(CLASS, 2), A, A], &[(CLASS, 2), NAT, NAT], true),
            (&[(CLASS, 1), A], &[(OPTION, 1), A], false),
        ];
        for (one, other, expected) in cases {
            assert_eq!(
                [overlap(one, other), overlap(other, one)],
                [expected; 2],
                "{one:?} {other:?}"
            );
        }
    }

    #[test]
    fn a_special_instance_contradicts_the_general_rule() {
        const GENERAL: Rule = Rule { pattern: &[(CLASS, 2), (OPTION, 1), A], fingerprint: 1 };
        let known =
            [Description { fingerprint: [0; 5], own_instances: 0, instances: &[&[], &[GENERAL]] }];
        let closed = |fingerprint| Rule { pattern: &[(CLASS, 2), (OPTION, 1), NAT], fingerprint };
        assert!(closed(1).is_allowed_by(&known) && known[0].confirms(&closed(1)));
        assert!(!closed(2).is_allowed_by(&known) && !known[0].confirms(&closed(2)));
        let unrelated = Rule { pattern: &[(CLASS, 1), NAT], fingerprint: 1 };
        assert!(unrelated.is_allowed_by(&known) && !known[0].confirms(&unrelated));
    }
}
