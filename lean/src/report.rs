//! Messages on standard error, in Cargo's style, with colour only on a terminal.

use std::{fmt::Display, io::Write};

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

/// Prints an error with its causes.
pub fn error(error: &anyhow::Error) {
    line(AnsiColor::Red, "error:", format_args!("{error:#}"));
}
