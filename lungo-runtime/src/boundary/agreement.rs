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
    /// The instances that mention it, and those on which it can be built. Each table is sorted by the symbols of
    /// its patterns.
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
            if rule.meets(table, same) {
                return true;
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

    /// [`Description::has_overlapping`] for a sorted `table`. rustc interprets this for each rule, and a class can
    /// have a thousand.
    const fn meets(&self, mut table: &[Rule], same: bool) -> bool {
        // The patterns that are left start with the same `depth` symbols as this one.
        let mut depth = 0;
        while table.len() > 1 && self.symbol(depth) >= VARIABLES as u64 {
            let symbol = self.symbol(depth);
            let (open, others) = split(table, depth, VARIABLES as u64 - 1);
            if self.meets_any(open, same) {
                return true;
            }
            table = split(split(others, depth, symbol - 1).1, depth, symbol).0;
            depth += 1;
        }
        self.meets_any(table, same)
    }

    const fn meets_any(&self, mut rules: &[Rule], same: bool) -> bool {
        while let [first, others @ ..] = rules {
            if (first.fingerprint == self.fingerprint) == same
                && overlap(first.pattern, self.pattern)
            {
                return true;
            }
            rules = others;
        }
        false
    }

    /// Past the end of the pattern, it is that of a type parameter.
    const fn symbol(&self, depth: usize) -> u64 {
        if depth < self.pattern.len() { self.pattern[depth].0 } else { 0 }
    }
}

/// The rules of a sorted `table` whose symbol at `depth` is at most `last`, and the others.
const fn split(table: &[Rule], depth: usize, last: u64) -> (&[Rule], &[Rule]) {
    let (mut low, mut high) = (0, table.len());
    while low < high {
        let middle = (low + high) / 2;
        if table[middle].symbol(depth) <= last {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    table.split_at(low)
}

/// Whether some types match both patterns.
const fn overlap(one: Pattern, other: Pattern) -> bool {
    // Most pairs are of different classes.
    one[0].0 == other[0].0
        && Unifier { patterns: [one, other], values: [[None; VARIABLES]; 2] }.unify((0, 0), (1, 0))
}

/// Which pattern a term is in, and where.
type Term = (usize, usize);

struct Unifier<'a> {
    patterns: [Pattern<'a>; 2],
    /// For each pattern, the value of each of its type parameters.
    values: [[Option<Term>; VARIABLES]; 2],
}

impl Unifier<'_> {
    /// `term`, or its value if it is a type parameter that has one, and the entry there.
    const fn resolve(&self, term: Term) -> (Term, u64, usize) {
        let (symbol, size) = self.patterns[term.0][term.1];
        if symbol < VARIABLES as u64
            && let Some(value) = self.values[term.0][symbol as usize]
        {
            return self.resolve(value);
        }
        (term, symbol, size as usize)
    }

    /// The term that follows `term` and its parts.
    const fn next(&self, term: Term) -> Term {
        (term.0, term.1 + 1 + self.patterns[term.0][term.1].1 as usize)
    }

    /// Whether the type parameter `param` of the pattern `side` is in `term`.
    const fn occurs(&self, side: usize, param: u64, term: Term) -> bool {
        let (term, symbol, size) = self.resolve(term);
        let mut part = (term.0, term.1 + 1);
        while part.1 <= term.1 + size {
            if self.occurs(side, param, part) {
                return true;
            }
            part = self.next(part);
        }
        term.0 == side && symbol == param
    }

    const fn unify(&mut self, one: Term, other: Term) -> bool {
        let ((one, first, size), (other, second, _)) = (self.resolve(one), self.resolve(other));
        if first < VARIABLES as u64 {
            if one.0 == other.0 && first == second {
                return true;
            }
            let is_finite = !self.occurs(one.0, first, other);
            self.values[one.0][first as usize] = Some(other);
            return is_finite;
        }
        if second < VARIABLES as u64 {
            return self.unify(other, one);
        }
        let (mut left, mut right) = ((one.0, one.1 + 1), (other.0, other.1 + 1));
        while first == second && left.1 <= one.1 + size {
            if !self.unify(left, right) {
                return false;
            }
            (left, right) = (self.next(left), self.next(right));
        }
        first == second
    }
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
        let cases: [(Pattern, Pattern, bool); 10] = [
            (&[(CLASS, 3), (OPTION, 1), A, A], &[(CLASS, 2), A, A], false),
            (&[(CLASS, 3), (OPTION, 1), A, A], &[(CLASS, 3), (OPTION, 1), A, B], true),
            (
                &[(CLASS, 3), (OPTION, 1), A, A],
                &[(CLASS, 4), (OPTION, 1), A, (OPTION, 1), A],
                false,
            ),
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
    fn a_sorted_table_gives_what_a_scan_does() {
        const PAIR: u64 = 104;
        const PATTERNS: [Pattern; 10] = [
            &[(CLASS - 1, 1), NAT],
            &[(CLASS, 1), A],
            &[(CLASS, 2), (OPTION, 1), A],
            &[(CLASS, 2), (OPTION, 1), NAT],
            &[(CLASS, 2), (OPTION, 1), INT],
            &[(CLASS, 1), NAT],
            &[(CLASS, 3), (PAIR, 2), A, A],
            &[(CLASS, 3), (PAIR, 2), A, INT],
            &[(CLASS, 4), (PAIR, 3), (OPTION, 1), A, NAT],
            &[(CLASS, 3), (PAIR, 2), NAT, INT],
        ];
        for chosen in 0..1 << PATTERNS.len() {
            let patterns = (0..).zip(PATTERNS).filter(|(at, _)| chosen >> at & 1 == 1);
            let table = alloc::vec::Vec::from_iter(
                patterns.map(|(_, pattern)| Rule { pattern, fingerprint: 1 }),
            );
            for pattern in PATTERNS {
                let expected = table.iter().any(|it| overlap(it.pattern, pattern));
                assert_eq!(
                    Rule { pattern, fingerprint: 1 }.meets(&table, true),
                    expected,
                    "{chosen:b} {pattern:?}"
                );
            }
        }
    }

    #[test]
    fn long_patterns_stay_within_the_frames_that_rustc_allows() {
        const fn ending_in(last: (u64, u32)) -> [(u64, u32); 201] {
            let mut pattern = [NAT; 201];
            (pattern[0], pattern[200]) = ((CLASS, 200), last);
            pattern
        }
        const TABLE: [Rule; 2] = [
            Rule { pattern: &ending_in(NAT), fingerprint: 1 },
            Rule { pattern: &ending_in(INT), fingerprint: 2 },
        ];
        assert_eq!(
            const { [TABLE[1].meets(&TABLE, true), TABLE[1].meets(&TABLE, false)] },
            [true, false]
        );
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
