mod meta {
    lungo_rt::lean_module!("Types/Builtin", only = ["answer", "early"]);
}

mod noncomputable {
    lungo_rt::lean_module!("Types/Builtin", only = ["chosen"]);
}

mod needs_instance {
    lungo_rt::lean_module!("Types/Builtin", only = ["wrap"]);
}

mod unknown {
    lungo_rt::lean_module!("Types/Builtin", only = ["anwser"]);
}

mod unqualified {
    lungo_rt::lean_module!("Types/Plain", only = ["compareWords"]);
}

mod no_main {
    lungo_rt::lean_module!("Types/Builtin", only = ["main"]);
}

fn main() {}
