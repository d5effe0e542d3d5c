//! Small files that would take much room to hold.

use std::io::{Cursor, Write};

use rust_xlsxwriter::Workbook;
use wco_ledger::SourceFile;

use super::{COMPANY, assert_holds, assert_refused, options, read_bytes};
use crate::limits::UNBROKEN_BYTES;
use crate::upload::unpack;

fn zipped(name: &str, text: &str) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(text.as_bytes()).unwrap();
    zip.finish().unwrap().into_inner()
}

fn refusal(workbook: &[u8]) -> String {
    let files = [("company.toml", COMPANY.as_bytes()), ("a.xlsx", workbook)];
    read_bytes(&files, &options()).map(drop).unwrap_err().to_string()
}

#[test]
fn an_endless_name_is_refused_in_a_zip_a_workbook_and_xml() {
    let name = "A".repeat(UNBROKEN_BYTES + 1);
    let unzip = |inner| unpack(SourceFile { name: "a.zip".into(), bytes: zipped(inner, &name) }, 1 << 30);
    assert_holds(&unzip("ar.csv").unwrap_err().to_string(), &["`ar.csv`", "over 1 MB"]);
    assert_eq!(unzip("books.json").unwrap().unwrap()[0].bytes.len(), name.len());
    assert_holds(&refusal(&zipped("xl/sharedStrings.xml", &name)), &["a.xlsx", "over 1 MB"]);
    assert_refused(&format!("== a\n<BkToCstmrStmt>{name}</BkToCstmrStmt>"), &["over 1 MB"]);
}

#[test]
fn a_workbook_of_blanks_is_refused() {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    (0..2_100).for_each(|row| _ = sheet.write(row, 999, 1).unwrap());
    assert_holds(&refusal(&book.save_to_buffer().unwrap()), &["a.xlsx", "delete its empty columns"]);
}
