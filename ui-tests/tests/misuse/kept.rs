use lungo_rt::Kept;

mod lean {
    lungo_rt::lean_module!("Second/Large", edition = 2, only = ["count", "Index"]);
}

mod unknown {
    lungo_rt::lean_module!("Second/Large", edition = 2, keep = ["laod"]);
}

mod handle {
    lungo_rt::lean_module!("Second/Large", edition = 2, keep = ["Index.of"]);
}

mod early {
    lungo_rt::lean_module!("Second/Large", keep = ["load"]);
}

fn main() {
    let _ = lean::count(&Kept::new("text"));
}
