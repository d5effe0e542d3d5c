//! Sorts every row under a header into detail, structure or reject, by its shape and by arithmetic.

mod details;
mod totals;

use foldhash::{HashMap, HashSet};
use rust_decimal::Decimal;
use wco_ledger::Table;
use wco_report::RowTally;

use super::balances;
use super::grid::Line;
use super::header::Header;
use super::layout::{Status, Target};
use super::record::Record;
use super::tie::Total;
use super::types::Effects;
use super::values::Values;
use super::words::{after, folded, holds, is_bucket, total_of};
use crate::field::Field;
use crate::log::Log;
use crate::sheet::{Figure, Unread, dates};

/// A heading of accounts has its total within this many rows.
const GROUP_ROWS: usize = 200;
const BALANCES: [&str; 6] = ["balance", "forward", "saldo", "anfangssaldo", "endsaldo", "kontostand"];

pub struct Rows<'a, 'b> {
    header: &'b Header<'a>,
    values: &'b Values,
    log: &'b mut Log,
    /// The field that a detail must have, and those that totals add up, the best first.
    key: Field,
    measures: Vec<Field>,
    /// All that are read, from the left.
    fields: Vec<Field>,
    effects: Effects<'a>,
    /// Only the full amount shows that a document is a credit.
    is_open_unsigned: bool,
    /// Few statuses recur in many rows, so each is read once.
    statuses: HashMap<&'a str, Status>,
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

fn shape(target: Target) -> (Field, &'static [Field]) {
    match target {
        _ if target.is_ledger() => (Field::Issued, &[Field::OpenAmount, Field::Amount]),
        Target::Table(Table::Inventory) => (Field::Sku, &[Field::Value, Field::OnHand]),
        Target::Table(Table::Accounts) => (Field::Account, &[Field::Balance]),
        Target::Table(Table::Financials) => (Field::Month, &[Field::Revenue]),
        _ => (
            Field::Date,
            &[
                Field::OpenAmount,
                Field::Amount,
                Field::Quantity,
                Field::Rate,
                Field::MoneyIn,
                Field::MoneyOut,
            ],
        ),
    }
}

pub fn sort<'a, 'b>(
    header: &'b Header<'a>,
    values: &'b Values,
    effects: Effects<'a>,
    log: &'b mut Log,
) -> Rows<'a, 'b> {
    let (key, measures) = shape(header.layout.table);
    let has =
        |field: &Field| header.has(*field) || (*field == Field::OpenAmount && !header.buckets.is_empty());
    let measures: Vec<_> = measures.iter().copied().filter(has).collect();
    let mut fields: Vec<_> = header.layout.table.fields().into_iter().filter(has).collect();
    fields.sort_by_key(|field| header.column(*field));
    let mut rows = Rows {
        fields,
        sums: vec![(Decimal::ZERO, HashSet::from_iter([Decimal::ZERO])); measures.len()],
        tally: RowTally { structure: header.at + 1, ..RowTally::default() },
        header,
        values,
        log,
        key,
        measures,
        effects,
        is_open_unsigned: false,
        statuses: HashMap::default(),
        details: Vec::new(),
        totals: Vec::new(),
        headings: Vec::new(),
        labelled: None,
        group_start: 0,
        totals_lead: false,
    };
    let is_negative =
        |line| matches!(rows.figure(line, Field::OpenAmount), Ok(Some(it)) if it.value < Decimal::ZERO);
    rows.is_open_unsigned = header.has(Field::Amount) && !header.body().iter().any(is_negative);
    for title in &header.grid.lines[..header.at] {
        rows.note_label(title);
    }
    header.body().iter().zip(1..).for_each(|(line, next)| rows.take(line, &header.body()[next..]));
    rows
}

impl<'a> Rows<'a, '_> {
    fn take(&mut self, line: &'a Line, below: &'a [Line]) {
        let header = self.header;
        let cell = |field| header.cell(line, field);
        let is_dated = self.key.is_date();
        let has_amount = self.measures.iter().any(|field| !matches!(self.figure(line, *field), Ok(None)));
        let has_date =
            is_dated && [self.key, Field::Due].iter().any(|field| dates::read(cell(*field)).is_some());
        let identities = [Field::Invoice, Field::Order, Field::Party, Field::Type]
            .map(cell)
            .into_iter()
            .filter(|it| !it.is_empty())
            .collect::<HashSet<_>>()
            .len();
        if header.layout.table == Target::Statement && balances::is_line(header, line) {
            return self.structure();
        }
        if line.filled().nth(1).is_some()
            && line.filled().all(|(place, cell)| cell == header.line().cell(place))
        {
            return self.tally.structure += 1;
        }
        let has_figure =
            || self.measures.iter().any(|field| matches!(self.figure(line, *field), Ok(Some(_))));
        if (!has_amount || !(has_date || has_figure())) && self.note_label(line) {
            return self.structure();
        }
        let is_total = || {
            self.label(line).and_then(total_of) == Some("")
                && cell(Field::Invoice).is_empty()
                && identities == 0
        };
        // A bank dates its lines of opening and closing balance, too.
        let is_balance = || line.filled().any(|(_, cell)| BALANCES.iter().any(|words| holds(cell, words)));
        let is_named = || if header.layout.table.has_sides() { identities > 0 } else { !is_balance() };
        let is_detail = match has_amount {
            true if is_dated && has_date => !is_total(),
            true if is_dated => {
                identities > 1 && line.filled().next().and_then(|(_, first)| total_of(first)) != Some("")
            }
            true => false,
            false => {
                self.lacks_only_its_figure(line, below)
                    || (has_date && is_named() && line.filled().nth(2).is_some())
                    || (!is_dated && self.has_other_figures(line))
            }
        };
        match (is_detail, has_amount) {
            (false, true) if self.take_total(line, below) => self.structure(),
            (false, false) => {
                self.note_heading(line);
                self.structure();
            }
            _ => self.detail(line),
        }
    }

    /// In these narrow tables, such a row would otherwise pass for a heading.
    fn lacks_only_its_figure(&self, line: &'a Line, below: &'a [Line]) -> bool {
        let key = self.header.cell(line, self.key);
        let is_total = |line| self.label(line).and_then(total_of).is_some();
        match self.header.layout.table {
            Target::Table(Table::Accounts) => {
                !key.is_empty() && !is_total(line) && !below.iter().take(GROUP_ROWS).any(is_total)
            }
            Target::Table(Table::Usage | Table::Rates | Table::BenchmarkRates | Table::Schedule) => {
                dates::read(key).is_some() && line.filled().nth(1).is_some()
            }
            _ => false,
        }
    }

    fn has_other_figures(&self, line: &'a Line) -> bool {
        self.header
            .places
            .keys()
            .any(|field| field.is_number() && matches!(self.figure(line, *field), Ok(Some(_))))
    }

    fn structure(&mut self) {
        self.tally.structure += 1;
        self.group_start = self.details.len();
        for (sum, marks) in &mut self.sums {
            marks.insert(*sum);
        }
    }

    fn figure(&self, line: &'a Line, field: Field) -> Result<Option<Figure>, Unread> {
        let mut own = self.header.column(field).map_or(Ok(None), |place| self.values.number(line, place))?;
        for (_, place) in self.header.added.iter().filter(|(to, _)| *to == field) {
            if let Some(part) = self.values.number(line, *place)? {
                own = Some(Figure { value: own.unwrap_or_default().value + part.value, ..part });
            }
        }
        if own.is_some() || field != Field::OpenAmount {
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
            Some(*place) == self.header.column(Field::Party) || !is_figure
        };
        let labels = || line.filled().filter(is_label).map(|(_, cell)| cell);
        let party = Some(self.header.cell(line, Field::Party)).filter(|it| !it.is_empty());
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
            _ if is_bucket(text) || self.header.column(Field::Party).is_some_and(|own| own != place) => {}
            _ => self.headings.push(text),
        }
    }
}
