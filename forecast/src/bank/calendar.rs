//! The calendar that best explains the days on which a payment was made.

use std::collections::BTreeSet;

use wco_ledger::{Calendar, Date, Recurrence};

use super::Coverage;

/// A monthly payment that is made by hand may be this many days from its own.
const MONTHLY_SLIP_DAYS: i32 = 3;
/// A calendar is tried around each of this many of the latest days.
const ANCHORS: usize = 3;
/// With payments in this share of the months, one is expected in a month that no statement shows.
const MOST_MONTHS: f64 = 0.7;

pub(super) struct Fit {
    pub recurrence: Recurrence,
    /// From a closed day, to the business day before.
    pub moves_back: bool,
    /// The day on which each was due, and its place among the days.
    pub hits: Vec<(Date, usize)>,
    /// How many were on the very day.
    pub exact: usize,
    /// The days between the first and the last on which none was made.
    pub misses: usize,
    score: f64,
}

pub(super) struct Search<'a> {
    /// In order, each once.
    pub days: &'a [Date],
    pub calendar: &'a Calendar,
    pub coverage: &'a Coverage,
    /// Where the days do not show it.
    pub likely_moves_back: bool,
}

impl Search<'_> {
    pub fn best(&self) -> Option<Fit> {
        let latest = || self.days.iter().rev().take(ANCHORS);
        let mut days = BTreeSet::from([31]);
        days.extend(latest().flat_map(|&day| (day - 4).through(day + 4).map(Date::day)));
        let monthly = |days: Vec<i32>| Recurrence::Months { days, months: (1..=12).collect() };
        let by_month = self.best_of(days.into_iter().map(|day| monthly(vec![day])))?;

        let weekly = latest().flat_map(|&from| [1, 2, 4].map(|weeks| Recurrence::Weeks { weeks, from }));
        let is_half = by_month.hits.len() * 4 < self.days.len() * 3;
        let twice = match &by_month.recurrence {
            Recurrence::Months { days, .. } if is_half => {
                let others = (1..=31).filter(|other| (12..=19).contains(&(other - days[0]).abs()));
                others.map(|other| monthly(vec![days[0].min(other), days[0].max(other)])).collect()
            }
            _ => Vec::new(),
        };
        let by_weeks = self.best_of(weekly.chain(twice));
        Some(by_weeks.filter(|it| it.score > by_month.score).unwrap_or_else(|| self.in_its_months(by_month)))
    }

    fn best_of(&self, candidates: impl Iterator<Item = Recurrence>) -> Option<Fit> {
        let shifts = [!self.likely_moves_back, self.likely_moves_back];
        let fits = candidates.flat_map(|it| shifts.map(|moves_back| self.fit(it.clone(), moves_back)));
        fits.flatten().max_by(|a, b| a.score.total_cmp(&b.score))
    }

    fn fit(&self, recurrence: Recurrence, moves_back: bool) -> Option<Fit> {
        let (slip, is_monthly) = match &recurrence {
            Recurrence::Weeks { weeks, .. } => ((*weeks).min(2), false),
            Recurrence::Months { days, .. } if days.len() > 1 => (2, false),
            Recurrence::Months { .. } | Recurrence::Once { .. } | Recurrence::Spread => {
                (MONTHLY_SLIP_DAYS, true)
            }
        };
        let mut fit = Fit { moves_back, hits: Vec::new(), exact: 0, misses: 0, score: 0.0, recurrence };
        let mut missed = 0;
        for due in fit.recurrence.days(*self.days.first()? - 7, *self.days.last()? + 7) {
            let paid =
                if moves_back { self.calendar.on_or_before(due) } else { self.calendar.on_or_after(due) };
            let from = self.days.partition_point(|&day| day < paid.min(due) - slip);
            let near = (from..self.days.len()).take_while(|&at| self.days[at] <= paid.max(due) + slip);
            match near.min_by_key(|&at| (self.days[at] - paid).abs()) {
                Some(at) => {
                    fit.misses += std::mem::take(&mut missed);
                    fit.hits.push((due, at));
                    fit.exact += usize::from(self.days[at] == paid);
                    // Of two days that fit alike, that which needs no move is the likelier.
                    fit.score += if self.days[at] == due { 0.01 } else { 0.0 };
                    fit.score -= 0.02 * f64::from((self.days[at] - paid).abs());
                }
                None => missed += usize::from(!fit.hits.is_empty() && self.coverage.holds(paid)),
            }
        }
        let for_a_miss = match is_monthly {
            true if usual_gap(&fit).is_some() => 0.0,
            true => 0.2,
            false => 1.0,
        };
        fit.score += (fit.hits.len() + fit.exact) as f64 / 2.0 - for_a_miss * fit.misses as f64;
        Some(fit)
    }

    /// A month is left out if the statements show that nothing was paid in it.
    fn in_its_months(&self, fit: Fit) -> Fit {
        let (Recurrence::Months { days, .. }, [(first, _), .., (last, _)]) = (&fit.recurrence, &fit.hits[..])
        else {
            return fit;
        };
        if let Some(gap) = usual_gap(&fit).filter(|&gap| gap > 1) {
            return Fit { recurrence: Recurrence::every(gap, *last, days.clone()), misses: 0, ..fit };
        }
        let is_paid = |due: Date| self.days.iter().any(|&day| (day - due).abs() < 14);
        let seen = fit
            .recurrence
            .days(self.coverage.first().unwrap_or(*first), self.coverage.last().unwrap_or(*last));
        let is_most = fit.hits.len() as f64 >= MOST_MONTHS * (fit.hits.len() + fit.misses) as f64;
        let is_due = |number: &i32| {
            let own = || seen.iter().filter(|it| it.month().number() == *number && self.coverage.holds(**it));
            match () {
                () if own().any(|&due| is_paid(due)) => true,
                // One month without it, before it began or since it stopped, says nothing of that month.
                () if own().count() > 1 || own().any(|due| (first..last).contains(&due)) => false,
                () => is_most || (number - last.month().number()) % 3 == 0,
            }
        };
        Fit {
            recurrence: Recurrence::Months { days: days.clone(), months: (1..=12).filter(is_due).collect() },
            ..fit
        }
    }
}

/// The months between one payment and the next, if that is always the same and divides a year.
pub(super) fn usual_gap(fit: &Fit) -> Option<i32> {
    let mut gaps = fit.hits.windows(2).map(|pair| pair[1].0.month() - pair[0].0.month());
    let gap = gaps.next().filter(|&gap| gap > 0 && 12 % gap == 0)?;
    gaps.all(|other| other == gap).then_some(gap)
}
