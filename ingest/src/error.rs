//! Why books cannot be used.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use wco_ledger::{Currency, words};
use wco_report::Question;

use crate::answers;
use crate::schema::ANSWERS;
use crate::text::quoted;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot {action} {}: {cause}", path.display())]
    Io { action: &'static str, path: PathBuf, cause: io::Error },
    /// `problems` concern whole files or settings, so leaving rows out does not help with them.
    #[error(fmt = list)]
    Unusable { problems: Vec<String>, questions: Vec<Question>, bad_rows: Vec<BadRow> },
}

/// One cell that cannot be read. A row may have several.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadRow {
    pub file: String,
    pub line: u32,
    pub column: String,
    pub value: String,
    /// Reads on from the value, and says what to do.
    pub problem: String,
}

impl Error {
    pub(crate) fn unusable(problem: impl Into<String>) -> Error {
        Error::Unusable { problems: vec![problem.into()], questions: Vec::new(), bad_rows: Vec::new() }
    }

    pub(crate) fn io(action: &'static str, path: &Path) -> impl Fn(io::Error) -> Error {
        move |cause| Error::Io { action, path: path.to_owned(), cause }
    }
}

impl BadRow {
    pub(crate) fn subject(&self) -> String {
        if self.value.is_empty() { "the cell".to_owned() } else { quoted(&self.value) }
    }
}

impl fmt::Display for BadRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let BadRow { file, line, column, problem, .. } = self;
        write!(f, "{file} line {line}, column {column}: {} {problem}", self.subject())
    }
}

/// With what is at stake, and how to answer in a folder of books.
pub fn asked(question: &Question) -> String {
    let Question { id, file, text, amount, choices } = question;
    let stake =
        amount.map(|it| format!(" {} is at stake.", words::cents(it, Currency::USD))).unwrap_or_default();
    let lines = choices.iter().map(|it| format!("\n  {}  # {}", answers::line(id, &it.answer), it.label));
    format!("{file}: {text}{stake} Add one of these lines to {ANSWERS}:{}", lines.collect::<String>())
}

fn list(
    problems: &[String],
    questions: &[Question],
    bad_rows: &[BadRow],
    f: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    let problems: Vec<_> = problems.iter().cloned().chain(questions.iter().map(asked)).collect();
    f.write_str(&problems.join("\n"))?;
    if bad_rows.is_empty() {
        return Ok(());
    }
    let gap = if problems.is_empty() { "" } else { "\n" };
    writeln!(f, "{gap}{} cannot be read:", words::count(bad_rows.len(), "value"))?;
    for row in bad_rows {
        writeln!(f, "  {row}")?;
    }
    f.write_str("Correct these rows, or pass --skip-bad-rows to go on without them in an incomplete report.")
}
