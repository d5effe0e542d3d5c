//! Sorts every row under a header into detail, structure or reject, by its shape and by arithmetic.

use std::hash::BuildHasher;

use foldhash::HashSet;
use rust_decimal::Decimal;
use wco_ledger::Table;
use wco_report::RowTally;

use super::grid::Line;
use super::header::{Header, without_unit};
use super::layout::Target;
use super::record::{Record, Value};
use super::tie::Total;
use super::values::{self, Figure, Unread, Values};
use super::words::{after, folded, is_any, is_bucket, starts_with_any, total_of};
use crate::BadRow;
use crate::log::Log;
use crate::sheet::dates;

const EMPTY: &str = "is empty; fill it in, or delete the row";
const PAST_THE_END: &str =
    "lies past the last column; put quotation marks around any value that holds the delimiter";
const RUNS_ON: &str = "runs on into the rows below; close or remove its quotation mark";

pub struct Rows<'a, 'b> {
    header: &'b Header<'a>,
    values: &'b Values,
    log: &'b mut Log,
    /// The field that a detail must have, and those that totals add up, the best first.
    key: &'static str,
    measures: Vec<&'static str>,
    /// All that are read, from the left.
    fields: Vec<&'static str>,
    /// Credits are told only by their type.
    is_unsigned: bool,
    pub details: Vec<Record<'a>>,
    pub totals: Vec<Total<'a>>,
    pub tally: RowTally,
    /// Of each measure: the sum so far, and what that was at each row of structure.
    sums: Vec<(Decimal, HashSet<Decimal>)>,
    headings: Vec<&'a str>,
    /// The party that a label has named, how good the label is, and how many details came before it.
    labelled: Option<(&'a str, usize, usize)>,
    /// Details from here on may get their party from a subtotal below.
    group_start: usize,
    totals_lead: bool,
}

fn shape(target: Target) -> (&'static str, &'static [&'static str]) {
    match target {
        _ if target.is_ledger() => ("issued", &["open_amount", "amount"]),
        Target::Table(Table::Inventory) => ("sku", &["value", "on_hand"]),
        Target::Table(Table::Accounts) => ("account", &["balance"]),
        Target::Table(Table::Financials) => ("month", &["revenue"]),
        _ => ("date", &["open_amount", "amount", "quantity", "rate", "money_in", "money_out"]),
    }
}

pub fn sort<'a, 'b>(header: &'b Header<'a>, values: &'b Values, log: &'b mut Log) -> Rows<'a, 'b> {
    let (key, measures) = shape(header.layout.table);
    let has = |field: &&str| {
        header.places.contains_key(field) || (*field == "open_amount" && !header.buckets.is_empty())
    };
    let measures: Vec<_> = measures.iter().copied().filter(has).collect();
    let mut fields: Vec<_> = header.layout.table.fields().into_iter().filter(has).collect();
    fields.sort_by_key(|field| header.column(field));
    let mut rows = Rows {
        fields,
        sums: vec![(Decimal::ZERO, HashSet::from_iter([Decimal::ZERO])); measures.len()],
        tally: RowTally { structure: header.at + 1, ..RowTally::default() },
        header,
        values,
        log,
        key,
        measures,
        is_unsigned: false,
        details: Vec::new(),
        totals: Vec::new(),
        headings: Vec::new(),
        labelled: None,
        group_start: 0,
        totals_lead: false,
    };
    let is_negative = |line| {
        rows.measures
            .iter()
            .any(|field| matches!(rows.figure(line, field), Ok(Some(it)) if it.value < Decimal::ZERO))
    };
    rows.is_unsigned = header.places.contains_key("type") && !header.body().iter().any(is_negative);
    for title in &header.grid.lines[..header.at] {
        rows.note_label(title);
    }
    header.body().iter().for_each(|line| rows.take(line));
    rows
}

impl<'a> Rows<'a, '_> {
    fn take(&mut self, line: &'a Line) {
        let header = self.header;
        let cell = |field| header.cell(line, field);
        let is_dated = values::is_date(self.key);
        let has_amount = self.measures.iter().any(|field| !matches!(self.figure(line, field), Ok(None)));
        let has_date = is_dated && [self.key, "due"].iter().any(|field| dates::read(cell(field)).is_some());
        let identities = ["invoice", "order", "party", "type"]
            .map(cell)
            .into_iter()
            .filter(|it| !it.is_empty())
            .collect::<HashSet<_>>()
            .len();
        if line.filled().nth(1).is_some()
            && line.filled().all(|(place, cell)| cell == header.line().cell(place))
        {
            return self.tally.structure += 1;
        }
        if !has_amount && self.note_label(line) {
            return self.structure();
        }
        let is_total =
            || self.label(line).and_then(total_of).is_some() && cell("invoice").is_empty() && identities == 0;
        let is_detail = match has_amount {
            true if is_dated => (has_date && !is_total()) || identities > 1,
            true => false,
            false => {
                (has_date && identities > 0 && line.filled().nth(2).is_some())
                    || (!is_dated && self.has_other_figures(line))
            }
        };
        match (is_detail, has_amount) {
            (false, true) if self.take_total(line) => self.structure(),
            (false, false) => {
                self.note_heading(line);
                self.structure();
            }
            _ => self.detail(line),
        }
    }

    fn has_other_figures(&self, line: &'a Line) -> bool {
        self.header
            .places
            .keys()
            .any(|field| values::is_number(field) && matches!(self.figure(line, field), Ok(Some(_))))
    }

    fn structure(&mut self) {
        self.tally.structure += 1;
        self.group_start = self.details.len();
        for (sum, marks) in &mut self.sums {
            marks.insert(*sum);
        }
    }

    fn figure(&self, line: &'a Line, field: &str) -> Result<Option<Figure<'a>>, Unread> {
        let own = self.header.column(field).map_or(Ok(None), |place| self.values.number(line, place))?;
        if own.is_some() || field != "open_amount" {
            return Ok(own);
        }
        let parts = self
            .header
            .buckets
            .iter()
            .map(|place| self.values.number(line, *place))
            .collect::<Result<Vec<_>, _>>()?;
        Ok(parts.into_iter().flatten().reduce(|sum, part| Figure { value: sum.value + part.value, ..sum }))
    }

    /// A row's first words, outside its figures and their currencies. A total's own come first.
    fn label(&self, line: &'a Line) -> Option<&'a str> {
        let is_label = |(place, cell): &(usize, &str)| {
            let is_figure = crate::sheet::numbers::read(cell).is_some()
                || crate::sheet::numbers::is_unit(cell) && cell.len() == 3 && *place > 0;
            Some(*place) == self.header.column("party") || !is_figure
        };
        let labels = || line.filled().filter(is_label).map(|(_, cell)| cell);
        let party = Some(self.header.cell(line, "party")).filter(|it| !it.is_empty());
        labels().take(2).find(|it| total_of(it).is_some()).or(party).or(labels().next())
    }

    fn labelled_party(&self, line: &'a Line) -> Option<(&'a str, usize)> {
        self.header.layout.rows.party_labels.iter().enumerate().find_map(|(rank, label)| {
            let (place, rest) = line.filled().find_map(|(place, cell)| Some((place, after(cell, label)?)))?;
            Some((
                if rest.is_empty() { line.filled().find(|(other, _)| *other > place)?.1 } else { rest },
                rank,
            ))
        })
    }

    fn note_label(&mut self, line: &'a Line) -> bool {
        let Some((party, rank)) = self.labelled_party(line) else { return false };
        if self.labelled.is_none_or(|(_, best, since)| rank <= best || since < self.details.len()) {
            self.labelled = Some((party, rank, self.details.len()));
        }
        true
    }

    fn note_heading(&mut self, line: &'a Line) {
        let Some((place, text)) =
            line.filled().next().filter(|_| self.header.layout.rows.party_labels.is_empty())
        else {
            return;
        };
        match total_of(text) {
            // A subtotal whose formula has no value.
            Some(subject) if self.headings.last().is_some_and(|it| folded(it) == folded(subject)) => {
                self.headings.pop();
            }
            _ if is_bucket(text) || self.header.column("party").is_some_and(|own| own != place) => {}
            _ => self.headings.push(text),
        }
    }

    /// Says whether it is a total. It is if it adds up the rows above, or is labelled as nothing else could be.
    fn take_total(&mut self, line: &'a Line) -> bool {
        let (label, named) = (self.label(line), self.labelled_party(line).map(|(party, _)| party));
        let subject = label.and_then(total_of);
        let found = self
            .measures
            .iter()
            .enumerate()
            .find_map(|(at, field)| Some((at, self.figure(line, field).ok()??.value)));
        let Some((at, value)) = found else {
            // Such as a row of percentages, or a formula's error.
            return subject.is_some() || line.filled().any(|(_, cell)| cell.ends_with('%'));
        };
        let (sum, marks) = &self.sums[at];
        let adds_up = !self.details.is_empty() && marks.contains(&(sum - value));
        let is_marked =
            named.is_some() || label.is_some_and(|it| starts_with_any(it, &self.header.layout.rows.totals));
        let is_dated = values::is_date(self.key);
        let leads = is_dated
            && label.is_some()
            && subject.is_none()
            && !is_marked
            && (self.totals_lead || (self.details.is_empty() && self.tally.rejected == 0));
        let closes_heading = subject.is_some_and(|it| {
            it.is_empty() || self.headings.iter().rev().take(8).any(|heading| folded(heading) == folded(it))
        });
        let is_total = match is_dated {
            true => adds_up || leads || is_marked || subject.is_some() || label.is_none(),
            false => {
                label.is_none() && self.header.cell(line, self.key).is_empty()
                    || closes_heading
                    || (subject.is_some() && adds_up && !value.is_zero())
            }
        };
        if !is_total {
            return false;
        }
        let (is_grand, currency) =
            (label.is_none() || subject == Some(""), self.header.cell(line, "currency"));
        self.totals.push(Total {
            field: self.measures[at],
            value,
            currency,
            is_grand,
            adds_up,
            leads,
            after: self.details.len(),
            group_start: self.group_start,
        });
        if leads {
            self.totals_lead = true;
            self.headings = Vec::from_iter(label.map(without_count));
        } else if let Some(party) = named
            .or(subject)
            .or(label)
            .filter(|it| !it.is_empty() && !is_bucket(it) && (named.is_some() || !is_marked))
        {
            let group = self.details[self.group_start..].iter_mut().filter(|it| it.text("party").is_empty());
            group.for_each(|detail| detail.set("party", Value::Text(party)));
            self.headings.pop();
        }
        true
    }

    fn detail(&mut self, line: &'a Line) {
        let (header, layout, kind) = (self.header, self.header.layout, self.header.cell(line, "type"));
        let is_void = ["status", "payment_status"]
            .iter()
            .any(|field| is_any(header.cell(line, field), &layout.statuses.void));
        let is_left_out =
            is_void || !(layout.types.only.is_empty() || starts_with_any(kind, &layout.types.only));
        let mut record = match self.record(line) {
            Ok(record) => record,
            Err(_) if is_left_out => return self.tally.left_out += 1,
            Err((place, unread)) => return self.reject(line, place, unread),
        };
        record.is_left_out = is_left_out;
        record.fingerprint =
            foldhash::quality::FixedState::default().hash_one(line.filled().collect::<Vec<_>>());
        if self.is_unsigned && starts_with_any(kind, &layout.types.credit) {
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
                    let unit = without_unit(header.heading(field)).1;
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

/// `Alder Tools (12)` as `Alder Tools`.
fn without_count(label: &str) -> &str {
    let parts = label.strip_suffix(')').and_then(|it| it.rsplit_once(" ("));
    parts.filter(|(_, count)| count.parse::<u32>().is_ok()).map_or(label, |(name, _)| name)
}
