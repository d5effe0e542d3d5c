//! Bytes into text, and users' text into messages.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use wco_ledger::SourceFile;

/// The detector is slow past the first accented letter, so it sees only this much from there.
const SAMPLE_BYTES: usize = 256 * 1024;
/// The detector takes its hint as a web domain. Without one, a lone `£` passes for a Polish letter.
const WESTERN_DOMAIN: &[u8] = b"uk";
/// What a spreadsheet's cell can hold.
const CELL_CHARACTERS: usize = 32_767;
pub const TOO_LONG: &str = "is over the limit of 32,767 characters; shorten it";
const SHOWN_CHARACTERS: usize = 60;
/// How alike two names must be, from 0 to 1, for one to be offered in place of the other.
const LIKENESS: f64 = 0.85;

pub fn decode(file: &SourceFile) -> Result<Cow<'_, str>, String> {
    let bytes = file.bytes.as_slice();
    let sample = bytes.get(..Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES).unwrap_or(bytes);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, sample.len() == bytes.len());
    match detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Allow).decode(bytes) {
        (text, _, false) => Ok(text),
        _ => Err(format!("{} holds bytes that are not text; save it again as UTF-8", file.name)),
    }
}

#[inline]
pub fn is_too_long(cell: &str) -> bool {
    cell.len() > CELL_CHARACTERS && cell.chars().nth(CELL_CHARACTERS).is_some()
}

/// Cut short, and with nothing that a terminal would obey.
pub fn shown(text: &str) -> String {
    let mut characters = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let start: String = characters.by_ref().take(SHOWN_CHARACTERS).collect();
    if characters.next().is_some() { start + "…" } else { start }
}

pub fn quoted(text: &str) -> String {
    format!("`{}`", shown(text))
}

/// Whether two names differ only in case, spacing and punctuation.
pub fn is_same_word(one: &str, other: &str) -> bool {
    letters(one).eq(letters(other))
}

fn letters(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase())
}

/// The known name that `name` is most likely a slip for.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let scored = known.into_iter().map(|it| (likeness(name, it), it));
    scored.filter(|(score, _)| *score >= LIKENESS).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, it)| it)
}

/// From 0 to 1, whatever their case, spacing and punctuation.
pub fn likeness(name: &str, known: &str) -> f64 {
    strsim::jaro_winkler(
        &letters(name).take(SHOWN_CHARACTERS).collect::<String>(),
        &letters(known).collect::<String>(),
    )
}

pub fn newlines(text: &[u8]) -> u32 {
    memchr::memchr_iter(b'\n', text).count() as u32
}

/// As [`str::trim`], without decoding the ends of the usual cell, which has nothing to lose.
#[inline]
pub fn trimmed(cell: &str) -> &str {
    let is_kept = |end: Option<&u8>| end.is_none_or(u8::is_ascii_graphic);
    if is_kept(cell.as_bytes().first()) && is_kept(cell.as_bytes().last()) { cell } else { cell.trim() }
}
