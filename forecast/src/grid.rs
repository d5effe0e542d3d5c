//! The forecast by category and week, beside the weeks just past.

use std::collections::BTreeMap;
use std::ops::Range;

use wco_ledger::{Date, Money, Side};
use wco_report::{GridPart, GridRow, PastWeek, RowName};

use crate::{BankLine, DAYS, Daily, Engine, Kind};

const PAST_WEEKS: i32 = 4;

impl Engine {
    /// The days of each week that is shown, counted from 0.
    pub fn weeks(&self) -> Vec<Range<usize>> {
        let ends = (self.first_week_days()..DAYS).step_by(7).chain([DAYS]);
        ends.scan(0, |start, end| Some(std::mem::replace(start, end)..end)).collect()
    }

    /// The sum of each of those weeks.
    pub fn weekly(&self, daily: &Daily) -> Vec<Money> {
        self.weeks().into_iter().map(|days| daily.0[days].iter().copied().sum()).collect()
    }

    fn first_week_days(&self) -> usize {
        let today = self.books.as_of.weekday().to_monday_zero_offset();
        self.books
            .settings
            .week_ends_on
            .map_or(7, |end| (end as i8 - today - 1).rem_euclid(7).unsigned_abs() as usize + 1)
    }

    /// The last of them ends on the books' date, so it is short if the first week to come is.
    pub(crate) fn past_weeks(&self) -> Vec<PastWeek> {
        let (books, bank) = (&self.books, &self.evidence().bank);
        let next_end = books.as_of + self.first_week_days() as i32;
        let last_end = if self.first_week_days() == 7 { books.as_of } else { next_end };
        let covered = bank.main_coverage();
        let week = |back: i32| {
            let (start, end) = (last_end - 7 * back - 6, (last_end - 7 * back).min(books.as_of));
            let mut accounts = books.accounts.iter().zip(&bank.coverage).filter(|(it, _)| !it.restricted);
            let is_whole = accounts.all(|(_, days)| days.holds_all(start, books.as_of));
            let since: Money = bank.lines.iter().filter(|it| it.date > end).map(|it| it.amount).sum();
            let closing_cash = books.opening_cash().filter(|_| is_whole).map(|cash| cash - since);
            (covered.holds(start) && covered.holds_all(start, end)).then_some(PastWeek {
                start,
                end,
                closing_cash,
            })
        };
        (0..PAST_WEEKS).rev().filter_map(week).collect()
    }

    /// The bank's lines from the first day to the last, each with its row.
    pub fn bank_lines(&self, from: Date, to: Date) -> impl Iterator<Item = (RowName, &BankLine)> {
        let evidence = self.evidence();
        let row = |at: usize, line: &BankLine| match &line.kind {
            Kind::Trade(side) => RowName::of_documents(*side),
            Kind::Financing => RowName::new(GridPart::Other, 6, "Draws and repayments"),
            Kind::Transfer => RowName::new(GridPart::Other, 7, "Transfers"),
            Kind::Routine | Kind::Item(_) | Kind::OneOff | Kind::Other => {
                let items = evidence.items.iter().filter(|it| it.lines.contains(&at));
                let item = items.max_by_key(|it| it.is_forecast());
                RowName::of_category(item.and_then(|it| it.category.as_deref()), line.amount.is_positive())
            }
        };
        let lines =
            evidence.bank.lines.iter().enumerate().filter(move |(_, it)| (from..=to).contains(&it.date));
        lines.map(move |(at, line)| (row(at, line), line))
    }

    pub(crate) fn rows(&self, past: &[PastWeek]) -> Vec<GridRow> {
        let mut rows = BTreeMap::<RowName, (Vec<Money>, Daily)>::new();
        let empty = || (vec![Money::ZERO; past.len()], Daily::ZERO);
        for side in Side::BOTH.into_iter().filter(|&side| self.books.ledger(side).is_some()) {
            rows.entry(RowName::of_documents(side)).or_insert_with(empty).1 +=
                self.line(wco_ledger::Line::open(side));
        }
        let others =
            [self.future_flows(Side::Receivable), self.future_flows(Side::Payable), self.scheduled_flows()];
        for record in others.iter().flatten().filter(|it| !it.flows.is_empty()) {
            let flows: Vec<_> =
                record.flows.iter().map(|&(date, amount)| crate::Flow { date, amount }).collect();
            rows.entry(record.row()).or_insert_with(empty).1.add_flows(&self.horizon, &flows);
        }
        for (at, week) in past.iter().enumerate() {
            for (name, line) in self.bank_lines(week.start, week.end) {
                rows.entry(name).or_insert_with(empty).0[at] += line.amount;
            }
        }
        let rows = rows.into_iter().map(|(name, (actuals, daily))| GridRow {
            name,
            actuals,
            weeks: self.weekly(&daily),
        });
        rows.filter(|row| row.name.rank == 0 || row.actuals.iter().chain(&row.weeks).any(|it| !it.is_zero()))
            .collect()
    }
}
