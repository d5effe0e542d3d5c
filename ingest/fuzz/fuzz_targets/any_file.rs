//! Any bytes as a set of books, each file after a line `== name`. They may be refused, but must not panic or hang.
#![no_main]

use std::io::{Cursor, Write};

use wco_ingest::{Options, starter};
use wco_ledger::SourceFile;

const COMPANY: &str = "name = 'Example Mfg'\ncurrency = 'USD'\nas_of = 2026-03-31";
const MARK: &[u8] = b"\n== ";

libfuzzer_sys::fuzz_target!(init: set_up(), |input: &[u8]| {
    let files = with_workbook(files(input));
    // The length picks the way in, so that a seed needs no header.
    match input.len() % 8 {
        0 => files.iter().for_each(|file| read_alone(file, &files)),
        way => read_books(files, way == 1),
    }
});

fn set_up() {
    // Handing work to another thread takes longer than reading a small file.
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    // The reader catches the workbook library's panics. One that escapes it still ends the run.
    let abort = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic.location().is_some_and(|it| it.file().contains("/calamine-")) {
            abort(panic);
        }
    }));
}

fn read_alone(file: &SourceFile, beside: &[SourceFile]) {
    drop(wco_ingest::inspect(file, beside));
    drop(wco_ingest::bank_file(file));
    drop(starter::guessed(&starter::outline(file, None).headings));
}

fn read_books(mut files: Vec<SourceFile>, skip_bad_rows: bool) {
    if files.iter().all(|it| it.name != "company.toml" && !it.name.ends_with(".json")) {
        files.push(SourceFile { name: "company.toml".into(), bytes: COMPANY.into() });
    }
    let options = Options { as_of: None, today: "2026-03-31".parse().unwrap(), skip_bad_rows };
    drop(wco_ingest::parse(&files, &options).map_err(|error| error.to_string()));
}

fn files(input: &[u8]) -> Vec<SourceFile> {
    let mut rest = input.strip_prefix(&MARK[1..]).unwrap_or(input);
    let mut files = Vec::new();
    while let Some(end) = rest.iter().position(|&it| it == b'\n') {
        let (name, after) = (String::from_utf8_lossy(&rest[..end]).into_owned(), &rest[end + 1..]);
        let end = after.windows(MARK.len()).position(|it| it == MARK).unwrap_or(after.len());
        files.push(SourceFile { name, bytes: after[..end].to_vec() });
        rest = after.get(end + MARK.len()..).unwrap_or_default();
    }
    files
}

/// Files in folders are the parts of one workbook. A change to zipped bytes would only fail their checksum.
fn with_workbook(mut files: Vec<SourceFile>) -> Vec<SourceFile> {
    let parts: Vec<_> = files.extract_if(.., |it| it.name.contains('/')).collect();
    if !parts.is_empty() {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        let stored =
            zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        for part in parts {
            if zip.start_file(part.name, stored).is_ok() {
                zip.write_all(&part.bytes).unwrap();
            }
        }
        files.push(SourceFile { name: "books.xlsx".into(), bytes: zip.finish().unwrap().into_inner() });
    }
    files
}
