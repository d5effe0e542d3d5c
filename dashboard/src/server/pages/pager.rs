//! Links from one page of rows to the next.

use askama::Template;
use askama::filters::HtmlSafe;
use serde::Deserialize;
use wco_ledger::words;

use super::address;

pub const ROWS: usize = 25;

#[derive(Clone, Copy, Deserialize)]
pub struct Position {
    #[serde(default)]
    offset: u32,
}

#[derive(Template)]
#[template(path = "app/pager.html")]
pub struct Pager {
    range: String,
    previous: Option<String>,
    next: Option<String>,
}

impl HtmlSafe for Pager {}

impl Position {
    pub fn skip(self) -> usize {
        self.offset as usize
    }

    /// Unless `is_all`, `count` is only how many rows are known of.
    pub fn pager(self, count: usize, is_all: bool, path: &str, parameters: &[(&str, &str)]) -> Pager {
        let link = |offset: usize| address(path, &[parameters, &[("offset", &offset.to_string())]].concat());
        let (skip, number) = (self.skip(), |count: usize| words::number(count as f64, 0));
        let whole = if is_all { format!(" of {}", number(count)) } else { String::new() };
        Pager {
            range: if skip < count {
                format!("{} to {}{whole}", number(skip + 1), number(count.min(skip + ROWS)))
            } else {
                String::new()
            },
            previous: (skip > 0).then(|| link(skip.min(count).saturating_sub(ROWS))),
            next: (skip + ROWS < count).then(|| link(skip + ROWS)),
        }
    }
}
