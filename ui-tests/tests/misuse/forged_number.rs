use lungo_rt::{BitVec, Fin};

fn main() {
    let _: Fin<10> = Fin(10);
    let _: BitVec<12> = 0x1000_u64.into();
    Fin::<10>::default().0 = 10;
}
