//! Seasons and trend in usage: the whole list's, and an item's own as far as its years agree.

use wco_ledger::{Date, Month};

use super::history::Rows;
use super::periods::{Grid, MONTH_DAYS};

/// With fewer pairs of months a year apart, scatter cannot be told from an item's own season.
const LEAST_PAIRS: usize = 6;
/// An item's own season must stand out this many times from scatter, since its one-off months repeat less than they seem to.
const DOUBT: f64 = 4.0;
/// In logarithms, a month. Faster growth or decline seldom lasts.
const STEEPEST_TREND: f64 = 0.05;

/// As it looked at the end of one month.
#[derive(Clone, Copy, Debug)]
pub(super) struct Season {
    /// For each calendar month, the logarithm of its daily usage over a usual month's.
    logs: [f64; 12],
    /// In logarithms, a month.
    pub trend: f64,
}

impl Season {
    pub const FLAT: Season = Season { logs: [0.0; 12], trend: 0.0 };

    /// The mean factor over so many days after `eve`.
    pub fn over(&self, eve: Date, days: i32) -> f64 {
        let (mut from, last, mut sum) = (eve + 1, eve + days.max(1), 0.0);
        while from <= last {
            let month = from.month();
            let until = month.last_day().min(last);
            sum += self.logs[place(month)].exp() * f64::from(until - from + 1);
            from = until + 1;
        }
        sum / f64::from(days.max(1))
    }
}

fn place(month: Month) -> usize {
    (month.number() - 1) as usize
}

/// One for each month from the first whole one.
#[derive(Clone, Debug)]
pub(super) struct Seasons {
    first: Month,
    all: Vec<Season>,
}

impl Seasons {
    /// Of the months from `first` to `last`. Without `pool`, the rows are the whole list's. A row that is a month's
    /// total counts as 30 days', as it does in the forecast, so there a short month is part of the season.
    pub fn of(rows: &Rows, [first, last]: [Month; 2], grid: Option<Grid>, pool: Option<&Seasons>) -> Seasons {
        let days = |month: Month| match grid {
            Some(Grid::Months { .. }) => f64::from(MONTH_DAYS),
            _ => f64::from(month.days()),
        };
        let mut totals = vec![0.0; (last - first + 1).max(0) as usize];
        for &(date, quantity) in rows {
            let total = usize::try_from(date.month() - first).ok().and_then(|at| totals.get_mut(at));
            total.into_iter().for_each(|total| *total += quantity);
        }
        let mut run = Run::default();
        let season = |(total, month): (f64, Month)| {
            run.add(month, total / days(month));
            let prior = pool.map_or(Season::FLAT, |pool| pool.on(month.last_day()));
            run.season(&prior, pool.is_none()).unwrap_or(prior)
        };
        Seasons { first, all: totals.into_iter().zip((0..).map(|at| first + at)).map(season).collect() }
    }

    /// As the months that had ended by that day's close showed it.
    pub fn on(&self, day: Date) -> Season {
        let ended = usize::try_from((day + 1).month() - self.first - 1).ok();
        ended.and_then(|at| self.all.get(at).or(self.all.last())).copied().unwrap_or(Season::FLAT)
    }
}

/// The months since the last one without usage.
#[derive(Default)]
struct Run {
    logs: Vec<f64>,
    /// For each calendar month: how many there are, and the sums of their logarithms and of their places in the run.
    months: [(f64, f64, f64); 12],
    /// Each month's logarithm less that of a year before.
    growth: Vec<f64>,
}

impl Run {
    fn add(&mut self, month: Month, daily: f64) {
        if daily <= 0.0 {
            *self = Run::default();
            return;
        }
        let (log, at) = (daily.ln(), self.logs.len());
        self.growth.extend(at.checked_sub(12).map(|before| log - self.logs[before]));
        self.logs.push(log);
        let (count, logs, places) = &mut self.months[place(month)];
        (*count, *logs, *places) = (*count + 1.0, *logs + log, *places + at as f64);
    }

    /// Its own pattern moves `prior` by the share of their difference that scatter does not explain. One year alone
    /// shows no scatter, so it counts only for the whole list.
    fn season(&self, prior: &Season, is_pool: bool) -> Option<Season> {
        let pairs = self.growth.len();
        if self.logs.len() < 12 || (pairs < LEAST_PAIRS && !is_pool) {
            return None;
        }
        let yearly = mean(&self.growth);
        let own = self.months.map(|(count, logs, places)| (logs - places * yearly / 12.0) / count);
        let middle = mean(&own);
        let apart: [f64; 12] = std::array::from_fn(|at| own[at] - middle - prior.logs[at]);
        // Growth that changes slowly is no scatter, so scatter is read from one pair to the next.
        let steps: Vec<_> = self.growth.windows(2).map(|it| (it[1] - it[0]).powi(2)).collect();
        let scatter = if pairs < LEAST_PAIRS { 0.0 } else { mean(&steps) / 4.0 };
        let trust = |noise: f64, seen: f64| if seen > noise { 1.0 - noise / seen } else { 0.0 };
        let weight = trust(DOUBT * scatter * 12.0 / self.logs.len() as f64, mean(&apart.map(|it| it * it)));
        let lately = &self.growth[pairs.saturating_sub(12)..];
        let faster = mean(lately) / 12.0 - prior.trend;
        let noise = 4.0 * scatter / lately.len().max(1) as f64 / 144.0;
        Some(Season {
            logs: std::array::from_fn(|at| prior.logs[at] + weight * apart[at]),
            trend: (prior.trend + trust(noise, faster * faster) * faster)
                .clamp(-STEEPEST_TREND, STEEPEST_TREND),
        })
    }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len().max(1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_season_is_read_apart_from_growth_and_only_from_months_that_have_ended() {
        // Usage grows by 1% a month, and doubles in December.
        let first = Date::new(2023, 1, 1).unwrap().month();
        let row = |at: i32| {
            let month = first + at;
            let daily = (0.01 * f64::from(at)).exp() * if month.number() == 12 { 2.0 } else { 1.0 };
            (month.last_day(), daily * f64::from(month.days()))
        };
        let seasons = Seasons::of(&Vec::from_iter((0..24).map(row)), [first, first + 23], None, None);
        let [october, november] = [9, 10].map(|at| (first + 24 + at).last_day());
        let season = seasons.on((first + 23).last_day());
        assert!((season.over(november, 31) / season.over(october, 30) - 2.0).abs() < 1e-6);
        assert!((season.trend - 0.01).abs() < 1e-6);
        assert_eq!(seasons.on((first + 11).last_day() - 1).over(november, 31), 1.0);
    }
}
