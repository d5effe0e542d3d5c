//! One row's cells as checked values.
//!
//! A cell that is empty or bad gives `None`. A bad one is logged and spoils the row, so a reader can
//! try every cell before it gives up, and the user hears of them all.

use std::hash::{BuildHasher, Hash, Hasher};

use csv::StringRecord;
use rust_decimal::Decimal;
use wco_ledger::{Currency, Date, FindingCode, Level, Month, Origin};

use super::dates::{self, Spelled};
use super::numbers::{self, Figure, TOO_LARGE, bounded};
use super::{Body, Column, DateOrder, DecimalMark, Sheet};
use crate::BadRow;
use crate::log::{Kind, Log};
use crate::text::{is_same_word, quoted, trimmed};

pub const NOT_A_DATE: &str = "is not a date between 1900 and 2199; write it like 2026-03-31";
pub const NOT_A_NUMBER: &str = "is not a number; write it in full, like 1234.56 or -1234.56";
pub const OTHER_ORDER: &str = "is not in the order that date_order or the file's other dates give; \
    write it like 2026-03-31";
pub const UNSETTLED_ORDER: &str = "has its day, month and year in an order that the file does not settle; \
    set date_order to \"dmy\", \"mdy\" or \"ymd\" in company.toml, or write dates like 2026-03-31";
pub const UNSETTLED_MARK: &str = "has a decimal mark that the file does not settle; \
    set decimal_mark to \".\" or \",\" in company.toml";
pub const OTHER_MARK: &str = "lacks the decimal mark that decimal_mark or the file's other numbers give; \
    write them all alike";
/// What programs write for no value.
pub const BLANKS: [&str; 5] = ["null", "n/a", "na", "none", "nan"];
const TOTALS: [&str; 4] = ["total", "totals", "subtotal", "grand total"];
const FLAGS: &[(&str, bool)] = &[("yes y true t 1 x", true), ("no n false f 0", false)];

const ASSUMED_MARK: Kind = Kind {
    level: Level::Warning,
    code: FindingCode::DecimalMarkAssumed,
    what: "These numbers were read with a point before the decimals and a comma between thousands",
    advice: "Set decimal_mark to \".\" or \",\" in company.toml to confirm or change that.",
};

pub struct Row<'a> {
    pub sheet: &'a Sheet<'a>,
    pub origin: Origin,
    pub log: &'a mut Log,
    record: &'a StringRecord,
    index: usize,
    is_bad: bool,
}

impl<'a> Row<'a> {
    pub fn new(
        sheet: &'a Sheet<'a>,
        record: &'a StringRecord,
        origin: Origin,
        index: usize,
        log: &'a mut Log,
    ) -> Self {
        Row { sheet, origin, log, record, index, is_bad: false }
    }

    /// None once any cell has proved bad.
    pub fn sound(&self) -> Option<()> {
        (!self.is_bad).then_some(())
    }

    pub fn refuse(&mut self, column: Column, problem: impl Into<String>) {
        self.is_bad = true;
        self.log.bad_rows.push(BadRow {
            file: self.sheet.file.to_owned(),
            line: self.origin.line,
            column: self.sheet.label(column.place.unwrap_or_default(), self.index).into_owned(),
            value: self.raw(column).to_owned(),
            problem: problem.into(),
        });
    }

    pub fn bad<T>(&mut self, column: Column, problem: impl Into<String>) -> Option<T> {
        self.refuse(column, problem);
        None
    }

    pub fn note(&mut self, kind: &'static Kind, subject: impl FnOnce() -> String) {
        self.log.note(kind, self.sheet.file, self.origin.line, subject);
    }

    /// For a column that no figure rests on: a bad cell costs a finding, and not the row.
    pub fn unless_unreadable<T>(
        &mut self,
        column: Column,
        kind: &'static Kind,
        read: impl FnOnce(&mut Self, Column) -> Option<T>,
    ) -> Option<T> {
        let (was_bad, logged) = (self.is_bad, self.log.bad_rows.len());
        let value = read(self, column);
        if self.log.bad_rows.len() > logged {
            self.log.bad_rows.truncate(logged);
            self.is_bad = was_bad;
            let text = self.raw(column);
            self.note(kind, || quoted(text));
        }
        value
    }

    /// The same for two rows that agree in every column, unknown ones too.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = foldhash::quality::FixedState::default().build_hasher();
        let cells = self.record.iter().map(trimmed).enumerate();
        cells.filter(|(_, cell)| !cell.is_empty()).for_each(|cell| cell.hash(&mut hasher));
        hasher.finish()
    }

    /// May be empty, even in a required column.
    #[inline]
    pub fn raw(&self, column: Column) -> &'a str {
        column.place.and_then(|place| self.record.get(place)).map_or("", trimmed)
    }

    #[inline]
    pub fn text(&mut self, column: Column) -> Option<&'a str> {
        match self.raw(column) {
            "" if column.is_required => self.bad(column, "is empty; fill it in, or delete the row"),
            "" => None,
            text => Some(text),
        }
    }

    /// An item's or an account's name. These tables have no date whose absence would give a total away.
    pub fn name(&mut self, column: Column) -> Option<&'a str> {
        let text = self.text(column)?;
        if TOTALS.iter().any(|total| is_same_word(total, text)) {
            return self.bad(column, "looks like a row of totals; delete it, or give it a fuller name");
        }
        Some(text)
    }

    pub fn string(&mut self, column: Column) -> Option<String> {
        self.text(column).map(str::to_owned)
    }

    /// Refuses a cell that could not be read, unless it is optional and only says that it has no value.
    fn unreadable<T>(&mut self, column: Column, problem: impl Into<String>) -> Option<T> {
        let text = self.raw(column);
        let is_blank = text == "-" || BLANKS.iter().any(|blank| blank.eq_ignore_ascii_case(text));
        if is_blank && !column.is_required { None } else { self.bad(column, problem) }
    }

    /// Each choice lists its spellings, the usual one first.
    pub fn choice<T: Copy>(&mut self, column: Column, choices: &[(&str, T)]) -> Option<T> {
        let text = self.text(column)?;
        let is_usual = |words: &str| {
            words.strip_prefix(text).is_some_and(|rest| rest.starts_with(' ')) && !text.contains(' ')
        };
        let is_listed = |words: &str| words.split(' ').any(|word| is_same_word(word, text));
        let found = choices.iter().find(|(words, _)| is_usual(words));
        let found = found.or_else(|| choices.iter().find(|(words, _)| is_listed(words)));
        found.map(|(_, choice)| *choice).or_else(|| {
            let usual: Vec<_> = choices.iter().filter_map(|(words, _)| words.split(' ').next()).collect();
            self.unreadable(column, format!("is not known; use one of {}", usual.join(", ")))
        })
    }

    pub fn flag(&mut self, column: Column) -> bool {
        self.choice(column, FLAGS).unwrap_or(false)
    }

    pub fn currency(&mut self, column: Column) -> Option<Currency> {
        let text = self.text(column)?;
        let currency = text.parse().ok();
        currency.or_else(|| self.unreadable(column, "is not a currency code; use three letters, such as USD"))
    }

    pub fn date(&mut self, column: Column) -> Option<Date> {
        let text = self.text(column)?;
        let parts = match dates::read(text) {
            Some(Spelled::Plain(date)) => return Some(date),
            // A JSON document has no setting that could settle the order.
            Some(Spelled::Unordered(_)) if matches!(self.sheet.body, Body::List { .. }) => {
                return self.bad(column, "does not start with its year; write it like 2026-03-31");
            }
            Some(Spelled::Unordered(parts)) => parts,
            None => return self.unreadable(column, NOT_A_DATE),
        };
        let order =
            if parts.may_start_with_year { self.sheet.style.date_order } else { self.sheet.date_order() };
        if let Some(date) = order.and_then(|order| parts.date(order)) {
            return Some(date);
        }
        let (day_first, month_first) = (parts.date(DateOrder::Dmy), parts.date(DateOrder::Mdy));
        match order {
            _ if day_first.or(month_first).or(parts.date(DateOrder::Ymd)).is_none() => {
                self.bad(column, NOT_A_DATE)
            }
            Some(_) => self.bad(column, OTHER_ORDER),
            None if day_first == month_first && day_first.is_some() && !parts.may_start_with_year => {
                day_first
            }
            None => self.ambiguous(column, UNSETTLED_ORDER),
        }
    }

    /// A month, or any day in it.
    pub fn month(&mut self, column: Column) -> Option<Month> {
        let text = self.text(column)?;
        match dates::month(text) {
            None if dates::read(text).is_some() => self.date(column).map(Date::month),
            None => self.bad(column, "is not a month; write it like 2026-03"),
            month => month,
        }
    }

    /// A quantity, a price or a rate. In an optional column, a dash is no figure.
    pub fn number(&mut self, column: Column) -> Option<Decimal> {
        if self.raw(column) == "-" && !column.is_required {
            return None;
        }
        self.decimal(column, None, false)
    }

    /// A price, whose sign or code must be that of `currency`.
    pub fn price(&mut self, column: Column, currency: Currency) -> Option<Decimal> {
        self.decimal(column, Some(currency), false)
    }

    /// An amount of money, whose sign or code must be that of `currency` if that is known.
    pub fn amount(&mut self, column: Column, currency: Option<Currency>) -> Option<Decimal> {
        self.decimal(column, currency, currency.is_none_or(|currency| currency.decimals() < 3))
    }

    fn decimal(&mut self, column: Column, currency: Option<Currency>, is_in_cents: bool) -> Option<Decimal> {
        let text = self.text(column)?;
        if self.sheet.style.decimal_mark != Some(DecimalMark::Comma)
            && let Some(value) = numbers::plain(text)
        {
            return Some(value);
        }
        match (numbers::read(text), currency) {
            (None, _) => self.unreadable(column, NOT_A_NUMBER),
            (Some(figure), Some(currency)) if !figure.may_be_in(currency) => self.bad(
                column,
                format!("is not in {currency}; convert it, or name its currency in a `currency` column"),
            ),
            (Some(figure), _) => self.value(column, &figure, is_in_cents),
        }
    }

    fn value(&mut self, column: Column, figure: &Figure<'_>, is_in_cents: bool) -> Option<Decimal> {
        let (point, comma) = (figure.value(DecimalMark::Point), figure.value(DecimalMark::Comma));
        let mark = match (point, comma) {
            (None, None) => return self.bad(column, NOT_A_NUMBER),
            _ if point == comma => Some(DecimalMark::Point),
            (Some(_), None) => self.sheet.style.decimal_mark.or(Some(DecimalMark::Point)),
            _ => self.sheet.decimal_mark(),
        };
        let is_comma_separated = matches!(&self.sheet.body, Body::Delimited(text) if text.delimiter == b',');
        let value = match mark {
            Some(DecimalMark::Point) => point,
            Some(DecimalMark::Comma) => comma,
            None if is_comma_separated && point.is_some() => {
                let text = self.raw(column);
                if is_in_cents || text.contains(',') {
                    self.note(&ASSUMED_MARK, || quoted(text));
                }
                point
            }
            None => return self.ambiguous(column, UNSETTLED_MARK),
        };
        match value {
            Some(value) => bounded(value).or_else(|| self.bad(column, TOO_LARGE)),
            None => self.bad(column, OTHER_MARK),
        }
    }

    /// Refuses the file, once for each cause: leaving rows out would not make the others any surer.
    fn ambiguous<T>(&mut self, column: Column, problem: &str) -> Option<T> {
        let file = self.sheet.file;
        if !self.log.problems.iter().any(|known| known.starts_with(file) && known.ends_with(problem)) {
            self.refuse(column, problem);
            let cell = self.log.bad_rows.pop();
            self.log.problems.extend(cell.map(|cell| cell.to_string()));
        }
        self.is_bad = true;
        None
    }
}
