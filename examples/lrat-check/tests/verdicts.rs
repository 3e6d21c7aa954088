//! The checker on CaDiCaL's proofs, whole and damaged.

use std::process::Command;

use lrat_check::lrat::refute;

const FORMULA: &str = include_str!("../data/pigeons.cnf");
const TEXT: &[u8] = include_bytes!("../data/pigeons.lrat");
const BINARY: &[u8] = include_bytes!("../data/pigeons-binary.lrat");

#[test]
fn accepts_both_forms_of_the_proof() {
    assert_eq!(refute(FORMULA, TEXT), Ok(()));
    assert_eq!(refute(FORMULA, BINARY), Ok(()));
    assert_eq!(refute(&FORMULA.replace('\n', " \r\n"), TEXT), Ok(()));
}

#[test]
fn accepts_blanks_around_the_steps_but_not_two_steps_on_a_line() {
    let text = str::from_utf8(TEXT).unwrap();
    for line_end in ["  \n", "\t\r\n", "\n\n \n", "\nc a comment\n  "] {
        let proof = format!("{line_end}{}", text.replace('\n', line_end));
        assert_eq!(refute(FORMULA, proof.as_bytes()), Ok(()), "{line_end:?}");
        assert_eq!(refute(FORMULA, proof.trim().as_bytes()), Ok(()), "{line_end:?}, trimmed");
    }
    let joined = refute(FORMULA, text.replace('\n', " ").as_bytes());
    assert!(joined.unwrap_err().starts_with("the proof is malformed"));
}

#[test]
fn accepts_a_byte_order_mark_and_satlibs_trailer() {
    let (_comment, from_header) = FORMULA.split_once('\n').unwrap();
    for formula in [FORMULA, from_header] {
        assert_eq!(refute(&format!("\u{feff}{formula}"), TEXT), Ok(()));
    }
    assert_eq!(refute(FORMULA, &["\u{feff}".as_bytes(), TEXT].concat()), Ok(()));
    for trailer in ["%\n0\n\n", "%\r\n0\r\n", "%"] {
        assert_eq!(refute(&format!("{FORMULA}{trailer}"), TEXT), Ok(()), "{trailer:?}");
    }
}

#[test]
fn the_zero_of_the_trailer_is_not_an_empty_clause() {
    let verdict = refute("p cnf 1 2\n1 0\n%\n0\n", b"3 0 2 0\n");
    assert_eq!(verdict.unwrap_err(), "the formula declares 2 clauses and has 1");
}

#[test]
fn says_that_a_proof_is_empty_or_unfinished() {
    let says = |proof: &[u8], cause| {
        let reason = refute(FORMULA, proof).unwrap_err();
        assert!(reason.starts_with(cause), "{} bytes: {reason}", proof.len());
    };
    says(b"", "the proof is empty");
    says(b"c no step\n\n", "the proof is empty");
    for proof in [TEXT, BINARY] {
        for length in 1..proof.len() - 1 {
            says(&proof[..length], "the proof ends ");
        }
    }
    let last_step = TEXT.trim_ascii_end().iter().rposition(|&byte| byte == b'\n').unwrap();
    says(&TEXT[..=last_step], "the proof ends before the empty clause");
    says(&TEXT[..last_step + 5], "the proof ends in the middle of a step");
    says(b"46 1 0 2 -3 4", "the proof ends in the middle of a step");
    says(b"c\n46 1 0 2 0\n47 x 0\n", "the proof is malformed: line 3 ");
}

#[test]
fn names_a_gap_in_the_numbering() {
    let verdict = |proof: &[u8]| refute("p cnf 2 4\n1 2 0\n1 -2 0\n-1 2 0\n-1 -2 0\n", proof);
    let gap = |last| {
        Err(format!(
            "the step after clause {last} has the wrong number: if the proof is for this formula, \
             number its steps without gaps, as cadical --lrat does"
        ))
    };
    assert_eq!(verdict(b"7 1 0 1 2 0\n9 0 7 3 4 0\n"), gap(4));
    assert_eq!(verdict(b"a\x0e\x02\0\x02\x04\0a\x12\0\x0e\x06\x08\0"), gap(4));
    assert_eq!(verdict(b"5 1 0 1 2 0\n5 d 1 0\n7 2 0 5 3 0\n8 0 5 7 4 0\n"), gap(5));
    assert_eq!(verdict(b"5 1 0 1 2 0\n5 d 1 0\n6 2 0 5 3 0\n7 0 5 6 4 0\n"), Ok(()));

    // No hint names the empty clause, so its number is never the cause.
    assert_eq!(verdict(b"5 1 0 1 2 0\n9 0 5 3 4 0\n"), Ok(()));
    let wrong = verdict(b"5 1 0 1 2 0\n9 0 5 3 0\n");
    assert_eq!(wrong.unwrap_err(), "the proof does not refute the formula");
}

#[test]
fn says_what_is_wrong_with_a_formula() {
    for (formula, reason) in [
        ("c nothing\n", "the formula is empty"),
        ("\n1 2 0\n", "line 2 of the formula: expected `p cnf VARIABLES CLAUSES`"),
        ("p cnf 2 1\n1 -3 0\n", "line 2 of the formula: `-3` is not a literal of its 2 variables"),
        ("p cnf 2 1\n1 2\n", "the formula's last clause does not end with 0"),
        ("p cnf 2 2\n1 2 0\n", "the formula declares 2 clauses and has 1"),
        ("p cnf 1 1\n%\n1 0\n", "line 2 of the formula: `%` is not a literal of its 1 variables"),
        ("p cnf 9999999999 0\n", "the formula has more variables than DIMACS allows"),
    ] {
        assert_eq!(refute(formula, TEXT).unwrap_err(), reason);
    }
}

#[test]
fn the_command_prints_the_verdict() {
    let run = |formula| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lrat-check"));
        let output = command.args([formula, "data/pigeons.lrat"]).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
    };
    assert_eq!(run("data/pigeons.cnf"), (0, "accepted: the formula is unsatisfiable\n".into()));
    assert_eq!(
        run("data/roomy.cnf"),
        (1, "rejected: the proof does not refute the formula\n".into())
    );
    assert_eq!(run("data/missing.cnf"), (2, String::new()));
}
