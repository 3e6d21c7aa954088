mod meta {
    lungo_rt::lean_module!("Api/Builtin", only = ["answer", "early"]);
}

mod noncomputable {
    lungo_rt::lean_module!("Api/Builtin", only = ["chosen"]);
}

mod needs_instance {
    lungo_rt::lean_module!("Api/Builtin", only = ["largest"]);
}

mod unknown {
    lungo_rt::lean_module!("Api/Builtin", only = ["anwser"]);
}

mod unqualified {
    lungo_rt::lean_module!("Api/Plain", only = ["compareWords"]);
}

mod no_main {
    lungo_rt::lean_module!("Api/Builtin", only = ["main"]);
}

fn main() {}
