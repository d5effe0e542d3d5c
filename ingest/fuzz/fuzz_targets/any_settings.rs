//! Any text as company.toml, a scenario or books in JSON, whichever it looks like.
#![no_main]

use std::sync::LazyLock;

use wco_ledger::{Books, SourceFile};

const INVOICES: &str = "invoice,customer,issued,due,amount\n1,Alder,2026-03-02,2026-04-01,70";
static BOOKS: LazyLock<Books> =
    LazyLock::new(|| wco_ingest::parse_text(&[("receivables.csv", INVOICES)]).unwrap());

libfuzzer_sys::fuzz_target!(init: one_thread(), |input: &[u8]| {
    let text = String::from_utf8_lossy(input);
    if text.contains("[[change]]") {
        drop(wco_ingest::parse_scenario(&SourceFile { name: "a.toml".into(), bytes: input.into() }, &BOOKS));
    } else {
        drop(wco_ingest::parse_text(&[(if text.starts_with('{') { "books.json" } else { "company.toml" }, &text)]));
    }
});

fn one_thread() {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
}
