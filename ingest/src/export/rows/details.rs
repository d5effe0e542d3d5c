//! Reads a row of detail into a record, or rejects it.

use std::hash::BuildHasher;

use rust_decimal::Decimal;

use super::Rows;
use crate::BadRow;
use crate::export::grid::Line;
use crate::export::header::without_unit;
use crate::export::record::{Record, Value};
use crate::export::values::{self, Figure, Unread};
use crate::export::words::{folded, is_any, starts_with_any};

const EMPTY: &str = "is empty; fill it in, or delete the row";
const PAST_THE_END: &str =
    "lies past the last column; put quotation marks around any value that holds the delimiter";
const RUNS_ON: &str = "runs on into the rows below; close or remove its quotation mark";

impl<'a> Rows<'a, '_> {
    pub(super) fn detail(&mut self, line: &'a Line) {
        let (header, layout, kind) = (self.header, self.header.layout, self.header.cell(line, "type"));
        let is_void = ["status", "payment_status"]
            .iter()
            .any(|field| is_any(header.cell(line, field), &layout.statuses.void));
        let is_left_out =
            is_void || !(layout.types.only.is_empty() || starts_with_any(kind, &layout.types.only));
        let mut record = match self.record(line) {
            Ok(record) => record,
            Err(_) if is_left_out => self.figures_alone(line),
            Err((place, unread)) => return self.reject(line, place, unread),
        };
        record.is_left_out = is_left_out;
        record.fingerprint =
            foldhash::quality::FixedState::default().hash_one(line.filled().collect::<Vec<_>>());
        let is_marked_credit = layout.table.is_ledger()
            && ["c", "cr", "credit", "h", "haben"].contains(&folded(record.text("direction")).as_str());
        if (self.is_unsigned && is_any(kind, &layout.types.credit))
            || (is_marked_credit && record.number("amount") > Some(Decimal::ZERO))
        {
            record.negate();
        }
        let above = self.labelled.map(|(party, ..)| party).or(self.headings.last().copied());
        if let Some(party) = above.filter(|_| layout.table.has_sides() && record.text("party").is_empty()) {
            record.set("party", Value::Text(party));
        }
        self.sums
            .iter_mut()
            .zip(&self.measures)
            .for_each(|((sum, _), field)| *sum += record.number(field).unwrap_or_default());
        self.details.push(record);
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
        if let Some(delimiter) = header.grid.delimiter {
            let runs_on = |cell: &str| {
                cell.contains('\n') && cell.bytes().filter(|it| *it == delimiter).count() + 1 >= width
            };
            let flaw = line.filled().find_map(|(place, cell)| {
                (place >= width)
                    .then_some(PAST_THE_END)
                    .or(runs_on(cell).then_some(RUNS_ON))
                    .map(|why| (place, Unread::Bad(why)))
            });
            flaw.map_or(Ok(()), Err)?;
        }
        for &field in &self.fields {
            let (cell, place) = (
                header.cell(line, field),
                header.column(field).or(header.buckets.first().copied()).unwrap_or_default(),
            );
            let value = match field {
                _ if values::is_date(field) => self.values.date(cell).map(|it| it.map(Value::Date)),
                _ if values::is_number(field) => {
                    let of_title = if self.measures.contains(&field)
                        && !["on_hand", "quantity", "rate"].contains(&field)
                        && !header.places.contains_key("currency")
                    {
                        header.currency
                    } else {
                        ""
                    };
                    let unit = Some(without_unit(header.heading(field)).1)
                        .filter(|it| !it.is_empty())
                        .unwrap_or(of_title);
                    self.figure(line, field).map(|it| {
                        it.map(|it| {
                            Value::Number(Figure {
                                unit: if it.unit.is_empty() && unit != "$" { unit } else { it.unit },
                                ..it
                            })
                        })
                    })
                }
                _ => Ok((!cell.is_empty()).then_some(Value::Text(cell))),
            };
            value.map_err(|unread| (place, unread))?.into_iter().for_each(|value| record.set(field, value));
        }
        let empty = |field: &str| Err((header.column(field).unwrap_or_default(), Unread::Bad(EMPTY)));
        match self.measures.first() {
            _ if values::is_date(self.key) && record.date(self.key).is_none() => empty(self.key),
            Some(first)
                if !header.layout.rows.sparse
                    && self.measures.iter().all(|field| record.number(field).is_none()) =>
            {
                empty(first)
            }
            _ => Ok(record),
        }
    }

    fn reject(&mut self, line: &Line, place: usize, unread: Unread) {
        let (Unread::Bad(problem) | Unread::Unsettled(problem)) = unread;
        let column = Some(self.header.line().cell(place))
            .filter(|it| !it.is_empty())
            .map_or((place + 1).to_string(), crate::text::shown);
        let file = self.header.grid.name();
        let row = BadRow {
            file: file.clone(),
            line: line.number,
            column,
            value: line.cell(place).to_owned(),
            problem: problem.to_owned(),
        };
        self.tally.rejected += 1;
        match unread {
            Unread::Bad(_) => self.log.reject(row),
            // Once for each cause: leaving rows out would not make the others any surer.
            Unread::Unsettled(_)
                if self
                    .log
                    .problems
                    .iter()
                    .any(|known| known.starts_with(&file) && known.ends_with(problem)) => {}
            Unread::Unsettled(_) => self.log.problem(row.to_string()),
        }
    }
}
