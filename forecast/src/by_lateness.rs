//! Dates a document by its party's lateness, as one aging report shows it.

use wco_ledger::{Date, Id, Money, Side};

use crate::learned::Claim;
use crate::level::STALE_DAYS;
use crate::level::habits::SLOW_DAYS;
use crate::open::{Forecaster, spread};
use crate::{DAYS, Flow, flow};

/// Days within a week are joined until they hold this share, which keeps a document's flows few.
const LEAST_PART: f64 = 0.1;
const NEGLIGIBLE: f64 = 0.004;

impl Forecaster<'_> {
    /// None where a party's own payments say more, or an invoice is so overdue that the collection rates do.
    pub(crate) fn by_lateness(&self, claim: &Claim, owed: Money) -> Option<Vec<Flow>> {
        let has_habit = claim.party.is_some_and(|it| self.profiles[it.index()].usual_lateness().is_some());
        let lateness = self.lateness.filter(|_| !has_habit && owed.is_positive())?;
        let late = (lateness.paid_to - claim.due).max(claim.issued - claim.due);
        let chances: Vec<_> = match self.side {
            _ if late <= STALE_DAYS => lateness.curve(claim.party).after(late).collect(),
            Side::Receivable => return None,
            Side::Payable => {
                let open = |days: i32| (-f64::from(days) / SLOW_DAYS).exp();
                (1..=DAYS as i32).map(|days| (late + days, open(days - 1) - open(days))).collect()
            }
        };
        let dated = chances
            .into_iter()
            .map(|(days, it)| (self.horizon.settle((claim.due + days).max(claim.earliest_payment())), it));
        let mut parts = self.joined(dated);
        // All of a bill is paid in the end.
        if self.side == Side::Payable {
            let rest = 1.0 - parts.iter().map(|it| it.1).sum::<f64>();
            match parts.last_mut() {
                Some(last) if rest < NEGLIGIBLE || last.0 >= DAYS as i32 => last.1 += rest,
                _ => parts.push((DAYS as i32, rest)),
            }
        }
        Some(flow::tidy(spread(
            self.side.cash(owed),
            self.horizon.first(),
            &parts,
            self.horizon,
            self.books.currency(),
        )))
    }

    /// Days from the first, each with its share. A part is dated at the middle of the days that it joins.
    fn joined(&self, dated: impl Iterator<Item = (Date, f64)>) -> Vec<(i32, f64)> {
        let mut parts = Vec::new();
        let mut waiting = Vec::<(i32, f64)>::new();
        let mut close = |waiting: &mut Vec<(i32, f64)>| {
            let share: f64 = waiting.iter().map(|it| it.1).sum();
            let mut so_far = 0.0;
            let middle = waiting.iter().find(|it| {
                so_far += it.1;
                so_far >= share / 2.0
            });
            parts.extend(middle.map(|it| (it.0, share)));
            waiting.clear();
        };
        let week = |day: i32| (day / 7).min(DAYS as i32 / 7);
        for (date, chance) in dated {
            let day = date - self.horizon.first();
            let share: f64 = waiting.iter().map(|it| it.1).sum();
            let is_apart = |last: i32| {
                (week(last) != week(day) && share >= NEGLIGIBLE) || (last != day && share >= LEAST_PART)
            };
            if waiting.last().is_some_and(|it| is_apart(it.0)) {
                close(&mut waiting);
            }
            waiting.push((day, chance));
        }
        close(&mut waiting);
        parts
    }
}
