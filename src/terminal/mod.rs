//! Everything that is written to the terminal.

pub mod backtest;
mod page;
pub mod prompts;
pub mod requests;
pub mod scores;
mod spinner;
pub mod summary;

use std::io::{self, BufWriter, ErrorKind, Write};

use anyhow::anyhow;
use serde::Serialize;

pub use page::{Page, Tone};
pub use spinner::watch;

/// Stands for a figure that the books cannot give.
pub const MISSING: &str = "–";

pub fn print(text: &str) -> anyhow::Result<()> {
    let mut out = anstream::stdout().lock();
    printed(out.write_all(text.as_bytes()).and_then(|()| out.flush()))
}

pub fn print_json(value: &impl Serialize) -> anyhow::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let written = serde_json::to_writer_pretty(&mut out, value).map_err(io::Error::from);
    printed(written.and_then(|()| writeln!(out)).and_then(|()| out.flush()))
}

pub fn print_report_json(report: &wco_report::Report) -> anyhow::Result<()> {
    printed(report.write_json(&mut io::stdout().lock()))
}

/// A reader that has gone, as `head` does, is no error.
fn printed(result: io::Result<()>) -> anyhow::Result<()> {
    match result {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(anyhow!("Could not write to standard output: {error}."))
        }
        _ => Ok(()),
    }
}

/// To standard error, where a failure has nowhere left to be reported.
pub fn note(page: Page) {
    anstream::stderr().write_all(page.into_text().as_bytes()).ok();
}

pub fn say(text: &str) {
    let mut page = Page::default();
    page.verbatim(text);
    note(page);
}

pub fn fail(message: &str) {
    let mut page = Page::default();
    page.error(message);
    note(page);
}
