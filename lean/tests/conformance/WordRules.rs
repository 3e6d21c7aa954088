#![cfg_attr(target_os = "none", no_std, no_main)]

use lungo_rt::__private::MAX_SMALL_NAT;
use lungo_rt::__private::primitives::words::{ints, raw};

mod program {
    lungo_rt::lean_module!("WordRules", only = ["main"], externs = { "host_twin" => unsafe super::twin });
}

/// Calls a twin as generated code does: after its test, and with a test of a result that may be wide.
fn twin(name: &str, first: u64, second: u64) -> Option<u64> {
    let (a, b) = (first as usize, second as usize);
    let fits = |wide: usize| (wide <= MAX_SMALL_NAT).then_some(wide);
    macro_rules! tested {
        ($can:path, $run:path, $($arg:ident),+) => { ($can($($arg),+) != 0).then(|| $run($($arg),+))? };
    }
    // SAFETY: Lean passes only words that the rule allows, and each test is made first.
    let word = unsafe {
        match name {
            "nat.add" => fits(raw::add(a, b))?,
            "nat.sub" => raw::sub(a, b),
            "nat.sub_exact" => fits(raw::sub_exact(a, b))?,
            "nat.pred" => raw::pred(a),
            "nat.mul" => tested!(raw::can_mul, raw::mul, a, b),
            "nat.div" => raw::div(a, b),
            "nat.mod" => raw::rem(a, b),
            "nat.pow" => fits(raw::pow(a, b))?,
            "nat.shiftl" => tested!(raw::can_shl, raw::shl, a, b),
            "nat.shiftr" => raw::shr(a, b),
            "nat.land" => raw::and(a, b),
            "nat.lor" => raw::or(a, b),
            "nat.lxor" => raw::xor(a, b),
            "nat.log2" => raw::log2(a),
            "nat.eq" => raw::eq(a, b).into(),
            "nat.lt" => raw::lt(a, b).into(),
            "nat.le" => raw::le(a, b).into(),
            "uint8.of_nat" => raw::to_u8(a).into(),
            "uint16.of_nat" => raw::to_u16(a).into(),
            "uint32.of_nat" => return Some(raw::to_u32(a).into()),
            "uint64.of_nat" => return Some(raw::to_u64(a)),
            "usize.of_nat" => raw::to_usize(a),
            "uint8.to_nat" => raw::of_u8(first as u8),
            "uint16.to_nat" => raw::of_u16(first as u16),
            "uint32.to_nat" => fits(raw::of_u32(first as u32))?,
            "uint64.to_nat" => fits(raw::of_u64(first))?,
            "usize.to_nat" => fits(raw::of_usize(a))?,
            "int.of_nat" => tested!(ints::of_nat::raw::can, ints::of_nat::raw::run, a),
            "int.add" => tested!(ints::add::raw::can, ints::add::raw::run, a, b),
            "int.sub" => tested!(ints::sub::raw::can, ints::sub::raw::run, a, b),
            "int.mul" => tested!(ints::mul::raw::can, ints::mul::raw::run, a, b),
            "int.neg" => tested!(ints::neg::raw::can, ints::neg::raw::run, a),
            "int.tdiv" => tested!(ints::tdiv::raw::can, ints::tdiv::raw::run, a, b),
            "int.ediv" => tested!(ints::ediv::raw::can, ints::ediv::raw::run, a, b),
            "int.tmod" => ints::raw::tmod(a, b),
            "int.emod" => ints::raw::emod(a, b),
            "int.abs" => ints::raw::abs(a),
            "int.eq" => ints::raw::eq(a, b).into(),
            "int.lt" => ints::raw::lt(a, b).into(),
            "int.le" => ints::raw::le(a, b).into(),
            "int.nonneg" => ints::raw::nonneg(a).into(),
            _ => panic!("`{name}` is no twin"),
        }
    };
    Some(word as u64)
}

lungo_launch::main!(program::run_main);
