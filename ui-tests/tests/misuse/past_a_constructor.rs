// rustc looks at the privacy of fields only if it has found no other error.
mod sealed {
    lungo_rt::lean_module!("Types/Sealed", except = ["Span.ofWidth"], constructors = { "Span" => "Span.between" });

    fn beside() -> Span {
        Span { low: 2, high: 1 }
    }
}

fn main() {}
