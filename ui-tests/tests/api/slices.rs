//! Slices of machine numbers cross unboxed. Boxed, a million bytes would take eight times the memory.

use lungo_rt::{Kept, Limits, Nat, Stopped};

mod lean {
    lungo_rt::lean_module!("Types/Slices", keep = ["raised"], samples = true);
}

const MILLION: usize = 1_000_000;

fn in_little_memory<T>(call: impl FnOnce() -> T) -> Result<T, Stopped> {
    Limits::new().memory(4 * MILLION).run(call)
}

#[test]
fn a_slice_takes_no_more_memory_in_lean() {
    let (bytes, size) = (vec![200; MILLION], Nat::from(MILLION));
    assert_eq!(in_little_memory(|| lean::count(&vec![true; MILLION])), Ok(size.clone()));
    assert_eq!(in_little_memory(|| lean::same(&bytes) == bytes), Ok(true));
    assert_eq!(in_little_memory(|| lean::to_bytes(&bytes) == bytes), Ok(true));
    assert_eq!(in_little_memory(|| lean::raised(&bytes).to_rust()), Ok(vec![201]));
    assert_eq!(
        in_little_memory(|| lean::tagged(&bytes, &[u64::MAX])),
        Ok((vec![u64::MAX], size.clone()))
    );
    assert_eq!(in_little_memory(|| lean::labelled(7u8, &bytes)), Ok((7, size.clone())));
    // SAFETY: it only reads the size.
    assert_eq!(in_little_memory(|| unsafe { lean::unchecked(&bytes) }), Ok(size.clone()));
    let weights = lean::Weights { scale: 1u8.into(), names: Vec::new() };
    assert_eq!(in_little_memory(|| weights.weigh(&bytes)), Ok(size));
    let refuse = |size: Nat| Err(lungo_rt::IoError::new(size.to_string()));
    assert_eq!(
        in_little_memory(|| lean::told(&bytes, refuse).unwrap_err().to_string()),
        Ok("1000000".into())
    );
}

#[test]
fn an_array_that_ends_in_a_structure_is_boxed() {
    assert_eq!(in_little_memory(|| lean::tagged(&[], &vec![0; MILLION]).1), Err(Stopped::Memory));
}

#[test]
fn a_kept_array_and_a_slice_may_be_mixed() {
    let words = Kept::<Vec<u64>>::new(&[4, 5]);
    assert_eq!(lean::tagged(&[1, 2, 3], &words), (vec![4, 5], 3u8.into()));
    assert_eq!(lean::tagged(&Kept::<Vec<u8>>::new(&[1]), &[6]), (vec![6], 1u8.into()));
}
