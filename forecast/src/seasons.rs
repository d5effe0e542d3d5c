//! Seasonality, used only where it would have forecast the company's own past months better.

use std::collections::BTreeMap;

use wco_ledger::Month;

/// The run rate that a season scales is the mean of this many months.
const BASE_MONTHS: i32 = 3;
const MONTHS_AHEAD: i32 = 3;
/// Past forecasts of a month. It takes two years of months to make this many.
const LEAST_TESTS: usize = 21;
const MOST_YEARS: i32 = 3;
/// Seasonal factors are themselves noisy, so a narrow win is chance.
const MOST_RELATIVE_ERROR: f64 = 0.8;

#[derive(Clone, Debug)]
pub(crate) struct Seasons {
    /// Each whole month's business, for a day.
    daily: BTreeMap<Month, f64>,
    latest: Month,
}

impl Seasons {
    pub fn supported_by(totals: impl Iterator<Item = (Month, f64)>) -> Option<Seasons> {
        let daily: BTreeMap<_, _> =
            totals.map(|(month, total)| (month, total / f64::from(month.days()))).collect();
        let seasons = Seasons { latest: *daily.last_key_value()?.0, daily };
        let mut tests = 0;
        let mut flat_error = 0.0;
        let mut seasonal_error = 0.0;
        for (&last, ahead) in
            seasons.daily.keys().flat_map(|last| (1..=MONTHS_AHEAD).map(move |ahead| (last, ahead)))
        {
            if let (Some(base), Some(factor), Some(actual)) =
                (seasons.base(last), seasons.ratio(last, last + ahead), seasons.daily.get(&(last + ahead)))
            {
                tests += 1;
                flat_error += (base - actual).abs();
                seasonal_error += (base * factor - actual).abs();
            }
        }
        (tests >= LEAST_TESTS && seasonal_error < MOST_RELATIVE_ERROR * flat_error).then_some(seasons)
    }

    /// A day's business in a month to come: the latest months' mean × how that month has stood to them.
    pub fn daily(&self, month: Month) -> Option<f64> {
        Some(self.base(self.latest)? * self.ratio(self.latest, month)?)
    }

    /// In earlier years, `month` over the months up to `last`.
    fn ratio(&self, last: Month, month: Month) -> Option<f64> {
        let year = |back: i32| {
            Some((
                self.daily.get(&(month + -12 * back)).filter(|_| month + -12 * back <= last)?,
                self.base(last + -12 * back)?,
            ))
        };
        let (then, base) =
            (1..=MOST_YEARS).filter_map(year).fold((0.0, 0.0), |(a, b), (then, base)| (a + then, b + base));
        (base > 0.0).then(|| (then / base).max(0.0))
    }

    fn base(&self, last: Month) -> Option<f64> {
        let months = (0..BASE_MONTHS).map(|back| self.daily.get(&(last + -back)));
        Some(months.sum::<Option<f64>>()? / f64::from(BASE_MONTHS))
    }
}

#[cfg(test)]
mod tests {
    use wco_ledger::Date;

    use super::*;

    /// A day's business next month, from so many months that end in November.
    fn december(months: i32, daily: impl Fn(Month, i32) -> f64) -> Option<f64> {
        let last = "2026-11-30".parse::<Date>().unwrap().month();
        let totals = (0..months)
            .map(|back| (last + -back, daily(last + -back, back) * f64::from((last + -back).days())));
        Seasons::supported_by(totals)?.daily(last + 1)
    }

    #[test]
    fn a_season_counts_only_when_it_has_come_round_again() {
        let christmas = |month: Month, _| if [12, 6].contains(&month.number()) { 300.0 } else { 100.0 };
        assert_eq!(december(24, christmas), Some(300.0));
        assert_eq!(december(20, christmas), None, "too short");
        assert_eq!(december(36, |_, _| 100.0), None, "flat");
        assert_eq!(december(36, |_, back| if back == 11 { 300.0 } else { 100.0 }), None, "one large order");
        assert_eq!(december(36, |_, back| f64::from(100 + back * back * 37 % 41)), None, "noise");
    }
}
