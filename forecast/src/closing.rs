//! Closing cash, forecast again on past weeks and set against the bank's real balances. It sizes the band.

use enum_map::{EnumMap, enum_map};
use rayon::prelude::*;
use statrs::statistics::{Data, OrderStatistics};
use wco_ledger::{Books, Date, Side};
use wco_report::{ClosingBacktest, ClosingErrors, Horizon, ItemSource};

use crate::bank::{BankLine, Kind};
use crate::level::PaceSource;
use crate::schedule::found::Finder;
use crate::schedule::{Expenses, Item, from_profit};
use crate::spread::{Sampling, Z};
use crate::{DAYS, Evidence, WEEKS};

const MOST_FORECASTS: i32 = 39;
/// A past forecast needs this share of the statements before it, and at least 13 weeks.
const LEAST_HISTORY: f64 = 0.5;
/// Forecasts that are this many weeks apart err nearly independently.
const WEEKS_APART: f64 = 6.5;
/// The band's factor is pulled toward one as if by this many independent forecasts that fitted exactly.
const PRIOR_FORECASTS: f64 = 1.5;
/// The replay knows today's payment habits, so it errs less than a real forecast, and may only widen the band.
const FACTORS: std::ops::RangeInclusive<f64> = 1.0..=3.0;
/// The standard error of an item's level, from the bank and from the profit and loss.
const BANK_LEVEL_ERROR: f64 = 0.03;
const PROFIT_LEVEL_ERROR: f64 = 0.10;

/// Totals up to the end of each week.
pub(crate) type ToDate = [f64; WEEKS];

#[derive(Clone, Debug, Default)]
pub(crate) struct Replay {
    /// The oldest first.
    pub forecasts: Vec<Past>,
}

/// Cash in is positive.
#[derive(Clone, Debug)]
pub(crate) struct Past {
    pub made_on: Date,
    pub trade: EnumMap<Side, ToDate>,
    outside: ToDate,
    variance: ToDate,
    /// For the weeks that have finished.
    actual: Vec<f64>,
    /// Means of a week, over the 13 before it.
    recent_net: f64,
    recent_payments: f64,
}

impl Replay {
    pub fn of(books: &Books, evidence: &Evidence) -> Replay {
        let coverage = evidence.bank.main_coverage();
        let is_whole = evidence.bank.has_history() && evidence.bank_lacks.is_none();
        let least = ((f64::from(coverage.days()) * LEAST_HISTORY) as i32).clamp(DAYS as i32, 2 * DAYS as i32);
        let days = (1..=MOST_FORECASTS).rev().map(|back| books.as_of - 7 * back);
        let days: Vec<_> = days.filter(|&day| is_whole && coverage.until(day).days() >= least).collect();
        Replay { forecasts: days.into_par_iter().filter_map(|day| Past::of(day, books, evidence)).collect() }
    }

    /// The factor on the band's standard deviations at which it held eight in ten of the closes known on that day.
    pub fn factor(&self, today: Date) -> f64 {
        let scores = self.forecasts.iter().flat_map(|past| {
            let known =
                (0..past.actual.len()).filter(move |&week| past.made_on + 7 * (week as i32 + 1) <= today);
            known.map(|week| past.error(week).abs() / past.variance[week].sqrt())
        });
        let scores: Vec<_> = scores.filter(|it| it.is_finite()).collect();
        let count = scores.len() as f64 / WEEKS as f64 / WEEKS_APART * 2.0;
        let fitted = if scores.is_empty() { 1.0 } else { Data::new(scores).quantile(0.8) / Z };
        ((count * fitted + PRIOR_FORECASTS) / (count + PRIOR_FORECASTS))
            .clamp(*FACTORS.start(), *FACTORS.end())
    }

    pub fn backtest(&self) -> Option<ClosingBacktest> {
        let factors: Vec<_> = self.forecasts.iter().map(|it| self.factor(it.made_on)).collect();
        let over = |horizon: Horizon| {
            let weeks = self.forecasts.iter().zip(&factors).flat_map(|(past, factor)| {
                (horizon.first_week - 1..horizon.last_week.min(past.actual.len()))
                    .map(move |week| (past, *factor, week))
            });
            let mean = |of: &dyn Fn(&Past, f64, usize) -> f64| {
                let total: f64 = weeks.clone().map(|(past, factor, week)| of(past, factor, week)).sum();
                Some(wco_ledger::words::round(total / weeks.clone().count() as f64, 4))
                    .filter(|it| it.is_finite())
            };
            ClosingErrors {
                horizon,
                error: mean(&|past, _, week| past.share(past.error(week).abs())),
                bias: mean(&|past, _, week| past.share(past.error(week))),
                recent_mean_error: mean(&|past, _, week| {
                    past.share((past.recent_net * (week + 1) as f64 - past.actual[week]).abs())
                }),
                coverage: mean(&|past, factor, week| {
                    f64::from(past.error(week).abs() <= Z * factor * past.variance[week].sqrt())
                }),
            }
        };
        let horizons = [Horizon::WHOLE].into_iter().chain(Horizon::PARTS).map(over).collect();
        (!self.forecasts.is_empty()).then_some(ClosingBacktest { forecasts: self.forecasts.len(), horizons })
    }
}

impl Past {
    fn of(today: Date, books: &Books, evidence: &Evidence) -> Option<Past> {
        let bank = &evidence.bank;
        let end = |week: usize| today + 7 * (week as i32 + 1);
        let mut trade = enum_map! { _ => [0.0; WEEKS] };
        let mut variance = [0.0; WEEKS];
        let mut sales = None;
        for (side, now) in evidence.levels.iter().filter_map(|(side, it)| Some((side, it.as_ref()?))) {
            let then = now.on(today, books, side, bank)?;
            let by_age = &now.lateness.as_ref()?.open_by_age;
            let open = |day: Date| then.factor * then.pace.open_on(day, by_age);
            let paid: ToDate = std::array::from_fn(|week| {
                open(today) + then.invoiced(today + 1, end(week)) - open(end(week))
            });
            let sampling = Sampling::of_level(now.document_size);
            (0..WEEKS).for_each(|week| variance[week] += sampling.variance(paid[week]));
            trade[side] = paid.map(|it| if side == Side::Receivable { it } else { -it });
            sales = if side == Side::Receivable { Some(then.pace) } else { sales };
        }
        let sales = sales.or_else(|| PaceSource::Stated.pace(books, Side::Receivable, bank, today, false));
        let earlier = bank.outside_ledgers_until(today, books);
        let expenses = Expenses::of(books, today);
        let tax_rate = evidence.tax_rate(books);
        let finder = Finder {
            books,
            bank: &earlier,
            today,
            sales: sales.as_ref(),
            tax_rate,
            expenses: expenses.as_ref(),
        };
        let mut items = [finder.items(), finder.other_rates(|_| false)].concat();
        items.extend(
            expenses
                .iter()
                .flat_map(|it| from_profit::unseen(books, today, it, &earlier, &items))
                .collect::<Vec<_>>(),
        );
        items.iter_mut().for_each(|it| it.date(today, books));
        let flows = || items.iter().flat_map(|it| &it.flows);
        (0..WEEKS).for_each(|week| variance[week] += variance_outside(&items, end(week)));

        // A payment that today's forecast repeats is no one-off, even if it was seen only once.
        let repeated: Vec<_> =
            evidence.items.iter().filter(|it| it.is_forecast()).flat_map(|it| &it.lines).collect();
        let moved = |from: Date, to: Date, is_wanted: fn(&BankLine) -> bool| -> f64 {
            let places = bank.lines.partition_point(|it| it.date <= from)
                ..bank.lines.partition_point(|it| it.date <= to);
            let is_usual = |at: &usize| {
                bank.lines[*at].is_operating()
                    || (bank.lines[*at].kind == Kind::OneOff && repeated.contains(&at))
            };
            places
                .filter(is_usual)
                .map(|at| &bank.lines[at])
                .filter(|it| is_wanted(it))
                .map(|it| it.amount.to_f64())
                .sum()
        };
        let coverage = bank.main_coverage();
        let finished =
            (0..WEEKS).take_while(|&week| end(week) <= books.as_of && coverage.holds_all(today, end(week)));
        let before = |is_wanted| moved(today - DAYS as i32, today, is_wanted) / WEEKS as f64;
        let past = Past {
            made_on: today,
            trade,
            outside: std::array::from_fn(|week| {
                flows().filter(|it| it.date <= end(week)).map(|it| it.amount.to_f64()).sum()
            }),
            variance,
            actual: finished.map(|week| moved(today, end(week), |_| true)).collect(),
            recent_net: before(|_| true),
            recent_payments: -before(|it| it.amount.is_negative()),
        };
        (!past.actual.is_empty() && past.recent_payments > 0.0).then_some(past)
    }

    /// Forecast less actual.
    fn error(&self, week: usize) -> f64 {
        self.trade.values().map(|it| it[week]).sum::<f64>() + self.outside[week] - self.actual[week]
    }

    fn share(&self, amount: f64) -> f64 {
        amount / (self.recent_payments * WEEKS as f64)
    }
}

/// Of the items' cash up to that day. Each payment errs by itself, and an item's level errs for all of its payments.
/// What a person typed, or the bank shows the same each time, is taken as certain.
pub(crate) fn variance_outside(items: &[Item], until: Date) -> f64 {
    let mut of_profit = 0.0;
    let mut variance = 0.0;
    for item in items.iter().filter(|it| it.variability > 0.0) {
        let amounts = || item.flows.iter().filter(|it| it.date <= until).map(|it| it.amount.to_f64());
        variance += amounts().map(|it| (it * item.variability).powi(2)).sum::<f64>();
        match item.source {
            ItemSource::ProfitAndLoss => of_profit += amounts().sum::<f64>(),
            ItemSource::Bank | ItemSource::File | ItemSource::Entered => {
                variance += (BANK_LEVEL_ERROR * amounts().sum::<f64>()).powi(2);
            }
        }
    }
    variance + (PROFIT_LEVEL_ERROR * of_profit).powi(2)
}
