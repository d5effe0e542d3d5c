//! The days for which an account's statements show every movement.

use wco_ledger::{Date, Statement};

/// Two downloads that are this close, or whose balances meet, leave no gap.
const QUIET_DAYS: i32 = 7;

/// First and last days, in order and apart.
#[derive(Clone, Debug, Default)]
pub(crate) struct Coverage(Vec<(Date, Date)>);

impl Coverage {
    pub(super) fn of(statements: &[&Statement]) -> Coverage {
        let mut dated: Vec<_> =
            statements.iter().filter_map(|it| Some((it.first_day()?, it.last_day()?, *it))).collect();
        dated.sort_by_key(|(first, last, _)| (*first, *last));
        let mut periods = Vec::<(Date, Date)>::new();
        let mut closing = None;
        for (first, last, statement) in dated {
            let balances_meet = closing.is_some() && closing == statement.balance_on(first - 1);
            match periods.last_mut() {
                Some((_, end)) if first - *end <= QUIET_DAYS || balances_meet => *end = last.max(*end),
                _ => periods.push((first, last.max(first))),
            }
            closing = statement.balance_on(last);
        }
        Coverage(periods)
    }

    pub fn within(&self, from: Date, to: Date) -> Coverage {
        self.shared_with(&Coverage(vec![(from, to)]))
    }

    pub fn shared_with(&self, other: &Coverage) -> Coverage {
        let pairs = self.0.iter().flat_map(|own| other.0.iter().map(|it| (own.0.max(it.0), own.1.min(it.1))));
        Coverage(pairs.filter(|(first, last)| first <= last).collect())
    }

    pub fn until(&self, day: Date) -> Coverage {
        self.within(self.first().unwrap_or(day), day)
    }

    /// Its own last so many days, gaps included.
    pub fn latest(&self, days: i32) -> Coverage {
        self.last().map_or_else(Coverage::default, |last| self.within(last - (days - 1), last))
    }

    pub fn first(&self) -> Option<Date> {
        self.0.first().map(|it| it.0)
    }

    pub fn last(&self) -> Option<Date> {
        self.0.last().map(|it| it.1)
    }

    pub fn days(&self) -> i32 {
        self.0.iter().map(|(first, last)| *last - *first + 1).sum()
    }

    pub fn holds(&self, day: Date) -> bool {
        self.0.iter().any(|(first, last)| (*first..=*last).contains(&day))
    }

    /// All but a few days at either end, on which nothing may have moved.
    pub fn holds_all(&self, from: Date, to: Date) -> bool {
        self.within(from, to).days() + QUIET_DAYS > to - from
    }

    pub fn each_day(&self) -> impl Iterator<Item = Date> {
        self.0.iter().flat_map(|(first, last)| first.through(*last))
    }
}
