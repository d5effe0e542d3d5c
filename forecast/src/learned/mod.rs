//! Payment times learned from a ledger's own past, if it has one and if they beat the simple methods on it.

mod days;
mod features;
mod hazard;
mod inferred;
mod parties;
mod record;
mod replay;
mod sample;
mod settlements;
mod simple;
mod unbilled;

use rayon::prelude::*;
use wco_ledger::{Books, Date, Side};
use wco_report::{HistoryLevel, Method, MethodError};

pub(crate) use days::Days;
pub(crate) use features::Weeks;
pub use inferred::LONGEST_GAP_DAYS;
pub use record::lacks_history;
pub(crate) use record::{Claim, LEAST_PAYMENTS, Record};
pub(crate) use settlements::Settlements;
pub(crate) use simple::Simple;
pub(crate) use unbilled::Mix;

use crate::spread::Calibration;
use crate::{DAYS, WEEKS};
use features::WEEKS_AHEAD;
use hazard::Hazard;

/// The chance that a claim is paid in each of 13 weeks.
pub(crate) type Chances = [f64; WEEKS];

/// A large ledger is replayed on a sample, and then only the best models are fitted to it all.
const MOST_REFITTED: usize = 2;
const LEAST_WEIGHT: f64 = 0.02;

#[derive(Clone, Debug)]
pub(crate) struct Learned {
    pub level: HistoryLevel,
    pub payments: usize,
    /// The best in the replay, whose errors follow.
    pub method: Method,
    pub errors: Vec<MethodError>,
    pub calibration: Calibration,
    pub days: Days,
    pub mix: Mix,
    side: Side,
    recent: Vec<Claim>,
    weeks: Weeks,
    /// Their weights add up to one.
    models: Vec<(f64, Hazard)>,
    simple: Simple,
}

impl Learned {
    /// None with too little history.
    #[tracing::instrument(skip(books))]
    pub fn of(books: &Books, side: Side) -> Option<Learned> {
        let record = Record::of(books, side)?.within_experience();
        let weeks = Weeks::around(books.as_of, &books.settings.calendar);
        let training = sample::for_training(&record, &weeks);
        let replayed = sample::for_replay(&training, &weeks);
        let replay::Replay { weights, models, method, errors, calibration } =
            replay::replay(replayed.as_ref().unwrap_or(&training), side, &weeks);

        let mut kept: Vec<_> =
            weights.into_iter().zip(models).filter(|(weight, _)| *weight >= LEAST_WEIGHT).collect();
        if replayed.is_some() {
            kept.sort_by(|a, b| b.0.total_cmp(&a.0));
            kept.truncate(MOST_REFITTED);
        }
        let total: f64 = kept.iter().map(|(weight, _)| weight).sum();
        let rows = replayed.is_some().then(|| features::Rows::by_party(&training, &weeks));
        let refit =
            |model: Hazard| rows.as_ref().map(|rows| Hazard::fitted(model.style, rows)).unwrap_or(model);
        let recent = unbilled::recent(&record, books.as_of);
        Some(Learned {
            level: record.level,
            payments: record.payments(),
            method,
            errors,
            calibration,
            days: Days::of(&record, books),
            mix: Mix::of(&recent, unbilled::FORECAST_SAMPLE),
            side,
            recent,
            models: kept.into_par_iter().map(|(weight, model)| (weight / total, refit(model))).collect(),
            simple: Simple::at(&training, &weeks, 0),
            weeks,
        })
    }

    /// By the models, whichever method was chosen: a simple one knows nothing of its own doubt.
    pub fn modelled(&self, claim: &Claim) -> Chances {
        let mut chances = [0.0; WEEKS];
        self.fill(Method::Learned, claim, &mut chances);
        chances
    }

    fn fill(&self, method: Method, claim: &Claim, chances: &mut [f64]) {
        if method == Method::Learned {
            let models = self.models.iter().map(|(weight, model)| (*weight, model));
            hazard::blend(models, claim, &self.weeks, 0, chances);
        } else {
            self.simple.fill(method, claim, &self.weeks, chances);
        }
    }

    /// The claims that future business is expected to resemble: those of the last 26 weeks, capped at the
    /// one-off ceiling and moved to any new terms. In the order of their parties.
    pub fn recent(&self) -> &[Claim] {
        &self.recent
    }

    /// The chance of payment on each business day, for a claim that is issued within the 13 weeks. In date order,
    /// up to 13 weeks after it is due. A bill's chances add up to one. Payment runs are left to the caller.
    pub fn payment_days(&self, claim: &Claim) -> Vec<(Date, f64)> {
        if let Some(day) = self.fixed_day(claim) {
            return vec![(self.weeks.business_day(day.max(claim.issued)), 1.0)];
        }
        let last_week = self.weeks.of(claim.due.max(claim.issued)) + WEEKS as i32;
        let count = usize::try_from(last_week + 1).unwrap_or(0).min(WEEKS_AHEAD);
        let mut chances = [0.0; WEEKS_AHEAD];
        self.fill(self.method, claim, &mut chances[..count]);

        let mut days = Vec::with_capacity(5 * WEEKS);
        // A week with no business day left passes its chance on to the next.
        let mut waiting = 0.0;
        for (week, chance) in chances[..count].iter().enumerate() {
            waiting += chance;
            if waiting > 0.0 {
                let before = days.len();
                let shares = self.days.shares(claim, week).into_iter().zip(1..);
                let possible = shares.filter(|&(share, _)| share > 0.0);
                days.extend(
                    possible.map(|(share, day)| (self.weeks.eve(week as i32) + day, waiting * share)),
                );
                if days.len() > before {
                    waiting = 0.0;
                }
            }
        }
        let rest = 1.0 - days.iter().map(|(_, chance)| chance).sum::<f64>();
        if self.side == Side::Payable && rest > 0.0 {
            let end = (self.weeks.eve(count as i32) + 1).max(claim.due).max(claim.issued);
            days.push((self.weeks.business_day(end), rest));
        }
        days
    }

    /// By the chosen method, given what [`Learned::modelled`] says.
    pub fn chosen(&self, claim: &Claim, modelled: Chances) -> Chances {
        if self.method == Method::Learned { modelled } else { self.by(self.method, claim) }
    }

    /// By one of the simple methods.
    pub fn by(&self, method: Method, claim: &Claim) -> Chances {
        self.simple.chances(method, claim, &self.weeks)
    }

    /// The week in which a bill is paid, counted from 0; none if that is past the horizon.
    pub fn week_of_bill(&self, bill: &Claim, chances: &Chances) -> Option<usize> {
        bill.median_week(chances, &self.weeks, 0)
    }

    /// The day that a simple method names, where it names one.
    pub fn fixed_day(&self, claim: &Claim) -> Option<Date> {
        self.simple.day(self.method, claim)
    }
}
