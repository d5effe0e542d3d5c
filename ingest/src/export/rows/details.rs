//! Reads a row of detail into a record, or rejects it.

use std::hash::BuildHasher;

use rust_decimal::Decimal;

use super::Rows;
use crate::BadRow;
use crate::export::grid::Line;
use crate::export::header::without_unit;
use crate::export::layout::{Status, Target};
use crate::export::record::{Record, Value};
use crate::export::types::Effect;
use crate::export::words::{folded, has_word, starts_with_any};
use crate::field::Field;
use crate::field::Holds;
use crate::sheet::cell::EMPTY;
use crate::sheet::{Figure, PAST_THE_END, Unit, Unread};

impl<'a> Rows<'a, '_> {
    pub(super) fn detail(&mut self, line: &'a Line) {
        let (header, layout, kind) = (self.header, self.header.layout, self.header.cell(line, Field::Type));
        let status = self.status(line);
        let effect = self.effects.of(header, line);
        let is_blank = || self.measures.iter().all(|field| matches!(self.figure(line, *field), Ok(None)));
        let is_left_out = status == Status::Void
            || effect == Effect::LeftOut
            || (status == Status::Paid && is_blank())
            || !(layout.types.only.is_empty() || starts_with_any(kind, &layout.types.only));
        let mut record = match self.record(line) {
            Ok(record) => record,
            Err(_) if is_left_out => self.figures_alone(line),
            Err((place, unread)) => return self.reject(line, place, unread),
        };
        record.is_left_out = is_left_out;
        record.status = status;
        record.is_invoice = effect == Effect::Invoice;
        if let Some(open) = record.number(Field::OpenAmount)
            && self.is_open_unsigned
            && record.number(Field::Amount).is_some_and(|it| it < Decimal::ZERO)
        {
            record.set_number(Field::OpenAmount, Decimal::ZERO - open);
        }
        record.fingerprint =
            foldhash::quality::FixedState::default().hash_one(line.filled().collect::<Vec<_>>());
        let is_marked_credit = layout.table.is_ledger()
            && ["c", "cr", "credit", "h", "haben"].contains(&folded(record.text(Field::Direction)).as_str());
        if effect == Effect::Reversed
            || (is_marked_credit && record.number(Field::Amount) > Some(Decimal::ZERO))
        {
            record.negate();
        }
        let above = self.labelled.map(|(party, ..)| party).or(self.headings.last().copied());
        if let Some(party) =
            above.filter(|_| layout.table.has_sides() && record.text(Field::Party).is_empty())
        {
            record.set(Field::Party, Value::Text(party));
        }
        self.sums
            .iter_mut()
            .zip(&self.measures)
            .for_each(|((sum, _), field)| *sum += record.number(*field).unwrap_or_default());
        self.details.push(record);
    }

    fn status(&mut self, line: &'a Line) -> Status {
        let header = self.header;
        let known = &header.layout.statuses;
        // Some banks write `Pending` in place of the date or the balance.
        let marks = [Field::Date, Field::Balance].map(|field| header.cell(line, field));
        if header.layout.table == Target::Statement && marks.iter().any(|it| starts_with_any(it, &known.void))
        {
            return Status::Void;
        }
        if header.void_marks.iter().any(|place| has_word(line.cell(*place), "yes y true ja x 1")) {
            return Status::Void;
        }
        let texts = [Field::Status, Field::PaymentStatus].map(|field| header.cell(line, field));
        let [one, other] = texts
            .map(|text| *self.statuses.entry(text).or_insert_with(|| known.of(text).unwrap_or_default()));
        one.max(other)
    }

    /// Of a draft that cannot be read whole, which the file's totals may still count.
    fn figures_alone(&self, line: &'a Line) -> Record<'a> {
        let mut record = Record::at(line.number);
        for &field in &self.measures {
            self.figure(line, field)
                .into_iter()
                .flatten()
                .for_each(|figure| record.set(field, Value::Number(figure)));
        }
        record
    }

    fn record(&self, line: &'a Line) -> Result<Record<'a>, (usize, Unread)> {
        let (header, mut record, width) =
            (self.header, Record::at(line.number), self.header.line().cells.len());
        if let Some((place, _)) =
            line.filled().find(|(place, _)| header.grid.delimiter.is_some() && *place >= width)
        {
            return Err((place, Unread::Bad(PAST_THE_END)));
        }
        for &field in &self.fields {
            let (cell, place) = (
                header.cell(line, field),
                header.column(field).or(header.buckets.first().copied()).unwrap_or_default(),
            );
            let value = match field.holds() {
                Holds::Date => self.values.date(cell).map(|it| it.map(Value::Date)),
                Holds::Month => {
                    self.values.month(cell).map(|it| it.map(|month| Value::Date(month.first_day())))
                }
                Holds::Money | Holds::Quantity => {
                    let with_unit = |it: Figure| Figure { unit: it.unit.or_else(|| self.unit(field)), ..it };
                    self.figure(line, field).map(|it| it.map(with_unit).map(Value::Number))
                }
                Holds::Text => Ok((!cell.is_empty()).then_some(Value::Text(cell))),
            };
            value.map_err(|unread| (place, unread))?.into_iter().for_each(|value| record.set(field, value));
        }
        let empty = |field: Field| Err((header.column(field).unwrap_or_default(), Unread::Bad(EMPTY)));
        match self.measures.first() {
            _ if self.key.is_date() && record.date(self.key).is_none() => empty(self.key),
            Some(first)
                if !header.layout.rows.sparse
                    && self.measures.iter().all(|field| record.number(*field).is_none()) =>
            {
                empty(*first)
            }
            _ => Ok(record),
        }
    }

    /// What a column's heading, or else the file's title, gives as its currency.
    fn unit(&self, field: Field) -> Option<Unit> {
        let header = self.header;
        let is_titled =
            self.measures.contains(&field) && field.holds() == Holds::Money && !header.has(Field::Currency);
        match without_unit(header.heading(field)).1 {
            "$" => None,
            "" if is_titled => Unit::read(header.currency),
            unit => Unit::read(unit),
        }
    }

    fn reject(&mut self, line: &Line, place: usize, unread: Unread) {
        let (Unread::Bad(problem) | Unread::Unsettled(problem)) = unread;
        let column = Some(self.header.line().cell(place))
            .filter(|it| !it.is_empty())
            .map_or((place + 1).to_string(), crate::text::shown);

        let row = BadRow {
            file: self.header.grid.name(),
            line: line.number,
            column,
            value: line.cell(place).to_owned(),
            problem: problem.to_owned(),
        };
        self.tally.rejected += 1;
        match unread {
            Unread::Bad(_) => self.log.reject(row),
            Unread::Unsettled(_) => self.log.unsettled(row),
        }
    }
}
