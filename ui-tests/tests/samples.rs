//! `samples = true` on correct code. Most of the tests are those that the macro makes.

use lungo_ir::samples::{Found, Samples};

mod lean {
    lungo_rt::lean_module!("Sampled", samples = true);
}

/// Lean's own code for these crashes, or gives other answers than the kernel.
mod casts {
    lungo_rt::lean_module!("Casts", samples = true);
}

#[test]
fn each_form_of_an_inlined_cast_is_sampled() {
    let samples = Samples::decode(include_bytes!("../lean-ir/Casts.samples")).unwrap();
    let skipped = Vec::from_iter(samples.found.skipped.iter().map(|it| it.name.as_str()));
    assert_eq!(skipped, ["Pile.top"]);
}

#[test]
fn only_what_the_kernel_cannot_answer_is_left_out_and_says_why() {
    let samples = Samples::decode(include_bytes!("../lean-ir/Sampled.samples")).unwrap();
    let skipped = samples.found.skipped.iter().map(|it| format!("{}: {}", it.name, it.reason));
    let expected = [
        "Never.absurd: no input was found that meets its conditions",
        "Never.adders: it gives a function, which cannot be compared",
        "Never.endless: the kernel would need too much time or memory",
        "Never.now: it is an action",
        "Never.raw: it is `unsafe`",
        "Never.scale: the kernel does not compute with floats",
        "Never.secret: `Never.secret` is `opaque`",
        "Never.spin: the kernel would need too much time or memory",
        "Never.viaOpaque: `Never.secret` is `opaque`",
    ];
    assert_eq!(Vec::from_iter(skipped), expected);
}

#[test]
fn inputs_have_the_edges_and_each_size_of_word() {
    let samples = Samples::decode(include_bytes!("../lean-ir/Sampled.samples")).unwrap();
    let of =
        |name: &str| &samples.found.functions.iter().find(|it| it.name == name).unwrap().samples;
    let has = |name, position: usize, text: &str| {
        of(name).iter().any(|it| it.values[position].text == text)
    };
    for (position, bits) in
        [0, 1].into_iter().flat_map(|at| [8, 16, 31, 32, 63, 64].map(|bits| (at, bits)))
    {
        for number in [1u128 << bits, (1 << bits) - 1] {
            assert!(has("Numbers.mix", position, &number.to_string()), "{number}");
        }
    }
    assert!(has("Numbers.halve", 0, "(-128)") && has("Numbers.halve", 0, "127"));
    assert!(has("Text.greet", 0, "\"\"") && has("Text.greet", 0, "\"😀\""));
    assert!(has("Text.isKeyword", 1, "true") && has("Data.sort", 0, "[]"));
    assert!(of("Text.order").iter().any(|it| it.values[1].text.ends_with("by the shop\")")));
    assert!(has("Partial.viaPartial", 1, "11") && of("Text.notice").len() == 1);
    assert!(has("Data.allMembers", 2, "true") && has("Data.allMembers", 2, "false"));
    for bits in [32, 64] {
        assert!(of("Numbers.wrap").iter().any(|it| it.word_bits == Some(bits)));
    }
}

#[test]
fn a_function_in_a_field_counts_only_where_the_field_is_read() {
    let samples = Samples::decode(include_bytes!("../lean-ir/Sampled.samples")).unwrap();
    let of = |name: &str| samples.found.functions.iter().find(|it| it.name == name).unwrap();
    assert_eq!(
        [of("Codecs.write").branches(), of("Codecs.roundTrip").branches()],
        [(2, 2), (3, 4)]
    );
}

/// The samples of the module `module` of the example `example`.
fn of_example(example: &str, module: &str) -> Found {
    let path =
        format!("{}/../examples/{example}/lean-ir/{module}.samples", env!("CARGO_MANIFEST_DIR"));
    Samples::decode(&std::fs::read(path).unwrap()).unwrap().found
}

#[test]
fn each_example_reaches_nine_tenths_of_its_branches() {
    for (example, module) in [
        ("booking", "Booking"),
        ("checksum", "Checksum"),
        ("frame-check", "Frame"),
        ("lrat-check", "Lrat"),
        ("policy", "Policy"),
        ("wire-codec", "Telemetry"),
    ] {
        let (reached, all) = of_example(example, module).branches();
        assert!(
            (all > 0 || example == "booking") && 10 * reached >= 9 * all,
            "{example}: {reached} of {all}"
        );
    }
}

#[test]
fn the_lrat_checker_has_an_accepted_proof_and_a_rejected_one() {
    let found = of_example("lrat-check", "Lrat");
    let refute = found.functions.iter().find(|it| it.name == "Lrat.refute").unwrap();
    for answer in ["(.ok ())", "(.error \"the proof does not refute the formula\")"] {
        assert!(refute.samples.iter().any(|it| it.values[2].text == answer), "{answer}");
    }
}
