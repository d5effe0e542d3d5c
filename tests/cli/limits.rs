//! The limits that the manual states. Those of the API and of signing in are tested in `server`.

use std::fs::{self, File};
use std::io::{Cursor, Write};

use crate::user::{COMPANY, Done, User, assert_holds};

struct Limit {
    most: usize,
    file: &'static str,
    /// That file, with this many of whatever is limited.
    bytes: fn(usize) -> Vec<u8>,
    command: &'static str,
    words: &'static str,
}

const fn on_books(
    most: usize,
    file: &'static str,
    bytes: fn(usize) -> Vec<u8>,
    words: &'static str,
) -> Limit {
    Limit { most, file, bytes, command: "analyze books", words }
}

const SETTINGS: &str = "books/company.toml";
const INVOICES: &str = "books/receivables.csv";
const WORKBOOK: &str = "books/a.xlsx";

/// Each is tried at its limit, and one past it.
const SMALL: [Limit; 17] = [
    on_books(
        1_000,
        "books/a.csv",
        |n| vec!["a"; n].join(",").into(),
        "a.csv is over the limit of 1,000 columns",
    ),
    on_books(1_000, WORKBOOK, |n| workbook(1, &row(n)), "a.xlsx is over the limit of 1,000 columns"),
    on_books(1_000, WORKBOOK, |n| workbook(n, ""), "a.xlsx is over the limit of 1,000 sheets"),
    on_books(32_767, INVOICES, |n| invoice(&"A".repeat(n), "2026-03-01", 5), "limit of 32,767 characters"),
    on_books(
        1_000_000_000_000_000,
        INVOICES,
        |n| invoice("A", "2026-03-01", n),
        "limit of 1,000,000,000,000,000",
    ),
    on_books(2199, INVOICES, |n| invoice("A", &format!("{n}-01-01"), 5), "between 1900 and 2199"),
    on_books(100, INVOICES, |n| invoice("A", &format!("{}-12-31", 2000 - n), 5), "between 1900 and 2199"),
    on_books(365, SETTINGS, |n| setting(format!("[assumptions]\nchase_days = {n}")), "use 0 to 365"),
    on_books(20, SETTINGS, |n| setting(format!("[assumptions]\ndiscount_rate = 0.{n}")), "use 0 to 0.2"),
    on_books(100, SETTINGS, |n| setting(format!("[learning]\nwindow = {n}")), "use 2 to 100"),
    on_books(50, SETTINGS, |n| setting(format!("service_level = 0.{}", 100 - n)), "use 0.5 to"),
    Limit {
        most: 100,
        file: "slow.toml",
        bytes: |n| delay(1).repeat(n),
        command: "compare books slow.toml",
        words: "101 changes; give from 1 to 100",
    },
    Limit {
        most: 365,
        file: "slow.toml",
        bytes: delay,
        command: "compare books slow.toml",
        words: "give from 0 to 365 days",
    },
    Limit {
        most: 60,
        file: "books/accounts.csv",
        bytes: |n| (0..n).fold("account,balance".to_owned(), |rows, at| format!("{rows}\nA{at},500")).into(),
        command: "treasury plan books --days 7",
        words: "at most 60 free accounts",
    },
    Limit {
        most: 200_000,
        file: "policy.toml",
        bytes: |n| padded("version = 1\ncurrency = 'USD'\n", n),
        command: "treasury plan books --policy policy.toml",
        words: "over 200 kB",
    },
    Limit {
        most: 300_000,
        file: "wording.txt",
        bytes: |n| padded("", n),
        command: "treasury policy add-document wording.txt",
        words: "at most 300 kB",
    },
    on_books(
        1_000_000,
        WORKBOOK,
        |n| workbook(1, &format!("<x>{}", " ".repeat(n - 2))),
        "value of over 1 MB",
    ),
];

/// Each is tried only past its limit, since a file that is at it is slow to read, or is not a whole one.
const LARGE: [Limit; 6] = [
    on_books(2_000_000, "books/a.csv", |n| b"a\n".repeat(n), "a.csv is over the limit of 2,000,000 rows"),
    on_books(500_000_000, WORKBOOK, stating_its_size, "a.xlsx is over the limit of 500 MB unzipped"),
    on_books(
        2_000_000,
        WORKBOOK,
        |n| workbook(1, &String::from_iter((1..n / 900).map(|row| format!("<c r='ALL{row}'><v>1</v></c>")))),
        "a.xlsx is over the limit on blank cells",
    ),
    on_books(64, "books/a.xml", |n| statement(&"<a>".repeat(n - 1)), "over the limit of 64 levels"),
    on_books(10_000_000, "books/a.xml", |n| statement(&"<a>".repeat(n - 1)), "limit of 10,000,000 elements"),
    on_books(1_000_000, "books/a.xml", |n| statement(&"a".repeat(n)), "value of over 1 MB"),
];

#[test]
fn a_file_at_a_limit_is_taken_and_one_past_it_is_refused() {
    let user = with_a_run();
    for limit in &SMALL {
        let done = try_with(&user, limit, limit.most);
        assert_eq!(done.status, Some(0), "{}: {}", limit.words, done.err);
        assert_refused(&try_with(&user, limit, limit.most + 1), limit.words);
    }
    LARGE.iter().for_each(|limit| assert_refused(&try_with(&user, limit, limit.most + 1), limit.words));

    // It is all one hole, so it takes no room.
    File::create(user.path("books/usage.csv")).unwrap().set_len(500_000_000).unwrap();
    assert_refused(&user.run(&["analyze", "books"]), "the books are over the limit of 500 MB");
}

#[test]
fn what_is_kept_or_given_at_once_is_counted() {
    let user = with_a_run();
    let run = |command: &str| user.run(&Vec::from_iter(command.split(' ')));
    for (most, command, words) in [
        (7, "scenarios save", "7 scenarios are saved already"),
        (20, "treasury policy add-document", "20 documents"),
    ] {
        let add = |at: usize| {
            fs::write(user.path(&format!("{at}.toml")), delay(at + 1)).unwrap();
            run(&format!("{command} {at}.toml"))
        };
        (0..most).map(add).for_each(|done| assert_eq!(done.status, Some(0), "{}", done.err));
        assert_refused(&add(most), words);
    }
    for (most, command, each, words) in [
        (7, "compare books", " 0.toml", "At most 7 scenarios"),
        (2_000, "evaluate --agent receivables --text ", "a", "from 1 to 2000 characters"),
    ] {
        let [at, past] = [most, most + 1].map(|count| run(&format!("{command}{}", each.repeat(count))));
        assert_eq!(at.status, Some(0), "{}", at.err);
        assert_refused(&past, words);
    }
}

fn with_a_run() -> User {
    let user = User::with_books(&[]);
    user.analyzes(&[]);
    user
}

/// It leaves the user's files as they were.
fn try_with(user: &User, limit: &Limit, count: usize) -> Done {
    let path = user.path(limit.file);
    let before = fs::read(&path).ok();
    fs::write(&path, (limit.bytes)(count)).unwrap();
    let done = user.run(&Vec::from_iter(limit.command.split(' ')));
    before.map_or_else(|| fs::remove_file(&path), |bytes| fs::write(&path, bytes)).unwrap();
    done
}

#[track_caller]
fn assert_refused(done: &Done, words: &str) {
    assert_eq!((done.status, done.out.as_str()), (Some(1), ""), "{words}: {}", done.err);
    assert_holds(&done.err, &[words]);
}

fn invoice(customer: &str, issued: &str, amount: usize) -> Vec<u8> {
    format!("invoice,customer,issued,amount\n1,{customer},{issued},{amount}\n").into()
}

fn setting(lines: String) -> Vec<u8> {
    format!("{COMPANY}{lines}").into()
}

fn delay(days: usize) -> Vec<u8> {
    format!("[[change]]\nkind = 'delay_receipts'\ndays = {days}\n").into()
}

fn padded(text: &str, length: usize) -> Vec<u8> {
    format!("{text}{}", "#".repeat(length - text.len())).into()
}

fn statement(inside: &str) -> Vec<u8> {
    format!("<BkToCstmrStmt>{inside}").into()
}

fn row(width: usize) -> String {
    format!("<row>{}</row>", "<c><v>1</v></c>".repeat(width))
}

/// All of its sheets are one part, which holds `cells`.
fn workbook(sheets: usize, cells: &str) -> Vec<u8> {
    const SCHEMA: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |kind: &str, target: &str| {
        format!(
            "<Relationships><Relationship Id='a' Type='{SCHEMA}/{kind}' Target='{target}'/></Relationships>"
        )
    };
    let sheets = String::from_iter((0..sheets).map(|at| format!("<sheet name='S{at}' r:id='a'/>")));
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [
        ("_rels/.rels", link("officeDocument", "xl/workbook.xml")),
        ("xl/_rels/workbook.xml.rels", link("worksheet", "worksheets/a.xml")),
        ("xl/workbook.xml", format!("<workbook xmlns:r='{SCHEMA}'><sheets>{sheets}</sheets></workbook>")),
        ("xl/worksheets/a.xml", format!("<worksheet><sheetData>{cells}</sheetData></worksheet>")),
    ] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A small workbook whose list of parts gives the first of them this size.
fn stating_its_size(size: usize) -> Vec<u8> {
    let mut bytes = workbook(1, "");
    let entry = bytes.windows(4).position(|it| it == b"PK\x01\x02").unwrap();
    bytes[entry + 24..entry + 28].copy_from_slice(&u32::try_from(size).unwrap().to_le_bytes());
    bytes
}
