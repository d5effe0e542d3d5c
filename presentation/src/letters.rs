//! Letters, on a page and on paper.

use askama::Template;
use askama::filters::HtmlSafe;
use wco_ledger::words;
use wco_report::{Letter, LetterPart};

#[derive(Template)]
#[template(path = "letter.html")]
pub struct LetterSheet<'a>(pub &'a Letter);

impl HtmlSafe for LetterSheet<'_> {}

#[derive(Template)]
#[template(path = "letters.html")]
pub struct Printed<'a> {
    pub title: &'a str,
    pub letters: &'a [Letter],
}
