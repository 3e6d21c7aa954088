//! A second engine, written in Rust to another plan, against Lean's on generated policies.

use lungo_rt::Fin;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use proptest_derive::Arbitrary;
use serde_json::{Value, from_value, json};

use crate::{Effect, Policy, Request, Subnet};

#[derive(Arbitrary, Debug)]
struct Rule {
    effect: Effect,
    rights: u8,
    #[proptest(strategy = "proptest::option::of(groups())")]
    groups: Option<Vec<String>>,
    subnet: Option<Subnet>,
    hours: Option<[Fin<24>; 2]>,
}

fn groups() -> impl Strategy<Value = Vec<String>> {
    vec("[a-d]", 0..4)
}

impl Rule {
    fn span(&self) -> Option<(Fin<24>, Fin<24>)> {
        self.hours.map(|[one, other]| (one.min(other), one.max(other)))
    }

    fn json(&self) -> Value {
        let Rule { effect, rights, groups, subnet, .. } = self;
        let hours = self.span().map(|(first, last)| json!({ "first": first, "last": last }));
        json!({ "effect": effect, "rights": rights, "groups": groups, "subnet": subnet, "hours": hours })
    }

    fn applies(&self, request: &Request) -> bool {
        let is_inside = |net: &Subnet| {
            u64::from((net.base ^ request.address).leading_zeros()) >= net.length.get()
        };
        self.groups.as_ref().is_none_or(|all| all.iter().any(|it| request.groups.contains(it)))
            && self.subnet.as_ref().is_none_or(is_inside)
            && self.span().is_none_or(|(first, last)| (first..=last).contains(&request.hour))
    }
}

/// Decides each right by itself.
fn allows(rules: &[Rule], request: &Request) -> bool {
    (0..8).map(|bit| 1 << bit).filter(|right| request.wanted & right != 0).all(|right| {
        let about = rules.iter().filter(|rule| rule.rights & right != 0 && rule.applies(request));
        let effects: Vec<_> = about.map(|rule| rule.effect).collect();
        !effects.is_empty() && !effects.contains(&Effect::Deny)
    })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(2000) })]

    #[test]
    fn the_engines_agree(
        rules in vec(any::<Rule>(), 0..8),
        groups in groups(),
        (distance, scale, hour, bits) in (any::<u32>(), 0..32, any::<Fin<24>>(), [0..8_u8, 0..8]),
    ) {
        // An address at random would lie in hardly any subnet.
        let near = rules.iter().find_map(|rule| rule.subnet.as_ref()).map_or(0, |net| net.base);
        let request = Request { groups, address: near ^ (distance >> scale), hour, wanted: 1 << bits[0] | 1 << bits[1] };
        let policy: Policy = from_value(rules.iter().map(Rule::json).collect())?;
        prop_assert_eq!(policy.allows(&request), allows(&rules, &request));
    }
}

/// A fuzzer's bytes make requests, and no byte makes an hour that the type rules out.
#[test]
fn a_request_can_be_made_from_any_bytes() {
    let hour = |byte: u8| {
        // The first byte ends the list of groups.
        let bytes = [&[0][..], &[byte; 64]].concat();
        arbitrary::Unstructured::new(&bytes).arbitrary::<Request>().unwrap().hour.get()
    };
    let hours: std::collections::BTreeSet<_> = (0..=u8::MAX).map(hour).collect();
    assert_eq!((hours.first(), hours.last()), (Some(&0), Some(&23)));
}
