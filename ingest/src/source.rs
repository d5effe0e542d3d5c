//! What a file says of itself outside its rows: its name, its title and its date.

use std::collections::BTreeSet;
use std::ops::Range;

use wco_ledger::{Date, FileId};

use crate::export::Report;
use crate::sheet::DateOrder;
use crate::sheet::dates::{self, Spelled};

/// A weekend and a holiday may lie between a file's date and the books'.
pub const FRESH_DAYS: i32 = 4;
/// A name or a title is looked at up to here.
const MOST_WORDS: usize = 200;
/// Words of a title that do not say whose report it is.
const REPORT_WORDS: &str = "a r p l pl ar ap as of at on to by for from the and through am pm gmt utc st nd rd th page date \
    due printed report detail details detailed summary analysis aging ageing aged open items list accounts \
    receivable receivables payable payables debtors creditors invoices bills inventory stock valuation profit loss \
    income statement month months monthly year period ended ending accrual basis";
const OPEN_WORDS: [&str; 8] = ["open", "aging", "ageing", "aged", "outstanding", "unpaid", "offene", "opos"];

/// One file, or one sheet of a workbook.
pub struct Source {
    pub id: FileId,
    /// As it was given.
    pub file: String,
    /// For messages: with its sheet.
    pub name: String,
    /// It is named for a table, and has that table's own columns.
    pub is_own: bool,
    pub title: String,
    /// Each field that it has, with its heading.
    pub columns: Vec<(String, String)>,
    /// The day that its contents are of, by their own word.
    pub stated_on: Option<Date>,
    /// The day in its name, which may be that of the export.
    pub named_on: Option<Date>,
    pub report: Option<Report>,
}

impl Source {
    pub fn own(id: FileId, file: &str) -> Source {
        Source {
            id,
            file: file.to_owned(),
            name: file.to_owned(),
            is_own: true,
            title: String::new(),
            columns: Vec::new(),
            stated_on: None,
            named_on: None,
            report: None,
        }
    }

    pub fn date(&self) -> Option<Date> {
        self.stated_on.or(self.named_on)
    }

    /// Its name with no ending.
    pub fn stem(&self) -> String {
        let stem = self.file.rsplit_once('.').map_or(self.file.as_str(), |(stem, _)| stem);
        format!("{stem}{}", self.name.strip_prefix(&self.file).unwrap_or_default())
    }

    /// What stays of its name from one week to the next: all that is no date, month or time.
    pub fn label(&self) -> String {
        let stem = self.stem();
        let words = words(&stem);
        let found = dates_among(&words);
        let is_kept = |(at, word): &(usize, &&str)| {
            let is_time = found.last().is_some_and(|(range, _)| *at >= range.end) && is_number(word);
            !is_time && !is_calendar_word(word) && found.iter().all(|(range, _)| !range.contains(at))
        };
        words.iter().enumerate().filter(is_kept).map(|(_, word)| *word).collect::<Vec<_>>().join(" ")
    }

    pub fn is_named_like(&self, other: &Source) -> bool {
        self.label().to_lowercase() == other.label().to_lowercase()
    }

    pub fn is_titled_apart_from(&self, other: &Source) -> bool {
        are_titled_apart(&self.title, &other.title)
    }

    /// Whether it claims to list what was open on a day, and not what was issued in a period.
    pub fn lists_open_items(&self) -> bool {
        self.stated_on.is_some()
            || self.columns.iter().any(|(field, _)| field == "open_amount")
            || [&self.name, &self.title]
                .into_iter()
                .any(|text| plain_words(text).iter().any(|word| OPEN_WORDS.contains(&word.as_str())))
    }
}

/// Dates the sources by their names. One name such as `24-03-2026` settles the order of day and month for all.
pub fn date_by_names(sources: &mut [Source], setting: Option<DateOrder>) {
    let spelled: Vec<_> = sources.iter().map(|source| last_spelled(&source.stem())).collect();
    let fits_all =
        |order: &DateOrder| spelled.iter().flatten().all(|it| ordered(*it, Some(*order)).is_some());
    let shown = match [DateOrder::Dmy, DateOrder::Mdy].into_iter().filter(fits_all).collect::<Vec<_>>()[..] {
        [only] => Some(only),
        _ => None,
    };
    for (source, spelled) in sources.iter_mut().zip(&spelled) {
        source.named_on = spelled.and_then(|it| ordered(it, shown.or(setting)));
    }
}

/// The last date in a text such as `January 1-April 10, 2026`.
pub fn last_date(text: &str, order: Option<DateOrder>) -> Option<Date> {
    ordered(last_spelled(text)?, order)
}

/// Whether the titles name different companies or places.
pub fn are_titled_apart(one: &str, other: &str) -> bool {
    let [own, others] = [one, other].map(subject);
    !own.is_subset(&others) && !others.is_subset(&own)
}

/// The words of a title that any report's might not have.
pub fn subject(title: &str) -> BTreeSet<String> {
    let is_telling = |word: &String| !REPORT_WORDS.split_whitespace().any(|known| known == word);
    plain_words(title).into_iter().filter(is_telling).collect()
}

/// In lower case, with no number, month or weekday.
pub fn plain_words(text: &str) -> Vec<String> {
    let plain = words(text).into_iter().filter(|word| !is_number(word) && !is_calendar_word(word));
    plain.map(str::to_lowercase).collect()
}

pub fn names_a_month(text: &str) -> bool {
    words(text).into_iter().any(is_month)
}

fn last_spelled(text: &str) -> Option<Spelled> {
    dates_among(&words(text)).pop().map(|(_, spelled)| spelled)
}

fn ordered(spelled: Spelled, order: Option<DateOrder>) -> Option<Date> {
    let parts = match spelled {
        Spelled::Plain(date) => return Some(date),
        Spelled::Unordered(parts) => parts,
    };
    match (order, parts.date(DateOrder::Dmy), parts.date(DateOrder::Mdy)) {
        (Some(order), ..) => parts.date(order),
        (None, Some(one), Some(other)) => (one == other).then_some(one),
        (None, one, other) => one.or(other),
    }
}

/// Each with the words that spell it. A year of two digits counts only beside a month's name.
fn dates_among(words: &[&str]) -> Vec<(Range<usize>, Spelled)> {
    let is_day = |spelled: &Spelled| {
        [DateOrder::Dmy, DateOrder::Mdy].into_iter().any(|order| ordered(*spelled, Some(order)).is_some())
    };
    let has_full_year = words.iter().any(|word| is_year(word));
    let packed = |word: &str| {
        // A time may follow.
        let digits = word.get(..8).filter(|_| is_number(word) && [8, 12, 14].contains(&word.len()))?;
        let year_first = dates::read(digits).filter(|_| is_year(&digits[..4]));
        let year_last = || dates::read(&format!("{}/{}/{}", &digits[..2], &digits[2..4], &digits[4..]));
        year_first.or_else(|| year_last().filter(|_| is_year(&digits[4..]))).filter(is_day)
    };
    let spaced = |three: &[&str]| {
        let has_year = three.iter().any(|word| is_year(word) || (!has_full_year && is_month(word)));
        has_year.then(|| dates::read(&three.join(" ")))?.filter(is_day)
    };
    let mut found = Vec::new();
    let mut at = 0;
    while at < words.len() {
        let date = (packed(words[at]).map(|it| (at..at + 1, it)))
            .or_else(|| Some((at..at + 3, spaced(words.get(at..at + 3)?)?)));
        at = date.as_ref().map_or(at + 1, |(range, _)| range.end);
        found.extend(date);
    }
    found
}

/// Runs of letters, and runs of digits.
fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut rest = text.trim_start_matches(|it: char| !it.is_alphanumeric());
    while !rest.is_empty() && words.len() < MOST_WORDS {
        let is_digits = rest.starts_with(|it: char| it.is_ascii_digit());
        let end = rest.find(|it: char| !it.is_alphanumeric() || it.is_ascii_digit() != is_digits);
        let (word, more) = rest.split_at(end.unwrap_or(rest.len()));
        let is_ordinal =
            ["st", "nd", "rd", "th"].contains(&word) && words.last().is_some_and(|it: &&str| is_number(it));
        words.extend((!is_ordinal).then_some(word));
        rest = more.trim_start_matches(|it: char| !it.is_alphanumeric());
    }
    words
}

fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_year(word: &str) -> bool {
    word.len() == 4 && is_number(word) && word.starts_with("20")
}

fn is_month(word: &str) -> bool {
    !is_number(word) && dates::month(&format!("{word} 2000")).is_some()
}

fn is_calendar_word(word: &str) -> bool {
    // A weekday is the one word that a date may carry and still be read.
    is_month(word) || dates::read(&format!("{word} 1 Jan 2000")).is_some()
}
