//! The usage file, item by item, as it stood on any date.

use rayon::prelude::*;
use rust_decimal::prelude::ToPrimitive;
use wco_ledger::{Date, Id, Month, Stock};

use super::periods::Grid;
use super::seasons::Seasons;

/// A quantity on each date, the earliest first.
pub(super) type Rows = [(Date, f64)];

pub(super) struct History {
    /// In the order of the items' ids. Empty without usage.
    items: Vec<ItemRows>,
    /// All items together.
    file: Vec<(Date, f64)>,
    /// The same at cost.
    valued: Vec<(Date, f64)>,
}

#[derive(Clone, Default)]
struct ItemRows {
    rows: Vec<(Date, f64)>,
    first_return: Option<Date>,
}

/// Nothing after `as_of` can be read through it.
#[derive(Clone, Copy)]
pub(super) struct Known<'a> {
    items: &'a [ItemRows],
    valued: &'a Rows,
    pub as_of: Date,
    /// The dates of the file's first and last rows.
    pub span: Option<(Date, Date)>,
    /// The file's periods, if all its rows are a week's or a month's totals.
    pub grid: Option<Grid>,
}

impl History {
    pub fn of(stock: &Stock) -> History {
        let mut items = vec![ItemRows::default(); if stock.usage.is_empty() { 0 } else { stock.items.len() }];
        let mut file = foldhash::HashMap::<_, [f64; 2]>::default();
        let costs: Vec<_> = stock.items.iter().map(|it| it.unit_cost.to_f64().unwrap_or_default()).collect();
        for usage in &stock.usage {
            let item = &mut items[usage.item.index()];
            item.rows.push((usage.date, usage.quantity));
            if usage.quantity < 0.0 {
                item.first_return = Some(item.first_return.map_or(usage.date, |it| it.min(usage.date)));
            }
            let [units, value] = file.entry(usage.date).or_default();
            *units += usage.quantity;
            *value += usage.quantity * costs[usage.item.index()];
        }
        items.par_iter_mut().for_each(|item| item.rows = by_day(std::mem::take(&mut item.rows)));
        let [file, valued] =
            [0, 1].map(|at| by_day(file.iter().map(|(&date, sums)| (date, sums[at])).collect()));
        History { items, file, valued }
    }

    pub fn on(&self, as_of: Date) -> Known<'_> {
        let file = up_to(&self.file, as_of);
        let span = file.first().zip(file.last()).map(|(first, last)| (first.0, last.0));
        let grid = span.and_then(|(_, last)| Grid::of_totals(file, as_of, last));
        Known { items: &self.items, valued: up_to(&self.valued, as_of), as_of, span, grid }
    }
}

impl<'a> Known<'a> {
    pub fn rows(&self, item: usize) -> &'a Rows {
        self.items.get(item).map_or(&[], |item| up_to(&item.rows, self.as_of))
    }

    /// Whether the item's returns cancel all of its use. More likely its use has the wrong sign.
    pub fn is_negative(&self, item: usize) -> bool {
        let first_return = self.items.get(item).and_then(|item| item.first_return);
        first_return.is_some_and(|date| date <= self.as_of) && total(self.rows(item)) <= 0.0
    }

    /// The whole list's. None without a row.
    pub fn seasons(&self) -> Option<Seasons> {
        Some(Seasons::of(self.valued, self.whole_months(self.span?.0), self.grid, None))
    }

    /// The first and last month that rows from `first` on cover whole.
    pub fn whole_months(&self, first: Date) -> [Month; 2] {
        match self.grid {
            Some(Grid::Months { end }) => [first.month(), end],
            // A few days without a row may be a weekend.
            _ => [(first - 4).month() + 1, (self.as_of.min(self.last_row() + 3) + 1).month() + -1],
        }
    }

    /// From the first row to `as_of`.
    pub fn days(&self) -> i32 {
        self.span.map_or(0, |(first, _)| self.as_of - first + 1)
    }

    pub fn last_row(&self) -> Date {
        self.span.map_or(self.as_of, |(_, last)| last)
    }
}

pub(super) fn up_to(rows: &Rows, last: Date) -> &Rows {
    &rows[..rows.partition_point(|&(date, _)| date <= last)]
}

pub(super) fn total(rows: &Rows) -> f64 {
    rows.iter().map(|(_, quantity)| quantity).sum()
}

/// Each date once.
fn by_day(mut rows: Vec<(Date, f64)>) -> Vec<(Date, f64)> {
    rows.sort_by_key(|&(date, _)| date);
    rows.chunk_by(|one, other| one.0 == other.0).map(|day| (day[0].0, total(day))).collect()
}
