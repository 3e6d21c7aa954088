use lungo_rt::Kept;

mod lean {
    lungo_rt::lean_module!("Types/Large", only = ["count", "Index"]);
}

mod unknown {
    lungo_rt::lean_module!("Types/Large", keep = ["laod"]);
}

mod handle {
    lungo_rt::lean_module!("Types/Large", keep = ["Index.of"]);
}

fn main() {
    let _ = lean::count(&Kept::new("text"));
}
