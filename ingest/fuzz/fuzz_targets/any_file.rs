//! Any text, as an export, a statement or a layout. It may be refused, but must not panic or hang.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (layout, file) = text.split_once("\n== ").unwrap_or(("", text));
    let files = [("own.layout.toml", layout), ("export.csv", file)];
    drop(wco_ingest::parse_text(&files[usize::from(layout.is_empty())..]));
});
