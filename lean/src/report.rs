//! Output. Messages go to standard error in Cargo's style, with colour only on a terminal.

use std::{
    fmt::Display,
    io::{self, BufWriter, ErrorKind, Write},
};

use clap::builder::styling::{AnsiColor, Style};

fn line(color: AnsiColor, label: &str, message: impl Display) {
    let style: Style = color.on_default().bold();
    // A closed standard error is no reason to stop.
    let _ = writeln!(anstream::stderr().lock(), "{style}{label}{style:#} {message}");
}

pub fn status(verb: &str, message: impl Display) {
    line(AnsiColor::Green, &format!("{verb:>12}"), message);
}

pub fn warning(message: impl Display) {
    line(AnsiColor::Yellow, "warning:", message);
}

/// Writes to standard output, whose reader may stop early, as `head` does.
pub fn print(text: impl Display) -> anyhow::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write!(out, "{text}").and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Prints an error with its causes.
pub fn error(error: &anyhow::Error) {
    line(AnsiColor::Red, "error:", format_args!("{error:#}"));
}
