// The options name what the edit added, which the old dump lacks.
mod phases {
    lungo_rt::lean_module!(
        "Stale",
        only = ["greet", "more"],
        rename = { "more" => extra },
        externs = { "host_more" => super::more },
    );
}

fn main() {
    println!("{}", phases::greet("you"));
}
