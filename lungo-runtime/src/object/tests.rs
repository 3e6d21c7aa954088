//! Tests of the object layer. A [`Probe`] shows when, and how often, a value is freed.

use super::count::CROWDED;
use super::*;
use std::sync::Arc;

struct Probe(#[expect(dead_code, reason = "held until dropped")] Arc<()>);

impl Opaque for Probe {}

fn probe(alive: &Arc<()>) -> Own {
    Own::external(Probe(Arc::clone(alive))).any()
}

fn on_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(64 << 10).spawn(test).unwrap().join().unwrap();
}

#[test]
fn deep_values_of_every_kind_are_marked_and_freed_in_constant_stack() {
    struct Link(Own);
    // SAFETY: `trace` shows its one value.
    unsafe impl External for Link {
        fn trace(&self, visit: &mut dyn FnMut(Ref<'_>)) {
            visit(self.0.lend());
        }
    }
    let wrappers: [fn(Own, Own) -> Own; 4] = [
        |inner, leaf| Own::ctor(0, [inner, leaf]),
        |inner, leaf| Own::ctor(0, [leaf, inner]),
        |inner, leaf| [inner, leaf].into_iter().collect::<Own<Array>>().any(),
        |inner, leaf| Own::external(Link(Own::ctor(0, [inner, leaf]))).any(),
    ];
    for wrap in wrappers {
        on_small_stack(move || {
            let alive = Arc::new(());
            let deep = (0..50_000).fold(Own::UNIT, |inner, _| wrap(inner, probe(&alive))).share();
            assert_eq!(Arc::strong_count(&alive), 50_001);
            on_small_stack(move || drop(deep));
            assert_eq!(Arc::strong_count(&alive), 1);
        });
    }
}

#[test]
fn a_count_that_leaves_its_range_never_frees() {
    for start in [i32::MAX, CROWDED + 1] {
        let alive = Arc::new(());
        let value = Own::ctor(0, [probe(&alive).share().into_own()]);
        // SAFETY: this pretends that many more references exist.
        unsafe { value.raw().set_count(start) };
        drop([value.clone(), value.clone(), value.clone()]);
        // SAFETY: the value is live.
        let before = unsafe { value.raw().count() };
        let raw = value.into_raw();
        // SAFETY: it is persistent now.
        let after = unsafe {
            raw.dec();
            raw.count()
        };
        assert_eq!(before, after);
        assert_eq!(Arc::strong_count(&alive), 2);
    }
}

#[test]
fn boxed_numbers_come_back_bit_for_bit() {
    for shift in 0..64 {
        for bits in [1u64 << shift, (1 << shift) - 1, !(1 << shift), 0x3ff0 << 48 | 1 << shift] {
            let (integer, float) = (bits.to_own(), f64::from_bits(bits).to_own());
            // SAFETY: each was boxed as that type.
            let back = unsafe { (u64::unbox(integer.raw()), f64::unbox(float.raw()).to_bits()) };
            assert_eq!(back, (bits, bits));
        }
    }
}

#[test]
fn an_array_frees_the_objects_among_its_boxed_numbers() {
    let alive = Arc::new(());
    // These words are even, but no addresses.
    let numbers = [u64::MAX, u64::MAX - 1, u64::MAX - 2];
    for (len, period) in [(20, 3), (1000, 7), (1000, 97), (1000, 999)] {
        let mut array = Own::<Array>::with_capacity(len);
        for index in 0..len {
            array.push(if index % period == 0 {
                probe(&alive)
            } else {
                numbers[index % 3].to_own()
            });
        }
        let shared = array.share();
        assert_eq!(Arc::strong_count(&alive), 1 + len.div_ceil(period));
        drop(shared);
        assert_eq!(Arc::strong_count(&alive), 1);
    }
}

#[test]
fn a_closure_takes_its_arguments_in_any_grouping() {
    const ARITY: usize = 20;
    let digits = |args: [Own; ARITY]| {
        let text: String = args.iter().map(|arg| format!("{} ", arg.raw().untag())).collect();
        Own::from_text(&text).any()
    };
    let args: Vec<Obj> = (0..ARITY).map(Obj::tagged).collect();
    let expected: String = (0..ARITY).map(|index| format!("{index} ")).collect();
    for group in 1..=ARITY {
        // SAFETY: the function takes any twenty values and returns a string.
        let result = unsafe {
            let start = Own::from_fn(digits).into_raw();
            Own::<Str>::from_raw(
                args.chunks(group).fold(start, |partial, args| partial.apply(args)),
            )
        };
        assert_eq!(result.lend().as_str(), expected);
    }
}

#[test]
fn a_large_array_with_one_shared_reference_is_updated_in_place() {
    let mut array: Own<Array> = (0..1000).map(Own::tagged).collect();
    let address = array.raw();
    for index in 0..1000 {
        array = array.share().into_own();
        // SAFETY: the index is in bounds.
        unsafe { array.replace(index, Own::from_text("new").any()) };
        assert_eq!(array.raw(), address);
        let element = array.lend().elements()[index];
        // SAFETY: both are objects.
        unsafe { assert!(array.raw().is_local() || !element.raw().is_local()) };
    }
}

#[test]
fn a_shared_buffer_is_copied_before_it_changes() {
    let original = Own::from_text("añ");
    let mut changed = original.clone();
    changed.push_str(&"ü".repeat(1000));
    assert_eq!((original.lend().as_str(), original.lend().char_count()), ("añ", 2));
    assert_eq!((changed.lend().len(), changed.lend().char_count()), (2003, 1002));
}

#[test]
fn a_constructor_may_have_more_fields_than_a_byte_counts() {
    let alive = Arc::new(());
    let wide = |_| Own::ctor_with(7, std::array::from_fn::<_, 512, _>(|_| probe(&alive)), &[9]);
    let value = Own::ctor(0, std::array::from_fn::<_, 256, _>(wide)).share();
    assert_eq!(Arc::strong_count(&alive), 1 + 256 * 512);
    // SAFETY: this is the layout above.
    assert_eq!(unsafe { value.lend().raw().field(255).scalar_bytes()[0] }, 9);
    std::thread::spawn(|| drop(value)).join().unwrap();
    assert_eq!(Arc::strong_count(&alive), 1);
}

#[test]
fn each_word_that_could_be_an_address_is_found_at_its_place() {
    for place in 0..64 {
        let mut words = std::array::from_fn(|index| index << 8 | (1 + index % 7));
        assert_eq!(scalar::addresses_among(&words), 0);
        for bit in (0..usize::BITS).map(|bit| 1 << bit) {
            words[place] = bit;
            let is_address = bit & crate::heap::ZERO_BITS == 0;
            assert_eq!(scalar::addresses_among(&words), u64::from(is_address) << place);
        }
        words[place] = !crate::heap::ZERO_BITS;
        assert_eq!(scalar::addresses_among(&words), 1 << place);
    }
}
