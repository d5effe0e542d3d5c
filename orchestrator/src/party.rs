//! What lies under a page: one party's or item's months, and the rows in a cell of the forecast.

use std::cmp::Reverse;

use tokio::task::block_in_place;
use wco_ledger::{Date, Line, Money, Month, Side};
use wco_report::{GridPart, RowName};

use crate::{Error, OpenRun};

const MONTHS: i32 = 12;

/// The oldest month first, and the last is that of the books' date.
pub struct PartyHistory {
    pub months: Vec<Month>,
    /// What was invoiced to or by a party, or the units of an item that were used.
    pub volume: Vec<f64>,
    /// A party's, at each month's end. None where the ledger does not reach.
    pub balance: Vec<Option<Money>>,
}

pub struct CellRow {
    pub name: String,
    pub document: Option<CellDocument>,
    pub party: Option<Side>,
    pub date: Option<Date>,
    pub why: String,
    pub amount: Money,
}

/// An open invoice or bill, as an override names it.
pub struct CellDocument {
    pub side: Side,
    pub party: String,
    pub number: String,
    pub entity: Option<String>,
}

impl OpenRun {
    pub async fn category_of(&self, sku: &str) -> Result<Option<String>, Error> {
        let books = self.books(&self.ledgers()).await?;
        let item = books.stock.iter().flat_map(|stock| &stock.items).find(|it| it.sku == sku);
        Ok(item.map(|it| it.category.to_string()).filter(|it| !it.is_empty()))
    }

    /// With no side, of the item with that SKU.
    pub async fn history_of(&self, side: Option<Side>, name: &str) -> Result<PartyHistory, Error> {
        let books = self.books(&self.ledgers()).await?;
        let months: Vec<_> = (0..=MONTHS).rev().map(|back| books.as_of.month() + -back).collect();
        let mut history = PartyHistory { volume: vec![0.0; months.len()], balance: Vec::new(), months };
        let mut add = |date: Date, amount: f64| {
            let at = usize::try_from(date.month() - history.months[0]).ok();
            at.and_then(|at| history.volume.get_mut(at)).into_iter().for_each(|sum| *sum += amount);
        };
        match side.and_then(|side| books.ledger(side)).and_then(|it| Some((it, it.parties.find(name)?))) {
            Some((ledger, party)) => {
                let theirs = ledger.documents.iter().filter(|it| it.party == party);
                theirs.for_each(|it| add(it.issued, it.amount.to_f64()));
                let ends: Vec<_> = history.months.iter().map(|it| it.last_day().min(books.as_of)).collect();
                history.balance = block_in_place(|| wco_forecast::balances_at(ledger, Some(party), &ends));
            }
            None => {
                for stock in books.stock.iter().filter(|_| side.is_none()) {
                    let own = stock.usage.iter().filter(|it| stock.item(it.item).sku == name);
                    own.for_each(|it| add(it.date, it.quantity));
                }
            }
        }
        Ok(history)
    }

    /// What moves from the first day to the last in one part and row of the grid, or in all, the largest first.
    /// Up to the books' date these are the bank's lines.
    pub async fn cell(
        &self,
        from: Date,
        to: Date,
        part: Option<GridPart>,
        row: Option<&str>,
    ) -> Result<Vec<CellRow>, Error> {
        let is_wanted =
            |it: &RowName| part.is_none_or(|part| part == it.part) && row.is_none_or(|row| row == it.label);
        let ledgers = self.ledgers();
        let mut rows: Vec<CellRow> = Vec::new();
        if to <= self.report().as_of {
            let analysis = self.analysis(&ledgers).await?;
            rows.extend(analysis.engine.bank_lines(from, to).filter(|(row, _)| is_wanted(row)).map(
                |(_, line)| CellRow {
                    name: line.text.clone(),
                    document: None,
                    party: None,
                    date: Some(line.date),
                    why: analysis.books().accounts[line.account].name.clone(),
                    amount: line.amount,
                },
            ));
        } else {
            let all = self.flows(&ledgers).await?.iter().map(|it| (it, it.between(from, to)));
            let moved =
                all.filter(|(it, amount)| !amount.is_zero() && is_wanted(&self.report().forecast.row_of(it)));
            rows.extend(moved.map(|(it, amount)| {
                CellRow {
                    name: it.name.clone(),
                    document: it.document_key().map(|key| CellDocument {
                        side: key.side,
                        party: key.party.to_owned(),
                        number: key.number.to_owned(),
                        entity: key.entity.map(str::to_owned),
                    }),
                    party: Side::BOTH.into_iter().find(|&side| Line::open(side) == it.line),
                    date: it
                        .expected_on
                        .or_else(|| it.flows.iter().map(|it| it.0).find(|day| (from..=to).contains(day))),
                    why: it.basis.clone(),
                    amount,
                }
            }));
        }
        rows.sort_by_key(|it| Reverse(it.amount.abs()));
        Ok(rows)
    }
}
