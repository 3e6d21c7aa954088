mod lean {
    lungo_rt::lean_module!("Types/Proofs", only = ["Range", "Percent", "Token"]);

    // Even here, where the field is visible, one handle cannot become another.
    fn disguise(percent: Percent) -> Range {
        Range(percent.0)
    }
}

fn main() {
    let _ = lean::Range { low: 2u8.into(), high: 1u8.into() };
    let _ = lean::Token::mk(1u8, "guess");
    let _ = lean::Token::issue(1u8).secret();
}
