//! Any bytes as a bank's file. A download in CSV is an export, and is left to `any_file`.
#![no_main]

use wco_ledger::SourceFile;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let text = String::from_utf8_lossy(input);
    let is_marked = (text.starts_with('<')
        && (text.contains("BkToCstmrStmt") || text.contains("CstmrPmtStsRpt")))
        || (text.contains("\n:25:") && text.contains(":20:"))
        || (text.starts_with("01,") && text.contains("\n02,") && text.contains("\n03,"));
    // Text of no format would be searched for a table, which takes a hundred times as long.
    let head: &[u8] = if is_marked { b"" } else { b"OFXHEADER" };
    drop(wco_ingest::bank_file(&SourceFile { name: "download".into(), bytes: [head, input].concat() }));
});
