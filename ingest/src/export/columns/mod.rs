//! Looks again at an export's columns, for any whose meaning could change a total.
//!
//! What the file's own figures prove is taken as proved. Anything else is asked.

mod amounts;
mod dates;
mod hint;
mod running;
mod texts;
mod values;

use rust_decimal::Decimal;
use wco_ledger::Table;

use super::ask::Asker;
use super::grid::Line;
use super::header::{Header, Place, without_unit};
use super::layout::{Heading, OWN_LEDGER, Rank, Target};
use super::values::Values;
use super::words::gist;
use crate::field::Field;
use crate::log::Log;
use crate::sheet::Unit;

/// Proofs rest on this many rows from each end of the file.
const END_ROWS: usize = 10_000;

struct Survey<'a, 'b> {
    header: Header<'a>,
    values: &'b Values,
    asker: &'b Asker<'b>,
    log: &'b mut Log,
    rows: Vec<&'a Line>,
}

/// A column of numbers, with one for each row of the survey.
struct Figures<'a> {
    place: usize,
    heading: &'a str,
    hint: hint::Hint,
    cells: Vec<Option<Decimal>>,
}

/// The header with its columns as they are to be read. The error says why the file is not used.
pub fn settle<'a>(
    header: &Header<'a>,
    values: &Values,
    asker: &Asker<'_>,
    log: &mut Log,
) -> Result<Header<'a>, String> {
    if header.layout.rank == Rank::Own || asker.leaves_other_columns() {
        return Ok(header.clone());
    }
    let mut rows: Vec<_> = details(header).collect();
    if rows.len() > 2 * END_ROWS {
        rows.drain(END_ROWS..rows.len() - END_ROWS);
    }
    let mut survey = Survey { header: header.clone(), values, asker, log, rows };
    match header.layout.table {
        target if target.is_ledger() => {
            survey.settle_running_balance()?;
            survey.settle_amounts();
            survey.refuse_summary()?;
            survey.settle_dates();
            survey.settle_texts();
            survey.settle_currency();
        }
        Target::Table(Table::Orders) => survey.settle_order_value(),
        Target::Table(Table::Inventory) => survey.settle_stock_value(),
        _ => {}
    }
    Ok(survey.header)
}

/// The rows that are no heading or total.
fn details<'a>(header: &Header<'a>) -> impl Iterator<Item = &'a Line> {
    header.body().iter().filter(move |line| match header.layout.table {
        Target::Table(Table::Inventory) => {
            [Field::OnHand, Field::UnitCost].iter().all(|field| !header.cell(line, *field).is_empty())
        }
        Target::Table(Table::Orders) => crate::sheet::dates::read(header.cell(line, Field::Date)).is_some(),
        target => target.is_ledger() && crate::sheet::dates::read(header.cell(line, Field::Issued)).is_some(),
    })
}

/// Whether a column that one of wco's own ledgers does not list could change what is open, or when it is due.
pub fn bears_on_money(heading: &str, lacks: impl Fn(Field) -> bool) -> bool {
    let is_named = |field| {
        OWN_LEDGER
            .headings(field)
            .iter()
            .any(|it| matches!(it, Heading::Name(name) if name.gist == gist(heading)))
    };
    let says_what_is_open = || {
        hint::says_what_is_open(heading)
            || [Field::Status, Field::PaymentStatus, Field::PaidOn]
                .into_iter()
                .any(|it| lacks(it) && is_named(it))
    };
    [Field::Type, Field::Direction].into_iter().any(is_named)
        || texts::says_void(heading)
        || (lacks(Field::OpenAmount) && says_what_is_open())
        || (lacks(Field::Due) && is_named(Field::Due))
}

impl<'a> Survey<'a, '_> {
    fn figures(&self, place: usize) -> Figures<'a> {
        let cells = self.rows.iter().map(|line| self.values.amount(line, place)).collect();
        let heading = self.header.line().cell(place);
        Figures { place, heading, hint: hint::hint(heading), cells }
    }

    fn field(&self, field: Field) -> Option<Figures<'a>> {
        self.header.column(field).map(|place| self.figures(place))
    }

    /// The unused columns that hold mostly numbers.
    fn unused_figures(&self) -> Vec<Figures<'a>> {
        let is_numbers = |it: &Figures<'_>| {
            let filled = self.rows.iter().filter(|line| !line.cell(it.place).is_empty()).count();
            it.cells.iter().flatten().count() * 2 > filled
        };
        self.header.unused().map(|(place, _)| self.figures(place)).filter(is_numbers).collect()
    }

    /// Over the whole file.
    fn sum(&self, place: usize) -> Decimal {
        details(&self.header).filter_map(|line| self.values.amount(line, place)).sum()
    }

    fn read_as(&mut self, field: Field, place: usize) {
        self.header.places.insert(field, Place::At(place));
    }

    /// One document has one age. A row with several, or one date on rows of different ages, is a party's total.
    fn refuse_summary(&self) -> Result<(), String> {
        let places =
            self.header.line().filled().filter(|(_, heading)| hint::hint(heading) == hint::Hint::Bucket);
        let buckets: Vec<_> = places.map(|(place, _)| self.figures(place)).collect();
        if buckets.len() < 3 || self.header.has(Field::Invoice) || self.header.has(Field::Due) {
            return Ok(());
        }
        let has_one_date = self
            .rows
            .windows(2)
            .all(|pair| self.header.cell(pair[0], Field::Issued) == self.header.cell(pair[1], Field::Issued));
        let is_mixed = |row| buckets.iter().filter(|it| !it.at(row).is_zero()).count() > 1;
        let ages = buckets.iter().filter(|it| !it.is_zero()).count();
        match (0..self.rows.len()).any(is_mixed) || (has_one_date && ages > 1) {
            true => Err(super::fit::SUMMARY.to_owned()),
            false => Ok(()),
        }
    }

    /// An amount that is headed with a currency is in that, whatever each document was issued in.
    fn settle_currency(&mut self) {
        let header = &mut self.header;
        let unit = |field| Unit::read(without_unit(header.heading(field)).1);
        let is_at_odds = |unit: Unit| {
            self.rows
                .iter()
                .filter_map(|line| header.cell(line, Field::Currency).parse().ok())
                .any(|it| !unit.may_be(it))
        };
        let is_converted = |field| unit(field).is_some_and(is_at_odds);
        match [Field::OpenAmount, Field::Amount].map(is_converted) {
            [false, false] => None,
            // The open amount is then the one in the document's own currency.
            [false, true] if header.has(Field::OpenAmount) => header.places.remove(&Field::Amount),
            [true, false] => header.places.remove(&Field::Currency).and(header.places.remove(&Field::Amount)),
            _ => header.places.remove(&Field::Currency),
        };
    }
}

impl Figures<'_> {
    /// A blank is zero.
    fn at(&self, row: usize) -> Decimal {
        self.cells.get(row).copied().flatten().unwrap_or_default()
    }

    fn all(&self, is_true: impl Fn(usize, Decimal) -> bool) -> bool {
        (0..self.cells.len()).all(|row| is_true(row, self.at(row)))
    }

    fn is_zero(&self) -> bool {
        self.all(|_, figure| figure.is_zero())
    }
}

/// To within the cent that rounding may lose.
fn is_near(one: Decimal, other: Decimal) -> bool {
    (one - other).abs() <= Decimal::new(11, 3)
}
