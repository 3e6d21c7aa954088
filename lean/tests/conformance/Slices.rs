#![cfg_attr(target_os = "none", no_std, no_main)]

extern crate alloc;

use alloc::{format, string::ToString, vec::Vec};
use lungo_rt::{IoError, Kept};

mod lean {
    lungo_rt::lean_module!("Slices", except = ["main"]);
}

/// Calls a function with its first argument as a slice and as a `Kept`, which must agree.
macro_rules! call {
    ($function:ident($first:expr $(, $other:expr)*)) => {{
        let first = $first.to_vec();
        let answer = lean::$function(&first[..] $(, $other)*);
        assert_eq!(answer, lean::$function(&Kept::<Vec<_>>::new(&first) $(, $other)*));
        answer
    }};
}

fn each<A: Copy, B>(items: &[A], convert: impl Fn(A) -> B) -> Vec<B> {
    items.iter().copied().map(convert).collect()
}

fn calls(n: u64) -> Result<(), IoError> {
    let words = Vec::from_iter((0..n).map(|i| i.wrapping_mul(0x8000_0000_0000_0004).wrapping_add(0x1_0000_0008)));
    let (cells, bytes) = (each(&words, |it| (it as u32).wrapping_sub(9)), each(&words, |it| (it as u8).wrapping_mul(33)));
    let floats = each(&words, |it| f64::from_bits((it.wrapping_mul(0x7001) | 1 << 52) & 0xDFFF_FFFF_FFFF_FFFF));
    let halves = each(&words, |it| (it as u16).wrapping_sub(9));
    lean::say(&format!("{} {:?} {:?}", call!(total(words)), call!(stirred(words, 8)), call!(same(halves))))?;
    let spread = call!(spread(each(&words, u64::cast_signed), &each(&cells, u32::cast_signed)));
    lean::say(&format!("{:?} {spread:?}", call!(negated(each(&bytes, u8::cast_signed)))))?;
    let shouted = call!(shouted(each(&cells, |it| char::from_u32(0x1F600 + it % 9).unwrap())));
    lean::say(&format!("{:?} {:?}", call!(flipped(each(&bytes, |it| it > 99), 1u8)), each(&shouted, u32::from)))?;
    let bits = call!(bits(each(&cells, |it| f32::from_bits(it >> 2))));
    lean::say(&format!("{:?} {bits:?}", each(&call!(halved(floats)), f64::to_bits)))?;
    let (first, sum) = call!(paired(cells, &cells));
    lean::say(&format!("{:?} {first:?} {sum} {:?}", call!(both(cells)), call!(or_table(bytes))))?;
    let doubled = each(&call!(doubled(floats, &[0.5])), f64::to_bits);
    lean::say(&format!("{:?} {:?} {doubled:?}", call!(to_bytes(bytes)), call!(of_bytes(bytes, &bytes))))?;
    lean::say(&format!("{:?} {:?}", call!(listed(bytes, &words)), call!(raised(bytes))))?;
    lean::say(&lean::counted(&words).map_or_else(|error| error.to_string(), |sum| sum.to_string()))
}

fn run() -> lungo_launch::ExitCode {
    [0, 1, 3, 70].into_iter().try_for_each(calls).unwrap();
    0.into()
}

lungo_launch::main!(run);
