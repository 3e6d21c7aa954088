//! A policy engine with no wrapper in either language: all that is here comes from `lean/Policy.lean`,
//! but for the [`service`] that takes requests from a socket. The documentation of [`Policy::allows`] shows what is proved of it.
//!
//! ```
//! use policy::{Policy, Request};
//!
//! let policy: Policy = serde_json::from_str(r#"[
//!     { "effect": "grant", "rights": 3, "groups": ["staff"] },
//!     { "effect": "deny", "rights": 2, "hours": { "first": 0, "last": 5 } }
//! ]"#)?;
//! let mut request: Request =
//!     serde_json::from_str(r#"{ "groups": ["staff"], "address": 1, "hour": 9, "wanted": 2 }"#)?;
//! assert!(policy.allows(&request));
//!
//! request.hour = 4.try_into()?;
//! assert!(!policy.allows(&request));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A server loads its rules once and asks about them from many threads. A vector is
//! [`Kept`](lungo_rt::Kept) for that, and a handle is [`Shared`](lungo_rt::Shared). No call converts
//! either again, and the threads do not slow each other:
//!
//! ```
//! use lungo_rt::{Kept, Shared};
//! use policy::{Policy, Request, Rule, explain};
//!
//! let rules: Vec<Rule> = serde_json::from_str(r#"[
//!     { "effect": "grant", "rights": 1 },
//!     { "effect": "deny", "rights": 1, "hours": { "first": 0, "last": 5 } }
//! ]"#)?;
//! let rules = Kept::new(&rules);
//! let policy = Shared::new(Policy::mk(&rules));
//!
//! let serve = |hour: u8| {
//!     let request = Request { groups: vec![], address: 1, hour: hour.try_into().unwrap(), wanted: 1 };
//!     if policy.allows(&request) { Ok(()) } else { Err(explain(&rules, &request)) }
//! };
//! let answers = std::thread::scope(|scope| {
//!     [3, 9, 23].map(|hour| scope.spawn(move || serve(hour))).map(|thread| thread.join().unwrap())
//! });
//! assert_eq!(answers, [Err(vec![0u8.into(), 1u8.into()]), Ok(()), Ok(())]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! What breaks an invariant does not get in:
//!
//! ```
//! let hours = |json| serde_json::from_str::<policy::Hours>(json).map_err(|error| error.to_string());
//! assert_eq!(hours(r#"{ "first": 9, "last": 5 }"#).unwrap_err(), "`Hours.mk` requires `first ≤ last`");
//! assert!(hours(r#"{ "first": 9, "last": 24 }"#).is_err());
//! ```
//!
//! Lean's class is the trait [`Condition`], so [`select`] takes any type that has an instance:
//!
//! ```
//! # use policy::{Hours, Request, Subnet, select};
//! let noon = 12.try_into()?;
//! let requests = [Request { groups: vec![], address: 0x0a00_0001, hour: noon, wanted: 1 }];
//! assert_eq!(select(Subnet { base: 0x0a00_0000, length: 8.try_into()? }, &requests), requests);
//! assert_eq!(select(Some(Hours::mk(0.try_into()?, 5.try_into()?)?), &requests), []);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

#[cfg(test)]
mod model;
pub mod service;

lungo_rt::lean_module!(
    "Policy",
    samples = true,
    derive = [serde::Serialize, serde::Deserialize],
    attributes = {
        "Policy" => #[serde(transparent)],
        "Effect" => #[serde(rename_all = "lowercase")] #[cfg_attr(test, derive(proptest_derive::Arbitrary))],
        "Request" => #[cfg_attr(test, derive(arbitrary::Arbitrary))],
        "Subnet" => #[cfg_attr(test, derive(proptest_derive::Arbitrary))],
    },
);
