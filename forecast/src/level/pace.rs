//! How busy the company is on each day, past and to come, from monthly figures.

use wco_ledger::{Calendar, Date, Month};

use super::trend::Trend;

const MONTHS_BACK: i32 = 36;
const MONTHS_AHEAD: i32 = 5;
/// Fewer months than this show no trend, and the mean of the last three goes on.
pub(crate) const LEAST_FOR_A_TREND: usize = 6;
const RUN_RATE_MONTHS: usize = 3;

#[derive(Clone, Debug)]
pub(crate) struct Pace {
    first: Month,
    first_day: Date,
    /// A month's amount is on its business days.
    daily: Vec<f64>,
    /// A business day's amount in each month, without that month's noise.
    usual: Vec<f64>,
    /// The first and last days of the months that are known.
    pub known: (Date, Date),
}

impl Pace {
    /// `actual` and `plan` are months' totals, in order. None without an actual month above zero.
    pub fn of(
        actual: &[(Month, f64)],
        plan: &[(Month, f64)],
        today: Date,
        calendar: &Calendar,
    ) -> Option<Pace> {
        let first = today.month() + -MONTHS_BACK;
        let actual = &actual[actual.partition_point(|it| it.0 < first)..];
        let known = (actual.first()?.0.first_day(), actual.last()?.0.last_day());
        let days = |month: Month| month.first_day().through(month.last_day());
        let open_days = |month| days(month).filter(|&day| calendar.is_open(day)).count().max(1) as f64;
        let rates: Vec<_> = actual.iter().map(|&(month, total)| (month, total / open_days(month))).collect();
        let trend = Trend::of(&rates).filter(|_| rates.len() >= LEAST_FOR_A_TREND);
        let recent = &actual[actual.len().saturating_sub(RUN_RATE_MONTHS)..];
        let flat =
            Some(recent.iter().map(|it| it.1).sum::<f64>() / recent.len() as f64).filter(|it| *it > 0.0)?;

        let mut pace =
            Pace { first, first_day: first.first_day(), daily: Vec::new(), usual: Vec::new(), known };
        for month in (0..=MONTHS_BACK + MONTHS_AHEAD).map(|later| first + later) {
            let stated = |months: &[(Month, f64)]| {
                months.iter().find(|it| it.0 == month).map(|it| it.1 / open_days(month))
            };
            let planned = stated(plan).filter(|_| month.first_day() > known.1);
            let usual = planned.or(trend.as_ref().map(|it| it.rate(month)));
            let rate = stated(actual).or(usual).unwrap_or(flat / open_days(month)).max(0.0);
            pace.usual.push(usual.unwrap_or(flat * 12.0 / 252.0));
            pace.daily.extend(days(month).map(|day| if calendar.is_open(day) { rate } else { 0.0 }));
        }
        Some(pace)
    }

    pub fn on(&self, day: Date) -> f64 {
        usize::try_from(day - self.first_day)
            .ok()
            .and_then(|at| self.daily.get(at))
            .copied()
            .unwrap_or_default()
    }

    pub fn total(&self, from: Date, to: Date) -> f64 {
        from.through(to).map(|day| self.on(day)).sum()
    }

    pub fn usual(&self, month: Month) -> f64 {
        let at = usize::try_from(month - self.first).unwrap_or(0);
        self.usual.get(at).or(self.usual.last()).copied().unwrap_or_default()
    }

    /// What is still open at that day's close, given the share that is open at each age.
    pub fn open_on(&self, day: Date, open_by_age: &[f64]) -> f64 {
        open_by_age.iter().zip(0..).map(|(share, age)| share * self.on(day - age)).sum()
    }
}
