//! Workbooks, with typed cells and formulas.

use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};

use super::exports::{fixtures, inspected, summary};
use super::{COMPANY, assert_holds, documents, findings, options, read_bytes};

/// Each sheet from CSV. Numbers, ISO dates and formulas become cells of those types.
fn workbook(sheets: &[(&str, &str)]) -> Vec<u8> {
    let mut book = Workbook::new();
    for (name, text) in sheets {
        let sheet = book.add_worksheet().set_name(*name).unwrap();
        let rows = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(text.as_bytes());
        for (cells, row) in rows.into_records().flatten().zip(0..) {
            for (cell, column) in cells.iter().zip(0..) {
                let date = ExcelDateTime::parse_from_str(cell)
                    .ok()
                    .filter(|_| cell.len() == 10 && cell.starts_with("20"));
                match (cell.parse::<f64>(), date) {
                    (Ok(number), _) => sheet.write(row, column, number),
                    (_, Some(date)) => sheet.write_with_format(
                        row,
                        column,
                        &date,
                        &Format::new().set_num_format("dd/mm/yyyy"),
                    ),
                    _ if cell.starts_with('=') => sheet.write_formula(row, column, cell),
                    _ => sheet.write(row, column, cell),
                }
                .unwrap();
            }
        }
    }
    book.save_to_buffer().unwrap()
}

#[test]
fn an_export_reads_the_same_from_a_workbook() {
    for ([layout, name, total, _], text) in fixtures().filter(|(_, text)| !text.contains([';', '|', '\t'])) {
        let bytes = workbook(&[("QuickBooks Desktop Export Tips", "Tips,and tricks"), ("Sheet1", text)]);
        assert_eq!(summary(&inspected(&name.replace(".csv", ".xlsx"), &bytes)), total, "{layout}");
    }
}

#[test]
fn one_workbook_is_a_whole_set_of_books() {
    let bytes = workbook(&[
        ("Company", "Setting,Value\nName,Example Mfg\nCurrency,USD\nAs of,2026-03-31\nMinimum cash,1000"),
        (
            "receivables",
            "invoice,customer,issued,due,amount\n1001,Alder,2026-03-02,2026-04-01,3687728.070000001\nTotal,,,,=SUM(E2:E2)",
        ),
        (
            "payables",
            "invoice,supplier,issued,due,amount\nB1,Cedar,2026-03-02,2026-04-01,1.234\nB2,Cedar,2026-03-02,2026-04-01,\"2,50\"",
        ),
        ("accounts", "account,balance\nMain,250"),
        ("Notes", "Ask the bank,on Monday"),
    ]);
    let books = read_bytes(&[("books.xlsx", &bytes)], &options()).unwrap();
    assert_eq!(documents(books.receivables.as_ref()), "1001 2026-04-01 3687728.07");
    assert_eq!(documents(books.payables.as_ref()), "B1 2026-04-01 1.23; B2 2026-04-01 2.5");
    assert_eq!(
        format!("{} {} {}", books.as_of, books.settings.minimum_cash, books.opening_cash().unwrap()),
        "2026-03-31 1000.00 250.00"
    );
    assert_eq!(findings(&books).lines().count(), 1);
    assert_holds(&findings(&books), &["books.xlsx, sheet Notes"]);
}

#[test]
fn what_only_looks_like_a_workbook_says_how_to_save_it() {
    let whole = workbook(&[("Sheet1", "a,b")]);
    for bytes in [&whole[..whole.len() / 2], b"\xD0\xCF\x11\xE0 and no more", b"<html><table></table></html>"]
    {
        let books =
            read_bytes(&[("company.toml", COMPANY.as_bytes()), ("a.xls", bytes)], &options()).unwrap();
        assert_holds(&findings(&books), &["Not read: `a.xls`", "as .xlsx"]);
    }
}
