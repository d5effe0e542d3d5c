use std::fs;

use super::*;
use crate::{init, load};

const CLEAN: &str = "invoice,customer,issued,due,amount\n1,Müller Söhne,2026-03-01,2026-04-01,12.50\n";

#[test]
fn files_as_people_save_them_read_like_a_clean_one() {
    let utf16 = format!("\u{feff}{}", CLEAN.replace(',', "\t"));
    let texts = [
        (format!("\u{feff}{CLEAN}"), 2),
        (CLEAN.replace('\n', "\r\n\r\n"), 3),
        (CLEAN.replace('\n', "\r"), 2),
        (format!("sep=;\n{}", CLEAN.replace(',', " ; ").replace('.', ",")), 3),
        (format!("Open items\n\n{},,,,\n", CLEAN.replace("invoice", " INVOICE ")), 4),
        (CLEAN.replace(".50", ".50,"), 2),
    ];
    let encoded = [
        (utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(), 2),
        (encoding_rs::WINDOWS_1252.encode(CLEAN).0.into_owned(), 2),
    ];
    for (bytes, line) in texts.map(|(text, line)| (text.into_bytes(), line)).into_iter().chain(encoded) {
        let books =
            read_bytes(&[("company.toml", COMPANY.as_bytes()), ("Receivables.CSV", &bytes)], &options());
        let ledger = books.unwrap().receivables.unwrap();
        assert_eq!(documents(Some(&ledger)), "1 2026-04-01 12.5");
        let document = &ledger.documents[0];
        assert_eq!((ledger.parties.name(document.party), document.origin.line), ("Müller Söhne", line));
    }
}

#[test]
fn a_misshapen_file_is_refused_with_its_cause() {
    for (text, words) in [
        (
            "invoice,customer name,issued\n1,A,2026-03-01",
            &["`customer` (is it `customer name`?) and `amount`"][..],
        ),
        ("1,A,2026-03-01,5", &["has no header"]),
        ("invoice,customer,issued,amount,Amount\n1,A,2026-03-01,5,6", &["are both named `amount`"]),
        ("invoice,customer,issued,amount\n1,A,2026-03-01,1,000.00", &["line 2, column 5", "quotation marks"]),
        ("invoice,issued,amount,customer\n1,2026-03-01,5,\"A\n2,2026-03-01,5,B", &["line 2", "runs on"]),
    ] {
        assert_refused(&format!("== receivables.csv\n{text}"), words);
    }
}

#[test]
fn every_bad_cell_is_listed_or_its_row_is_skipped() {
    let text = format!("{CLEAN}2,A,2026-13-45,,many\n3,,2026-03-01,,5\n");
    let files = [("company.toml", COMPANY.as_bytes()), ("receivables.csv", text.as_bytes())];
    let words = [
        "receivables.csv line 3, column issued: `2026-13-45` is not a date",
        "line 3, column amount: `many` is not a number",
        "line 4, column customer: the cell is empty",
        "--skip-bad-rows",
    ];
    assert_holds(&read_bytes(&files, &options()).unwrap_err().to_string(), &words);

    let books = read_bytes(&files, &Options { skip_bad_rows: true, ..options() }).unwrap();
    assert_eq!(
        (documents(books.receivables.as_ref()).as_str(), books.skipped_rows),
        ("1 2026-04-01 12.5", 2)
    );
    assert_holds(&findings(&books), &["skipped_rows", "incomplete", "`many` in amount"]);
}

#[test]
fn skipping_gives_no_zero_balance_and_settles_no_ambiguity() {
    let skipping = |row: &str| {
        let text = format!("invoice,customer,issued,amount\n{row}");
        let files = [("company.toml", COMPANY.as_bytes()), ("receivables.csv", text.as_bytes())];
        read_bytes(&files, &Options { skip_bad_rows: true, ..options() })
    };
    assert!(skipping("1,A,2026-03-01,many").unwrap().receivables.is_none());
    assert!(!skipping("1,A,02/03/2026,5").unwrap_err().to_string().contains("--skip-bad-rows"));
}

#[test]
fn init_writes_books_that_parse_and_overwrites_nothing() {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("accounts.csv"), "account,balance\nMain,5\n").unwrap();
    assert_eq!(init(dir.path()).unwrap().len(), 11);
    assert_eq!(init(dir.path()).unwrap().len(), 0);

    let books = parse(&load(dir.path()).unwrap(), &options()).unwrap();
    assert_eq!((books.as_of, books.opening_cash().unwrap().to_string()), (options().today, "5.00".into()));
    let codes: Vec<_> = books.findings.iter().map(|finding| finding.code.to_string()).collect();
    let expected = "as_of_today missing_receivables missing_payables missing_inventory missing_financials";
    assert_eq!(codes.join(" "), expected);
}

#[test]
fn load_takes_only_the_books_and_names_lookalikes() {
    let dir = tempfile::tempdir().unwrap();
    for name in ["company.toml", "recievables.csv", "notes.md", "~$payables.xlsx"] {
        fs::write(dir.path().join(name), COMPANY).unwrap();
    }
    let files = load(dir.path()).unwrap();
    let found: Vec<_> = files.iter().map(|file| (file.name.as_str(), file.bytes.len())).collect();
    assert_eq!(found, [("company.toml", COMPANY.len()), ("recievables.csv", 57)]);
    assert_holds(
        &findings(&parse(&files, &options()).unwrap()),
        &["`recievables.csv` (is it receivables.csv?)"],
    );

    let error = |path: &std::path::Path| load(path).unwrap_err().to_string();
    assert_holds(&error(&dir.path().join("notes.md")), &["give the folder"]);
    assert_holds(&error(&dir.path().join("absent")), &["cannot read", "absent"]);
    fs::File::create(dir.path().join("usage.csv")).unwrap().set_len(500_000_001).unwrap();
    assert_holds(&error(dir.path()), &["500 MB"]);
    assert_holds(&parse(&[], &options()).unwrap_err().to_string(), &["company.toml", "wco init"]);
}
