//! One row of detail, read into its fields.

use rust_decimal::Decimal;
use wco_ledger::{Date, Table};

use super::layout::Status;
use crate::field::{Field, Holds};
use crate::schema;
use crate::sheet::{Cell, Entry, Figure};

#[derive(Clone)]
pub enum Value<'a> {
    Text(&'a str),
    Made(String),
    Date(Date),
    Number(Figure),
}

#[derive(Clone, Default)]
pub struct Record<'a> {
    pub line: u32,
    /// The same for two rows that are alike in every cell.
    pub fingerprint: u64,
    /// Void, or a further line of a document. A file's total may or may not count it.
    pub is_left_out: bool,
    pub status: Status,
    /// Its type says so.
    pub is_invoice: bool,
    values: Vec<(Field, Value<'a>)>,
}

impl<'a> Record<'a> {
    pub fn at(line: u32) -> Record<'a> {
        Record { line, ..Record::default() }
    }

    fn get(&self, field: Field) -> Option<&Value<'a>> {
        self.values.iter().find(|(known, _)| *known == field).map(|(_, value)| value)
    }

    pub fn set(&mut self, field: Field, value: Value<'a>) {
        self.clear(field);
        self.values.push((field, value));
    }

    pub fn clear(&mut self, field: Field) {
        self.values.retain(|(known, _)| *known != field);
    }

    /// Empty if it has none.
    pub fn text(&self, field: Field) -> &'a str {
        if let Some(Value::Text(text)) = self.get(field) { text } else { "" }
    }

    pub fn date(&self, field: Field) -> Option<Date> {
        if let Some(Value::Date(date)) = self.get(field) { Some(*date) } else { None }
    }

    pub fn figure(&self, field: Field) -> Option<Figure> {
        if let Some(Value::Number(figure)) = self.get(field) { Some(*figure) } else { None }
    }

    pub fn number(&self, field: Field) -> Option<Decimal> {
        self.figure(field).map(|figure| figure.value)
    }

    /// It keeps the currency sign of any of the row's figures, so that a wrong one is still noticed.
    pub fn set_number(&mut self, field: Field, value: Decimal) {
        let unit =
            self.values.iter().find_map(|(_, it)| if let Value::Number(it) = it { it.unit } else { None });
        let unit = unit.filter(|_| field.holds() == Holds::Money);
        self.set(field, Value::Number(Figure { value, unit }));
    }

    pub fn negate(&mut self) {
        for field in [Field::Amount, Field::OpenAmount, Field::Paid] {
            self.number(field).into_iter().for_each(|value| self.set_number(field, Decimal::ZERO - value));
        }
    }

    /// Its cells that the table has a column for.
    pub fn entry(&self, table: Table) -> Entry {
        let cell = |field| {
            let is_party = matches!(field, Field::Customer | Field::Supplier);
            let cell = match self.get(field).or(self.get(Field::Party).filter(|_| is_party))? {
                Value::Text(text) => Cell::text(text),
                Value::Made(text) => Cell::text(text),
                Value::Date(date) => Cell::Date(*date),
                Value::Number(figure) => Cell::Number(*figure),
            };
            Some((field, cell))
        };
        Entry {
            line: self.line,
            fingerprint: self.fingerprint,
            cells: schema::fields(table).filter_map(cell).collect(),
        }
    }
}
