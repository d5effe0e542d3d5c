mod banks;
mod documents;
mod exports;
mod files;
mod json;
mod limits;
mod properties;
mod questions;
mod settings;
mod spellings;
mod synced;
mod tables;
mod weeks;
mod workbooks;

use wco_ledger::{Books, Ledger, SourceFile};

use crate::{Error, Options, parse, parse_text};

const COMPANY: &str = "name = 'Example Mfg'\ncurrency = 'USD'\nas_of = 2026-03-31\n";

/// Books in one text: settings to add to [`COMPANY`], then each file after a line `== name`.
fn read(fixture: &str) -> Result<Books, Error> {
    let mut parts = fixture.split("== ");
    let company = format!("{COMPANY}{}", parts.next().unwrap());
    let tables = parts.map(|part| part.split_once('\n').unwrap());
    parse_text(&tables.chain([("company.toml", company.as_str())]).collect::<Vec<_>>())
}

fn read_bytes(files: &[(&str, &[u8])], options: &Options) -> Result<Books, Error> {
    let file = |(name, bytes): &(&str, &[u8])| SourceFile { name: (*name).into(), bytes: bytes.to_vec() };
    parse(&files.iter().map(file).collect::<Vec<_>>(), options)
}

fn options() -> Options {
    Options { as_of: None, today: "2026-06-15".parse().unwrap(), skip_bad_rows: false }
}

/// Each document as `number due open`, with the day that it was paid, if it was.
fn documents(ledger: Option<&Ledger>) -> String {
    let lines = ledger.unwrap().documents.iter().map(|it| {
        let paid = it.paid_on.map(|day| format!(" paid {day}")).unwrap_or_default();
        format!("{} {} {}{paid}", it.number, it.due, it.open.decimal().normalize())
    });
    lines.collect::<Vec<_>>().join("; ")
}

/// The findings other than those for missing tables, a line each.
fn findings(books: &Books) -> String {
    let findings = books.findings.iter().filter(|finding| !finding.code.is_missing_table());
    findings.map(|finding| format!("{}: {}\n", finding.code, finding.message)).collect()
}

#[track_caller]
fn assert_holds(text: &str, words: &[&str]) {
    assert_eq!(text.is_empty(), words.is_empty(), "{text}");
    for word in words {
        assert!(text.contains(word), "no {word:?} in: {text}");
    }
}

#[track_caller]
fn assert_refused(fixture: &str, words: &[&str]) {
    assert_holds(&read(fixture).map(drop).expect_err(fixture).to_string(), words);
}
