mod other_result {
    lungo_rt::lean_module!("Types/Sealed", constructors = { "Span" => "Percent.ofByte" });
}

mod other_arguments {
    lungo_rt::lean_module!("Types/Sealed", constructors = { "Span" => "Span.ofWidth" }, derive = [serde::Deserialize]);
}

mod several_constructors {
    lungo_rt::lean_module!("Types/Sealed", constructors = { "Value" => "Span.ofWidth" });
}

mod unknown_exception {
    lungo_rt::lean_module!("Types/Sealed", except = ["Span.ofWith"]);
}

mod unreadable_number {
    lungo_rt::lean_module!(
        "Types/Sealed",
        derive = [serde::Serialize, serde::Deserialize],
        attributes = { "Wide" => #[serde(tag = "kind")] },
    );
}

mod exchanged_arguments {
    lungo_rt::lean_module!("Types/Sealed", constructors = { "Span" => "Span.reversed" }, derive = [serde::Deserialize]);
}

mod generic_holder {
    lungo_rt::lean_module!("Types/Sealed", constructors = { "Set" => "Set.make" }, derive = [serde::Deserialize]);
}

mod also_a_handle {
    lungo_rt::lean_module!("Types/Sealed", constructors = { "Set" => "Set.make" }, handles = ["Set"]);
}

fn main() {}
