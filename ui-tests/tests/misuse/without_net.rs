mod reaches_a_timer {
    lungo_rt::lean_module!("Alarm", only = ["snooze"]);
}

mod only_parses_addresses {
    lungo_rt::lean_module!("Alarm", only = ["tidyAddress"]);
}

fn main() {}
