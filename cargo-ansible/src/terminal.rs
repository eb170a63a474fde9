//! Messages in Cargo's style on stderr, and results on stdout. Colour obeys `NO_COLOR`.

use std::fmt::Display;
use std::io::{ErrorKind, Write};

use ansible_module_core::Result;
pub use clap::builder::styling::AnsiColor;

pub fn paint(color: AnsiColor, text: impl Display) -> String {
    let style = color.on_default();
    format!("{style}{text}{style:#}")
}

pub fn status(verb: &str, message: impl Display) {
    anstream::eprintln!(
        "{} {message}",
        paint(AnsiColor::Green, format!("{verb:>12}"))
    );
}

pub fn warning(message: impl Display) {
    anstream::eprintln!("{} {message}", paint(AnsiColor::Yellow, "warning:"));
}

pub fn error(message: impl Display) {
    anstream::eprintln!("{} {message}", paint(AnsiColor::Red, "error:"));
}

/// A reader that stops early, such as `head`, is no error.
pub fn print(text: &str) -> Result<()> {
    match anstream::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

pub fn megabytes(size: usize) -> String {
    format!("{:.2} MB", size as f64 / 1e6)
}
