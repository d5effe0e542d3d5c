//! A row that is held in memory: from an export, whose cells are already read, or from a JSON list.

use compact_str::CompactString;
use rust_decimal::Decimal;
use wco_ledger::Date;

use super::Figure;
use crate::field::Field;

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Text(CompactString),
    /// A month is held as its first day.
    Date(Date),
    Number(Figure),
}

#[derive(Clone, Debug, Default)]
pub struct Entry {
    pub line: u32,
    /// The same for two rows that repeat each other.
    pub fingerprint: u64,
    /// None that is empty.
    pub cells: Vec<(Field, Cell)>,
}

impl Cell {
    pub fn text(text: &str) -> Cell {
        Cell::Text(text.into())
    }

    pub fn number(value: Decimal) -> Cell {
        Cell::Number(Figure { value, unit: None })
    }
}

impl Entry {
    pub fn get(&self, field: Field) -> Option<&Cell> {
        self.cells.iter().find(|(known, _)| *known == field).map(|(_, cell)| cell)
    }

    /// Empty if it has none.
    pub fn text(&self, field: Field) -> &str {
        if let Some(Cell::Text(text)) = self.get(field) { text } else { "" }
    }

    /// Any cell, for a message or a key.
    pub fn shown(&self, field: Field) -> String {
        match self.get(field) {
            Some(Cell::Text(text)) => text.to_string(),
            Some(Cell::Date(date)) => date.to_string(),
            Some(Cell::Number(Figure { value, unit: Some(unit) })) => format!("{value} {}", unit.text()),
            Some(Cell::Number(Figure { value, unit: None })) => value.to_string(),
            None => String::new(),
        }
    }
}
