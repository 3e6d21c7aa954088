lungo_rt::lean_module!("Types/Builtin", only = ["twice"]);

struct Mine;

impl lungo_rt::LeanType for Mine {
    type Repr = u8;
}

fn main() {}
