//! Output. Messages go to standard error in Cargo's style, with colour only on a terminal.

use std::{
    fmt::Display,
    io::{self, BufWriter, ErrorKind, Write},
    sync::LazyLock,
    time::Duration,
};

use clap::builder::styling::{AnsiColor, Style};
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

/// The steps under way. They are drawn only on a terminal.
static STEPS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

fn line(color: AnsiColor, label: &str, message: impl Display) {
    let style: Style = color.on_default().bold();
    verbatim(format_args!("{style}{label}{style:#} {message}\n"));
}

/// Passes on what another program said.
pub fn verbatim(text: impl Display) {
    // A closed standard error is no reason to stop.
    let _ = STEPS.suspend(|| write!(anstream::stderr().lock(), "{text}"));
}

/// Announces a long step. On a terminal, its running time is shown until the result is dropped.
pub fn step(verb: &str, subject: impl Display) -> ProgressBar {
    status(verb, &subject);
    let style = ProgressStyle::with_template("{spinner:>12.cyan} {msg} ({elapsed})");
    let bar = ProgressBar::new_spinner().with_style(style.expect("the template is valid"));
    let bar =
        STEPS.add(bar.with_message(subject.to_string()).with_finish(ProgressFinish::AndClear));
    bar.enable_steady_tick(Duration::from_millis(100));
    bar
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
