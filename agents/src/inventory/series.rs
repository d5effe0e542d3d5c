//! One item's usage period by period, so that its demand can be told as it looked after any of them.

use wco_ledger::Date;

use super::demand::NEW_DAYS;
use super::history::{Known, Rows, total, up_to};
use super::periods::{Grid, MONTH_DAYS, YEAR_DAYS, is_stale};
use super::seasons::Seasons;

const MOST_YEARS: i32 = 6;
const LEAST_PERIODS: usize = 3;
/// Use in fewer than this share of periods is intermittent.
const REGULAR_SHARE: f64 = 0.75;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pattern {
    Regular,
    /// Unused in over a quarter of the last year's months.
    Intermittent,
    /// Last used one to two years ago.
    Idle,
}

/// How fast older usage fades, and what pattern is read in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Weighting {
    /// None weighs all periods alike.
    pub half_life_days: Option<i32>,
    pub shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Flat,
    Seasons,
    SeasonsAndTrend,
}

impl Weighting {
    /// The first is used unless another does clearly better.
    pub const ALL: [Weighting; 7] = [
        Weighting { half_life_days: Some(360), shape: Shape::Flat },
        Weighting { half_life_days: Some(180), shape: Shape::Flat },
        Weighting { half_life_days: Some(90), shape: Shape::Flat },
        Weighting { half_life_days: None, shape: Shape::Flat },
        Weighting { half_life_days: Some(45), shape: Shape::Seasons },
        Weighting { half_life_days: Some(180), shape: Shape::Seasons },
        Weighting { half_life_days: Some(120), shape: Shape::SeasonsAndTrend },
    ];
}

/// Demand over some days, in the item's own unit.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Spread {
    pub mean: f64,
    pub sd: f64,
}

impl Spread {
    /// Over so many times as long.
    pub fn times(self, times: f64) -> Spread {
        Spread { mean: self.mean * times, sd: self.sd * times.sqrt() }
    }

    /// In a season that is `factor` times as busy.
    pub fn in_season(self, factor: f64) -> Spread {
        Spread { mean: self.mean * factor, sd: self.sd * factor }
    }
}

pub(super) struct Series<'a> {
    pub grid: Grid,
    /// From the item's first use, the earliest first.
    totals: Vec<f64>,
    /// Its rows, if they are single days' use and not totals.
    daily: Option<&'a Rows>,
    /// None unless they were asked for.
    seasons: Option<Seasons>,
}

impl<'a> Series<'a> {
    /// None without usage that can be relied on.
    pub fn of(item: usize, known: Known<'a>) -> Option<Series<'a>> {
        let rows = known.rows(item);
        let (first, last) = (rows.first().filter(|_| !known.is_negative(item))?.0, rows.last()?.0);
        // A few scattered rows fall in step, or each in a month of its own, by chance.
        let fills = |grid: &Grid| {
            let periods = grid.periods_ago(first) - grid.periods_ago(last) + 1;
            rows.len() >= 2 * LEAST_PERIODS && rows.len() as f64 >= REGULAR_SHARE * f64::from(periods)
        };
        let own = Grid::of_totals(rows, known.as_of, known.last_row()).filter(fills);
        let of_totals = own.filter(|own| known.grid.is_none_or(|it| it.days() < own.days())).or(known.grid);
        // Days not exported yet would read as lead times without demand.
        let end = if is_stale(known.last_row(), known.as_of) { known.as_of } else { known.last_row() };
        let grid = of_totals.unwrap_or(Grid::Days { end, days: 7 });
        // A week that the file starts part of the way through would read as a dip.
        let most = if of_totals.is_some() { i32::MAX } else { (known.days() - (known.as_of - end)) / 7 };
        let count = (grid.periods_ago(first) + 1).min(most).min(MOST_YEARS * YEAR_DAYS / grid.days());
        let daily = of_totals.is_none().then_some(rows);
        Some(Series { grid, totals: grid.totals(count, rows), daily, seasons: None })
    }

    /// `pool` is the whole list's seasons, which stand in for an item that is too thin to show its own.
    pub fn with_seasons(self, item: usize, known: Known, pool: Option<&Seasons>) -> Series<'a> {
        let rows = known.rows(item);
        let own = pool.zip(rows.first()).map(|(pool, &(first, _))| {
            // Weekly totals fall four to one month and five to the next, which only the whole list evens out.
            let is_own = self.daily.is_some() || matches!(self.grid, Grid::Months { .. });
            let [first, last] = known.whole_months(first);
            if is_own && first <= last {
                Seasons::of(rows, [first, last], Some(self.grid), Some(pool))
            } else {
                pool.clone()
            }
        });
        Series { seasons: own, ..self }
    }

    /// The factor on a usual period's demand over so many days from `start` days after `eve`, as it was known on `eve`.
    pub fn season(&self, weighting: Weighting, eve: Date, start: i32, days: i32) -> f64 {
        let Some(seasons) = self.seasons.as_ref().filter(|_| weighting.shape != Shape::Flat) else {
            return 1.0;
        };
        let season = seasons.on(eve);
        // The mean lags by the mean age of what it rests on.
        let lag = weighting.half_life_days.map_or(0.0, |it| f64::from(it) / std::f64::consts::LN_2);
        let months = (lag + f64::from(start) + f64::from(days) / 2.0) / f64::from(MONTH_DAYS);
        let trend = if weighting.shape == Shape::SeasonsAndTrend { season.trend * months } else { 0.0 };
        season.over(eve + start, days) * trend.exp()
    }

    pub fn periods(&self) -> usize {
        self.totals.len()
    }

    pub fn days(&self) -> i32 {
        self.periods() as i32 * self.grid.days()
    }

    /// As it looked after `seen` periods. None while the item is new, and after two years without use.
    pub fn pattern(&self, seen: usize) -> Option<Pattern> {
        if seen < LEAST_PERIODS || (seen as i32) * self.grid.days() < NEW_DAYS {
            return None;
        }
        let month = (MONTH_DAYS / self.grid.days()).max(1) as usize;
        let year = (YEAR_DAYS as usize).div_ceil(month * self.grid.days() as usize);
        let mut months =
            self.totals.get(..seen)?.rchunks(month).map(|it| it.iter().any(|&total| total > 0.0));
        let (all, used) =
            months.by_ref().take(year).fold((0, 0), |(all, used), it| (all + 1, used + i32::from(it)));
        match used {
            0 => months.take(year).any(|is_used| is_used).then_some(Pattern::Idle),
            _ if f64::from(used) < REGULAR_SHARE * f64::from(all) => Some(Pattern::Intermittent),
            _ => Some(Pattern::Regular),
        }
    }

    /// A usual period's demand as it looked after the first period, after the second, and so on. With seasons, the
    /// spread is that of the errors of each period's forecast.
    pub fn spreads(&self, weighting: Weighting) -> impl Iterator<Item = Spread> {
        let days = self.grid.days();
        let decay = |half_life: i32| 0.5f64.powf(f64::from(days) / f64::from(half_life));
        let fading = weighting.half_life_days.map_or(1.0, decay);
        let error_fading = decay(YEAR_DAYS / 2);
        let mut moments = Moments::default();
        let mut errors = Moments::default();
        self.totals.iter().zip((0..self.periods() as i32).rev()).map(move |(&total, ago)| {
            if weighting.shape == Shape::Flat {
                moments.add(total, fading);
                return Spread { mean: moments.mean.max(0.0), sd: moments.variance().sqrt() };
            }
            let eve = self.grid.last_day(ago + 1);
            if moments.weight > 0.0 {
                let error = total / self.season(weighting, eve, 0, days) - moments.mean.max(0.0);
                errors.add(error * error, error_fading);
            }
            let untrended = Weighting { shape: Shape::Seasons, ..weighting };
            moments.add(total / self.season(untrended, eve, 0, days), fading);
            Spread { mean: moments.mean.max(0.0), sd: errors.mean.max(0.0).sqrt() }
        })
    }

    /// The eve of a lead time that starts after a period. Where the rows can tell, the weekday rotates, or a
    /// short lead time might always fall on a weekend.
    pub fn eve(&self, periods_ago: i32) -> Date {
        self.grid.last_day(periods_ago) + if self.daily.is_some() { periods_ago % 7 } else { 0 }
    }

    /// The nearest number of days that the rows can measure.
    pub fn measurable(&self, days: i32) -> i32 {
        let period = self.grid.days();
        if self.daily.is_some() { days } else { ((days + period / 2) / period).max(1) * period }
    }

    /// What was used in so many days after a date, taking a total as even over its period. None until
    /// they have passed.
    pub fn used_after(&self, date: Date, days: i32) -> Option<f64> {
        if let Some(rows) = self.daily {
            let within = up_to(rows, date + days).get(up_to(rows, date).len()..)?;
            return (date + days <= self.grid.last_day(0)).then(|| total(within));
        }
        let start = usize::try_from(self.periods() as i32 - self.grid.periods_ago(date)).ok()?;
        let periods = f64::from(days) / f64::from(self.grid.days());
        let totals = self.totals.get(start..start + periods.ceil() as usize)?;
        Some(totals.iter().enumerate().map(|(at, total)| total * (periods - at as f64).min(1.0)).sum())
    }
}

/// A running weighted mean and variance. Steady values give a variance of exactly zero.
#[derive(Default)]
struct Moments {
    weight: f64,
    mean: f64,
    squares: f64,
}

impl Moments {
    /// Every earlier value's weight is multiplied by `decay`.
    fn add(&mut self, value: f64, decay: f64) {
        let gap = value - self.mean;
        self.weight = self.weight * decay + 1.0;
        self.mean += gap / self.weight;
        self.squares = self.squares * decay + gap * (value - self.mean);
    }

    fn variance(&self) -> f64 {
        (self.squares / self.weight).max(0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_period_one_half_life_old_weighs_half() {
        let grid = Grid::Days { end: "2026-03-31".parse().unwrap(), days: 30 };
        let series = Series { grid, totals: vec![30.0, 0.0], daily: None, seasons: None };
        // Weights of ½ and 1 give a mean of 10, and a variance of (½ × 400 + 100) ÷ 1½.
        for (half_life_days, mean, variance) in [(Some(30), 10.0, 200.0), (None, 15.0, 225.0)] {
            let spread = series.spreads(Weighting { half_life_days, shape: Shape::Flat }).last().unwrap();
            assert!((spread.mean - mean).abs() < 1e-9 && (spread.sd.powi(2) - variance).abs() < 1e-9);
        }
    }
}
