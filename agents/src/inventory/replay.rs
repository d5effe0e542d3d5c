//! Learns from the ledger's own finished lead times how to weigh usage, and how many standard deviations
//! of cover a service level really takes.

use rayon::prelude::*;
use rust_decimal::prelude::ToPrimitive;
use wco_ledger::{Item, Stock};

use super::history::Known;
use super::multiplier::{Multiplier, Need};
use super::periods::YEAR_DAYS;
use super::policy::whole;
use super::seasons::Seasons;
use super::series::{Pattern, Series, Shape, Spread, Weighting};

/// Of more items than this, an even sample is replayed.
const MOST_ITEMS: usize = 4_000;
/// The latest year is replayed, or as many more as it takes to see this many years of single items.
const ITEM_YEARS: usize = 600;
const MOST_YEARS: usize = 3;
const DAYS_BETWEEN_TRIALS: i32 = 14;
/// With fewer separate lead times, the textbook formula stands.
pub(super) const LEAST_LEAD_TIMES: f64 = 30.0;
/// A weighting must lose under this share of what the usual one does, or its lead may be luck.
const CLEARLY_BETTER: f64 = 0.98;
/// Seasons have more ways to fit by luck.
const SEASONS_CLEARLY_BETTER: f64 = 0.93;

/// What the replay showed, over all items together.
#[derive(Clone, Debug)]
pub(super) struct Lesson {
    pub weighting: Weighting,
    pub multiplier: Multiplier,
    /// Idle items came back so often that holding none would have missed the service level.
    pub covers_idle: bool,
    /// The whole list's, if the weighting uses them.
    pub seasons: Option<Seasons>,
}

/// One item's finished lead time, and what each weighting expected of it beforehand.
struct Trial {
    pattern: Pattern,
    used: f64,
    expected: [Spread; Weighting::ALL.len()],
    unit_cost: f64,
    /// Lead times that overlap each count as a part of one.
    share: f64,
}

/// None with too few finished lead times.
pub(super) fn lesson(stock: &Stock, known: Known, service_level: f64) -> Option<Lesson> {
    let items = replayable(stock, known);
    if items.is_empty() {
        return None;
    }
    let days = (ITEM_YEARS / items.len()).clamp(1, MOST_YEARS) as i32 * YEAR_DAYS;
    let sample = items.par_iter().step_by(items.len().div_ceil(MOST_ITEMS));
    let seasons = known.seasons().filter(|_| known.days() > YEAR_DAYS);
    let of_item = |&(at, item): &(usize, &Item)| {
        trials(item, &Series::of(at, known)?.with_seasons(at, known, seasons.as_ref()), known, days)
    };
    let trials: Vec<_> = sample.filter_map(of_item).collect();
    let (idle, mut pool): (Vec<_>, Vec<_>) =
        trials.iter().flatten().partition(|it| it.pattern == Pattern::Idle);
    let revived = idle.iter().filter(|trial| trial.used > 0.0).count();
    let covers_idle = revived as f64 > (1.0 - service_level) * idle.len() as f64
        && idle.iter().map(|trial| trial.share).sum::<f64>() >= LEAST_LEAD_TIMES;
    if covers_idle {
        pool.extend(idle);
    }
    let (weighting, multiplier) = best_weighting(&pool, service_level, seasons.is_some())?;
    let seasons = seasons.filter(|_| weighting.shape != Shape::Flat);
    Some(Lesson { weighting, multiplier, covers_idle, seasons })
}

/// The items with usage and a lead time, each after its place in the list.
pub(super) fn replayable<'a>(stock: &'a Stock, known: Known) -> Vec<(usize, &'a Item)> {
    let has_history = |&(at, item): &(usize, &Item)| {
        !known.rows(at).is_empty() && item.lead_time_days.is_some_and(|days| days > 0)
    };
    stock.items.iter().enumerate().filter(has_history).collect()
}

/// The item's lead times that finished in the latest `days`.
fn trials(item: &Item, series: &Series, known: Known, days: i32) -> Option<Vec<Trial>> {
    let period = series.grid.days();
    let lead = series.measurable(item.lead_time_days?.into());
    let step = (DAYS_BETWEEN_TRIALS / period).max(1);
    let spreads = Weighting::ALL.map(|weighting| series.spreads(weighting).collect::<Vec<_>>());
    let unit_cost = item.unit_cost.to_f64().unwrap_or_default().max(0.0);
    let trial = |periods_ago: i32| {
        let seen = series.periods().checked_sub(periods_ago as usize)?;
        let pattern = series.pattern(seen)?;
        let periods = f64::from(lead) / f64::from(period);
        let eve = series.eve(periods_ago);
        let expected = |at: usize| {
            spreads[at][seen - 1].times(periods).in_season(series.season(Weighting::ALL[at], eve, 0, lead))
        };
        Some(Trial {
            pattern,
            used: series.used_after(eve, lead)?,
            expected: std::array::from_fn(expected),
            unit_cost,
            share: (f64::from(step * period) / f64::from(lead)).min(1.0),
        })
    };
    // In the file's first third, far less was known than is now.
    let oldest = (lead + days).min(known.days() * 2 / 3) / period;
    Some(((lead + period - 1) / period..=oldest).step_by(step as usize).filter_map(trial).collect())
}

fn best_weighting(
    trials: &[&Trial],
    service_level: f64,
    has_seasons: bool,
) -> Option<(Weighting, Multiplier)> {
    let tried = |at: usize| {
        let multiplier = Multiplier::of(trials.iter().filter_map(|trial| trial.need(at)).collect());
        (multiplier.lead_times >= LEAST_LEAD_TIMES).then(|| {
            let factor = multiplier.at(service_level);
            let loss: f64 = trials.iter().map(|trial| trial.loss(at, factor, service_level)).sum();
            let to_beat = match Weighting::ALL[at].shape {
                _ if at == 0 => 1.0,
                Shape::Flat => CLEARLY_BETTER,
                Shape::Seasons | Shape::SeasonsAndTrend => SEASONS_CLEARLY_BETTER,
            };
            (loss / to_beat, (Weighting::ALL[at], multiplier))
        })
    };
    let is_open = |&at: &usize| has_seasons || Weighting::ALL[at].shape == Shape::Flat;
    let all: Vec<_> = (0..Weighting::ALL.len()).into_par_iter().filter(is_open).filter_map(tried).collect();
    all.into_iter().min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, best)| best)
}

impl Trial {
    /// None if use had been so steady that no multiplier would have mattered.
    fn need(&self, weighting: usize) -> Option<Need> {
        let Spread { mean, sd } = self.expected[weighting];
        // A reorder point is rounded up, so it need only pass the whole number below.
        let to_pass = whole(self.used) - 1.0 + 1e-6;
        (sd > 1e-6 * mean).then(|| Need {
            deviations: ((to_pass - mean) / sd).max(0.0),
            share: self.share,
            value: mean * self.unit_cost,
        })
    }

    /// At cost: what was left over and what was lacking, weighed so that the best reorder point is the one
    /// that just reaches the service level.
    fn loss(&self, weighting: usize, factor: f64, service_level: f64) -> f64 {
        let Spread { mean, sd } = self.expected[weighting];
        let left = whole(mean + factor * sd) - self.used;
        self.unit_cost * (left * (1.0 - service_level)).max(-left * service_level)
    }
}
