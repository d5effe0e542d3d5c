//! One row's cells as checked values.
//!
//! A cell that is empty or bad gives `None`. A bad one is logged and spoils the row, so a reader can
//! try every cell before it gives up, and the user hears of them all.

use std::hash::{BuildHasher, Hash, Hasher};

use csv::StringRecord;
use rust_decimal::Decimal;
use wco_ledger::{Currency, Date, FindingCode, Level, Month, Origin};

use super::cell::{self, EMPTY, Figure, NOT_A_DATE, NOT_A_NUMBER, Unread};
use super::{Body, Cell, Column, DecimalMark, Entry, Sheet};
use crate::BadRow;
use crate::log::{Kind, Log};
use crate::text::{is_same_word, is_too_long, quoted, shown, trimmed};

const TOTALS: [&str; 4] = ["total", "totals", "subtotal", "grand total"];
const FLAGS: &[(&str, bool)] = &[("yes y true t 1 x", true), ("no n false f 0", false)];

pub const ASSUMED_MARK: Kind = Kind {
    level: Level::Warning,
    code: FindingCode::DecimalMarkAssumed,
    what: "These numbers were read with a point before the decimals and a comma between thousands",
    advice: "Set decimal_mark to \".\" or \",\" in the settings to confirm or change that.",
};

#[derive(Clone, Copy)]
pub(super) enum Cells<'a> {
    /// As a delimited file has them.
    Written(&'a StringRecord),
    Listed(&'a Entry),
}

pub struct Row<'a> {
    pub sheet: &'a Sheet<'a>,
    pub origin: Origin,
    pub log: &'a mut Log,
    cells: Cells<'a>,
    index: usize,
    is_bad: bool,
}

impl<'a> Row<'a> {
    pub(super) fn new(
        sheet: &'a Sheet<'a>,
        cells: Cells<'a>,
        origin: Origin,
        index: usize,
        log: &'a mut Log,
    ) -> Self {
        Row { sheet, origin, log, cells, index, is_bad: false }
    }

    /// None once any cell has proved bad.
    pub fn sound(&self) -> Option<()> {
        (!self.is_bad).then_some(())
    }

    pub fn refuse(&mut self, column: Column, problem: impl Into<String>) {
        self.refuse_at(column.place.unwrap_or_default(), problem);
    }

    pub(super) fn refuse_at(&mut self, place: usize, problem: impl Into<String>) {
        self.is_bad = true;
        self.log.bad_rows.push(self.bad_row(place, problem.into()));
    }

    fn bad_row(&self, place: usize, problem: String) -> BadRow {
        BadRow {
            file: self.sheet.file.to_owned(),
            line: self.origin.line,
            column: self.sheet.label(place, self.index).into_owned(),
            value: self.shown(place),
            problem,
        }
    }

    fn shown(&self, place: usize) -> String {
        let kept = |text: &str| if is_too_long(text) { shown(text) } else { trimmed(text).to_owned() };
        match self.cells {
            Cells::Written(record) => kept(record.get(place).unwrap_or_default()),
            Cells::Listed(entry) => {
                self.sheet.places.get(place).map(|(field, _)| kept(&entry.shown(*field))).unwrap_or_default()
            }
        }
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
            let text = self.shown(column.place.unwrap_or_default());
            self.note(kind, || quoted(&text));
        }
        value
    }

    /// The same for two rows that agree in every column, unknown ones too.
    pub fn fingerprint(&self) -> u64 {
        let record = match self.cells {
            Cells::Written(record) => record,
            Cells::Listed(entry) => return entry.fingerprint,
        };
        let mut hasher = foldhash::quality::FixedState::default().build_hasher();
        let cells = record.iter().map(trimmed).enumerate();
        cells.filter(|(_, cell)| !cell.is_empty()).for_each(|cell| cell.hash(&mut hasher));
        hasher.finish()
    }

    /// May be empty, even in a required column.
    #[inline]
    pub fn raw(&self, column: Column) -> &'a str {
        match self.cells {
            Cells::Written(record) => column.place.and_then(|place| record.get(place)).map_or("", trimmed),
            Cells::Listed(entry) => trimmed(entry.text(column.field)),
        }
    }

    /// What an export's cell was read as.
    #[inline]
    fn read_already(&self, column: Column) -> Option<&'a Cell> {
        match self.cells {
            Cells::Written(_) => None,
            Cells::Listed(entry) => entry.get(column.field),
        }
    }

    #[inline]
    pub fn text(&mut self, column: Column) -> Option<&'a str> {
        match self.raw(column) {
            "" if column.is_required => self.bad(column, EMPTY),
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
        let is_blank = text == "-" || cell::is_blank(text);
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
        if let Some(Cell::Date(date)) = self.read_already(column) {
            return Some(*date);
        }
        let read = cell::date(self.text(column)?, || self.sheet.settled().date_order);
        self.checked(column, read, NOT_A_DATE)
    }

    /// A month, or any day in it.
    pub fn month(&mut self, column: Column) -> Option<Month> {
        if let Some(Cell::Date(date)) = self.read_already(column) {
            return Some(date.month());
        }
        let read = cell::month(self.text(column)?, || self.sheet.settled().date_order);
        self.checked(column, read, cell::NOT_A_MONTH)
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
        let figure = match self.read_already(column) {
            Some(Cell::Number(figure)) => *figure,
            _ => self.figure(column, is_in_cents)?,
        };
        match figure.unit.zip(currency) {
            Some((unit, currency)) if !unit.may_be(currency) && !self.sheet.is_in_any_currency => self.bad(
                column,
                format!("is not in {currency}; convert it, or name its currency in a `currency` column"),
            ),
            _ => Some(figure.value),
        }
    }

    fn figure(&mut self, column: Column, is_in_cents: bool) -> Option<Figure> {
        let text = self.text(column)?;
        let mut is_assumed = false;
        let read = cell::number(text, || {
            let mark = self.sheet.settled().decimal_mark;
            is_assumed =
                mark.is_none() && matches!(&self.sheet.body, Body::Delimited(it) if it.delimiter == b',');
            mark.or(is_assumed.then_some(DecimalMark::Point))
        });
        if is_assumed && (is_in_cents || text.contains(',')) {
            self.note(&ASSUMED_MARK, || quoted(text));
        }
        self.checked(column, read, NOT_A_NUMBER)
    }

    /// `if_blank` is the fault of a required cell that only says that it has no value.
    #[inline]
    fn checked<T>(&mut self, column: Column, read: Result<Option<T>, Unread>, if_blank: &str) -> Option<T> {
        match read {
            Ok(None) if column.is_required => self.bad(column, if_blank),
            Ok(value) => value,
            Err(Unread::Bad(problem)) => self.bad(column, problem),
            // A JSON document has no setting that could settle the order.
            Err(Unread::Unsettled(_)) if matches!(self.cells, Cells::Listed(_)) => {
                self.bad(column, "does not start with its year; write it like 2026-03-31")
            }
            Err(Unread::Unsettled(problem)) => {
                self.is_bad = true;
                self.log.unsettled(self.bad_row(column.place.unwrap_or_default(), problem.to_owned()));
                None
            }
        }
    }
}
