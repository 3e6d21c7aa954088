mod missing {
    lungo_rt::lean_module!("Externs/Host", only = ["stamp"], externs = { "host_now" => super::now });
}

mod missing_and_pure {
    lungo_rt::lean_module!("Externs/Host", only = ["norms"]);
}

mod wrongly_typed {
    lungo_rt::lean_module!(
        "Externs/Host",
        only = ["stamp"],
        externs = { "host_now" => super::now, "host_read" => super::now }
    );
}

mod unpromised {
    lungo_rt::lean_module!("Externs/Host", externs = { "host_double" => std::convert::identity });
}

mod needlessly_promised {
    lungo_rt::lean_module!("Externs/Host", externs = { "host_now" => unsafe super::now });
}

#[forbid(unsafe_code)]
mod promised_where_forbidden {
    lungo_rt::lean_module!(
        "Externs/Host",
        only = ["quadruple"],
        externs = { "host_double" => unsafe std::convert::identity }
    );
}

mod unknown {
    lungo_rt::lean_module!("Externs/Host", externs = { "host_know" => super::now });
}

mod unused {
    lungo_rt::lean_module!("Externs/Host", only = ["Point"], externs = { "host_now" => super::now });
}

fn now() -> u64 {
    0
}

fn main() {}
