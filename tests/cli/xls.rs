//! Excel's old binary format. LibreOffice wrote the fixture: settings, an aging report with a total, bills and accounts.

use std::fs;

use serde_json::json;

use crate::user::{User, assert_holds, column};

const BOOKS: &[u8] = include_bytes!("fixtures/books.xls");

fn with_workbook(bytes: &[u8]) -> User {
    let user = User::with_books(&[]);
    fs::write(user.path("books.xls"), bytes).unwrap();
    user
}

#[test]
fn one_old_workbook_is_a_whole_set_of_books() {
    let user = with_workbook(BOOKS);
    let report = user.json(&["analyze", "books.xls"]);
    for (figure, expected) in [
        ("/as_of", json!("2026-03-31")),
        ("/receivables/balance", json!("200000.57")),
        ("/payables/balance", json!("40000.00")),
        ("/forecast/opening_cash", json!("250000.33")),
        ("/forecast/minimum_cash", json!("1000.00")),
    ] {
        assert_eq!(report.pointer(figure), Some(&expected), "{figure}");
    }
    let documents = user.json(&["expected"]);
    assert_eq!(column(&documents, "party"), ["Björk Şişli", "Alder Tools", "Cedar Steel"]);
    assert_eq!(column(&documents, "number"), ["1002", "1001", "B1"]);
    assert_eq!(column(&documents, "due"), ["2026-04-01", "2026-02-04", "2026-04-29"]);
    assert_holds(&user.reads(&["inspect", "books.xls"]), &["The file's own total agrees"]);
}

/// The fixture with its bank balance moved to the last cell that a sheet can have.
fn with_a_stray_cell() -> Vec<u8> {
    let mut bytes = BOOKS.to_vec();
    let value = bytes.windows(8).position(|it| it == 250_000.333_f64.to_le_bytes()).unwrap();
    // A cell's record is its row, its column and its format, of two bytes each, and then its value.
    bytes[value - 6..value - 2].copy_from_slice(&[0xFF, 0xFF, 0xFF, 0]);
    bytes
}

#[test]
fn one_that_is_cut_short_or_would_fill_the_memory_says_what_to_do() {
    for (bytes, status, words) in [
        (BOOKS[..BOOKS.len() / 2].to_vec(), 0, ["cannot be opened as a workbook", "as .xlsx"]),
        (with_a_stray_cell(), 1, ["books.xls is over the limit", "stray cell"]),
    ] {
        let user = with_workbook(&bytes);
        fs::rename(user.path("books.xls"), user.path("books/books.xls")).unwrap();
        let done = user.run(&["analyze", "books", "--json"]);
        assert_eq!(done.status, Some(status), "{}", done.err);
        assert_holds(&done.err, &words);
    }
}
