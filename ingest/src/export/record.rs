//! One row of detail, read into its fields.

use csv::StringRecord;
use rust_decimal::Decimal;
use wco_ledger::Date;

use super::values::Figure;

#[derive(Clone)]
pub enum Value<'a> {
    Text(&'a str),
    Made(String),
    Date(Date),
    Number(Figure<'a>),
}

#[derive(Clone, Default)]
pub struct Record<'a> {
    pub line: u32,
    /// The same for two rows that are alike in every cell.
    pub fingerprint: u64,
    /// Void, or a further line of a document. A file's total may or may not count it.
    pub is_left_out: bool,
    values: Vec<(&'static str, Value<'a>)>,
}

impl<'a> Record<'a> {
    pub fn at(line: u32) -> Record<'a> {
        Record { line, ..Record::default() }
    }

    fn get(&self, field: &str) -> Option<&Value<'a>> {
        self.values.iter().find(|(known, _)| *known == field).map(|(_, value)| value)
    }

    pub fn set(&mut self, field: &'static str, value: Value<'a>) {
        self.clear(field);
        self.values.push((field, value));
    }

    pub fn clear(&mut self, field: &str) {
        self.values.retain(|(known, _)| *known != field);
    }

    /// Empty if it has none.
    pub fn text(&self, field: &str) -> &'a str {
        if let Some(Value::Text(text)) = self.get(field) { text } else { "" }
    }

    pub fn date(&self, field: &str) -> Option<Date> {
        if let Some(Value::Date(date)) = self.get(field) { Some(*date) } else { None }
    }

    pub fn figure(&self, field: &str) -> Option<Figure<'a>> {
        if let Some(Value::Number(figure)) = self.get(field) { Some(*figure) } else { None }
    }

    pub fn number(&self, field: &str) -> Option<Decimal> {
        self.figure(field).map(|figure| figure.value)
    }

    /// It keeps the currency sign of any of the row's figures, so that a wrong one is still noticed.
    pub fn set_number(&mut self, field: &'static str, value: Decimal) {
        let unit = self.values.iter().find_map(|(_, it)| {
            if let Value::Number(it) = it { Some(it.unit).filter(|it| !it.is_empty()) } else { None }
        });
        let unit = unit.filter(|_| field != "on_hand").unwrap_or_default();
        self.set(field, Value::Number(Figure { value, unit }));
    }

    pub fn negate(&mut self) {
        for field in ["amount", "open_amount", "paid"] {
            self.number(field).into_iter().for_each(|value| self.set_number(field, Decimal::ZERO - value));
        }
    }

    /// As a clean table would have it, with the fingerprint last.
    pub fn cells(&self, columns: impl Iterator<Item = &'static str>) -> StringRecord {
        let cell = |column| match self.get(
            if ["customer", "supplier"].contains(&column) && self.get(column).is_none() {
                "party"
            } else {
                column
            },
        ) {
            Some(Value::Text(text)) => (*text).to_owned(),
            Some(Value::Made(text)) => text.clone(),
            Some(Value::Date(date)) => date.to_string(),
            Some(Value::Number(Figure { value, unit })) => format!("{value} {unit}"),
            None => String::new(),
        };
        columns.map(cell).chain([self.fingerprint.to_string()]).collect()
    }
}
