//! Output and errors that pass between Lean and Rust.

use crate::{alone, lean};
use lungo_rt::IoError;
use std::error::Error;
use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

/// How Lean prints `error` when a callback returns it.
fn in_lean(error: IoError) -> String {
    lean::caught(move || Err(error.clone())).unwrap()
}

#[test]
fn output_to_a_pipe_keeps_its_order() {
    let printed = alone(|| {
        print!("1");
        lean::say("2").unwrap();
        println!("3");
        lean::say("4\n5").unwrap();
        lean::say_around(|| print!("6\n7")).unwrap();
        println!("8");
    });
    assert!(printed.as_ref().is_none_or(|text| text == "123\n4\n5<6\n7>\n8\n"), "{printed:?}");
}

mod printing {
    lungo_rt::lean_module!("Printing", externs = { "printing_host" => host_prints });

    fn host_prints() -> Result<(), lungo_rt::IoError> {
        println!("extern");
        Ok(())
    }
}

#[test]
fn the_buffered_output_of_main_keeps_its_order() {
    let printed = alone(|| {
        printing::set_hook(|| Ok(write!(io::stdout(), "hook")?)).unwrap();
        print!("before");
        assert_eq!(printing::run_main(), ExitCode::SUCCESS);
        print!("after");
    });
    let lines: String = (0..5000).map(|line| format!("{line}\n")).collect();
    let expected = format!("before{lines}extern\nahookb\nc\nextern\ndeafter");
    assert_eq!(printed.as_ref().unwrap_or(&expected), &expected);
}

#[test]
fn every_error_prints_as_in_lean_and_survives_each_conversion() {
    let wordings = lean::wordings();
    assert_eq!(wordings.len(), 23 * 3 + 2);
    for (index, wording) in wordings.into_iter().enumerate() {
        let error = lean::raise(index).unwrap_err();
        assert_eq!(error.to_string(), wording);
        assert_eq!(IoError::from(io::Error::from(error.clone())), error);
        assert_eq!(in_lean(error), wording);
    }
}

#[test]
fn a_missing_file_is_not_found_whichever_code_lean_gives_it() {
    let expected = File::open("missing").unwrap_err();
    for error in [lean::read_text("missing").unwrap_err(), lean::open_file("missing").unwrap_err()]
    {
        assert_eq!(
            (error.file(), error.raw_os_error()),
            (Some("missing"), expected.raw_os_error())
        );
        assert_eq!(io::Error::from(error.clone()).kind(), ErrorKind::NotFound);
        let boxed: Box<dyn Error + Send + Sync> = error.into();
        assert!(boxed.to_string().starts_with("no such file or directory"));
    }
}

#[test]
fn rust_errors_keep_their_kind_in_lean() {
    assert_eq!(in_lean(io::Error::other("Any text").into()), "Any text");
    let late = IoError::from(io::Error::new(ErrorKind::TimedOut, "Too slow"));
    assert_eq!(late.kind(), ErrorKind::TimedOut);
    assert_eq!(in_lean(late), "time expired (error code: 0, too slow)");
    #[cfg(target_os = "linux")]
    assert_eq!(
        in_lean(io::Error::from_raw_os_error(32).into()),
        "resource vanished (error code: 32, broken pipe)"
    );
}
