//! `@[extern]` declarations written in Rust.

use lungo_rt::{IoError, Nat};

mod hosted {
    lungo_rt::lean_module!(
        "Externs/Host",
        externs = {
            "host_now" => super::now,
            "host_read" => super::read,
            // SAFETY: it is pure.
            "host_norm" => unsafe super::norm,
        },
    );
}

mod replaced {
    lungo_rt::lean_module!(
        "Externs/Host",
        only = ["quadruple"],
        externs = {
            // SAFETY: it is pure. It differs from the Lean body, but no proof uses that body.
            "host_double" => unsafe super::tenfold,
        },
    );
}

fn now() -> u64 {
    u64::MAX
}

fn read(path: &str, limit: Nat) -> Result<Vec<u8>, IoError> {
    match path {
        "missing" => Err(IoError::new("no such file")),
        "cursed" => panic!("cursed"),
        _ => Ok(path.bytes().take(limit.try_into().unwrap()).collect()),
    }
}

fn norm(point: &hosted::Point, weights: &[f64]) -> f64 {
    f64::from(point.x) * weights[0] + f64::from(point.y) * weights[1]
}

fn tenfold(n: Nat) -> Nat {
    n * 10
}

#[test]
fn lean_calls_rust() {
    assert_eq!(hosted::stamp("abcdef"), Ok((u64::MAX, Nat::from(3u8))));
    assert_eq!(hosted::stamp("missing"), Err(IoError::new("no such file")));
    assert_eq!(hosted::norms(&[hosted::Point { x: -3, y: 5 }]), [7.0]);
}

#[test]
fn the_lean_body_serves_unless_rust_replaces_it() {
    assert_eq!(hosted::quadruple(1u8), 4);
    assert_eq!(replaced::quadruple(1u8), 100);
}

#[test]
fn an_export_that_needs_a_missing_primitive_costs_only_itself() {
    mod lean {
        lungo_rt::lean_module!("Externs/Kernel");
    }
    assert!(!lean::same_number(3u8));
}

#[test]
fn a_panic_in_an_extern_reaches_the_caller() {
    let panic = std::panic::catch_unwind(|| hosted::stamp("cursed")).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&"cursed"));
    assert_eq!(hosted::stamp("a"), Ok((u64::MAX, Nat::from(1u8))));
}
