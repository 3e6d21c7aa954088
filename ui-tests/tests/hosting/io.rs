//! Output and errors that pass between Lean and Rust.

use crate::{alone, alone_as, alone_with, lean};
use lungo_rt::{IoError, Stream};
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

#[test]
fn a_receiver_gets_output_and_panics() {
    let printed = alone(|| {
        lungo_rt::set_output(|stream, bytes| {
            print!("<{} {}>", u8::from(stream == Stream::Stderr), String::from_utf8_lossy(bytes))
        });
        lean::say("one").unwrap();
        assert_eq!(lean::first_word(&[]), "");
    });
    let start = "<0 one><1 Error: index out of bounds\n  in `firstWord` (Hosting.lean:";
    assert!(
        printed.as_ref().is_none_or(|it| it.starts_with(start) && it.ends_with(")\n>")),
        "{printed:?}"
    );
}

// The next three are differences that `docs/io.md` lists.

#[test]
fn a_constant_is_computed_at_its_first_use() {
    let printed = alone(|| {
        lungo_rt::set_output(|_, bytes| print!("{}", String::from_utf8_lossy(bytes)));
        lean::initialize().unwrap();
        print!("initialised, ");
        assert_eq!(lean::plus_noisy(1u8) + lean::plus_noisy(2u8), 13);
    });
    assert!(printed.is_none_or(|text| text == "initialised, computed\n"));
}

#[test]
#[cfg(unix)]
fn a_closed_output_takes_everything() {
    alone(|| {
        io::stdout().flush().unwrap();
        // SAFETY: no other test runs in this process, and the descriptor is put back.
        let code = unsafe {
            let output = libc::dup(1);
            libc::close(1);
            let code = printing::run_main();
            libc::dup2(output, 1);
            code
        };
        assert_eq!(code, ExitCode::SUCCESS);
    });
}

#[test]
#[cfg(unix)]
fn a_changed_environment_is_sorted() {
    assert_eq!(lean::child_environment().unwrap(), "A=2\nZ=1\n");
}

// The expected values below are what a native executable gives.

#[test]
#[cfg(unix)]
fn an_input_that_is_open_for_writing_is_an_error() {
    let sink = File::options().write(true).open("/dev/null").unwrap();
    alone_as(
        |command| command.stdin(sink),
        || {
            let error = lean::read_line().unwrap_err().to_string();
            assert_eq!(error, "invalid argument (error code: 9, bad file descriptor)");
        },
    );
}

#[test]
#[cfg(unix)]
fn main_leaves_the_rest_of_a_file_to_the_next_reader() {
    let mut input = File::open("Cargo.toml").unwrap();
    let shared = input.try_clone().unwrap();
    let printed = alone_as(
        |command| command.stdin(shared),
        || {
            assert_eq!(lean::read_line().unwrap(), "[package]\n");
            printing::run_main();
        },
    );
    assert!(printed.is_none() || io::Seek::stream_position(&mut input).unwrap() == 10);
}

#[test]
#[cfg(unix)]
fn an_empty_variable_names_no_temporary_folder() {
    alone_with(&[("TMPDIR", ""), ("TMP", "/tmp")], || {
        let error = lean::temporary_folder().unwrap_err().to_string();
        assert_eq!(error, "no such file or directory (error code: 4294967294)\n  file: ");
    });
}

#[test]
#[cfg(unix)]
fn the_monotonic_clock_is_the_systems() {
    let system = || {
        // SAFETY: a `timespec` is plain numbers, and the call only writes it.
        let time = unsafe {
            let mut time: libc::timespec = std::mem::zeroed();
            libc::clock_gettime(libc::CLOCK_MONOTONIC, &mut time);
            time
        };
        time.tv_sec as u64 * 1000 + time.tv_nsec as u64 / 1_000_000
    };
    let (before, ours, after) = (system(), lean::clock(), system());
    assert!((before..=after).contains(&u64::try_from(ours).unwrap()));
}
