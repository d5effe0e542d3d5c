//! Payment times learned from a ledger's own past, if it has one and if they beat the simple methods on it.

mod choice;
mod days;
mod features;
mod hazard;
mod inferred;
mod new_suppliers;
mod parties;
mod record;
mod replay;
mod sample;
mod settlements;
mod simple;
mod unbilled;

use rayon::prelude::*;
use wco_ledger::{Books, Date, PartyId, Side};
use wco_report::{HistoryLevel, Method, MethodError};

pub(crate) use days::Days;
pub(crate) use features::Weeks;
pub use record::lacks_history;
pub(crate) use record::{Claim, LEAST_PAYMENTS, Record};
pub(crate) use settlements::Settlements;
pub(crate) use simple::Simple;

use crate::WEEKS;
use crate::spread::Calibration;
use features::WEEKS_AHEAD;
use hazard::Hazard;
use new_suppliers::{DueDateRule, pay_by_due_date};

/// The chance that a claim is paid in each of 13 weeks.
pub(crate) type Chances = [f64; WEEKS];

/// A large ledger is replayed on a sample, and then only the best models are fitted to it all.
const MOST_REFITTED: usize = 2;
const LEAST_WEIGHT: f64 = 0.02;
/// A chance under this is only the error of adding up floats.
const ROUNDING: f64 = 1e-12;

#[derive(Clone, Debug)]
pub(crate) struct Learned {
    pub level: HistoryLevel,
    pub payments: usize,
    /// Chosen by the replay, whose errors on open documents follow.
    pub method: Method,
    pub errors: Vec<MethodError>,
    pub calibration: Calibration,
    pub days: Days,
    side: Side,
    due_date_rule: DueDateRule,
    recent: Vec<Claim>,
    weeks: Weeks,
    /// Their weights and that of the aging buckets add up to one.
    models: Vec<(f64, Hazard)>,
    aging_weight: f64,
    simple: Simple,
}

impl Learned {
    /// None with too little history.
    #[tracing::instrument(skip(books))]
    pub fn of(books: &Books, side: Side) -> Option<Learned> {
        let record = Record::of(books, side)?.capped_at_largest_payment();
        let weeks = Weeks::around(books, side);
        let due_date_rule = DueDateRule::of(&record, side);
        let training = sample::for_training(&record, &weeks);
        let replayed = sample::for_replay(&training, &weeks);
        let replay::Replay { mut models, aging_weight, method, errors, scales } =
            replay::replay(replayed.as_ref().unwrap_or(&training), due_date_rule, &weeks);

        let aging_weight = if aging_weight >= LEAST_WEIGHT { aging_weight } else { 0.0 };
        models.retain(|(weight, _)| *weight >= LEAST_WEIGHT);
        if replayed.is_some() {
            models.sort_by(|a, b| b.0.total_cmp(&a.0));
            models.truncate(MOST_REFITTED);
            let rows = features::Rows::by_party(&training, &weeks);
            models.par_iter_mut().for_each(|(_, model)| *model = Hazard::fitted(model.tuning, &rows));
        }
        let total = aging_weight + models.iter().map(|(weight, _)| weight).sum::<f64>();
        models.iter_mut().for_each(|(weight, _)| *weight /= total);
        let recent = unbilled::recent(&record, books.as_of);
        Some(Learned {
            level: record.level,
            payments: record.payments(),
            method,
            errors,
            calibration: Calibration { scales, sampling: unbilled::sampling(&recent, books.as_of) },
            days: Days::of(&record, books),
            side,
            due_date_rule,
            recent,
            models,
            aging_weight: aging_weight / total,
            simple: Simple::at(&training, &weeks, 0),
            weeks,
        })
    }

    /// By the blend, whichever method was chosen. The bands rest on these, since a method that names one day has
    /// no variance of its own.
    pub fn modelled(&self, claim: &Claim) -> Chances {
        let mut chances = [0.0; WEEKS];
        self.fill(Method::Learned, claim, &mut chances);
        chances
    }

    /// As the forecast uses them, given what [`Learned::modelled`] says.
    pub fn chosen(&self, claim: &Claim, modelled: Chances) -> Chances {
        let mut chances = if self.method == Method::Learned { modelled } else { self.by(self.method, claim) };
        if self.is_paid_by_due_date(claim.party, claim.due) {
            pay_by_due_date(claim, &mut chances, &self.weeks, 0);
        }
        chances
    }

    /// By one of the simple methods.
    pub fn by(&self, method: Method, claim: &Claim) -> Chances {
        self.simple.chances(method, claim, &self.weeks)
    }

    fn fill(&self, method: Method, claim: &Claim, chances: &mut [f64]) {
        if method != Method::Learned {
            return self.simple.fill(method, claim, &self.weeks, chances);
        }
        if self.aging_weight > 0.0 {
            self.simple.fill(Method::AgingBuckets, claim, &self.weeks, chances);
            chances.iter_mut().for_each(|chance| *chance *= self.aging_weight);
        }
        let models = self.models.iter().map(|(weight, model)| (*weight, model));
        hazard::blend(models, claim, &self.weeks, 0, chances);
        claim.defer_to_due_date(chances, &self.weeks, 0);
    }

    /// Whether this is a new supplier's bill that is assumed to be paid no later than it is due.
    pub fn is_paid_by_due_date(&self, party: Option<PartyId>, due: Date) -> bool {
        self.due_date_rule.applies(due, self.weeks.eve(0))
            && party.and_then(|party| self.days.habit(party)).is_none()
    }

    /// How likely each day of a week is, given payment in that week. They add up to one, or to nothing if no
    /// possible day is open.
    pub fn day_shares(&self, claim: &Claim, week: usize) -> [f64; 7] {
        if self.is_paid_by_due_date(claim.party, claim.due) {
            let due = self.weeks.business_day(claim.due);
            if self.weeks.of(due) == week as i32 {
                return std::array::from_fn(|day| {
                    f64::from(self.weeks.eve(week as i32) + 1 + day as i32 == due)
                });
            }
        }
        self.days.shares(claim, week)
    }

    /// The day for the part of a bill that is not expected within so many weeks.
    pub fn day_after(&self, weeks: usize, bill: &Claim) -> Date {
        self.weeks.payment_day((self.weeks.eve(weeks as i32) + 1).max(bill.due).max(bill.issued))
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
        if self.is_paid_by_due_date(claim.party, claim.due) {
            pay_by_due_date(claim, &mut chances[..count], &self.weeks, 0);
        }

        let mut days = Vec::with_capacity(5 * WEEKS);
        // A week with no business day left passes its chance on to the next.
        let mut waiting = 0.0;
        for (week, chance) in chances[..count].iter().enumerate() {
            waiting += chance;
            if waiting > 0.0 {
                let before = days.len();
                let shares = self.day_shares(claim, week).into_iter().zip(1..);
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
        if self.side == Side::Payable && rest > ROUNDING {
            days.push((self.day_after(count, claim), rest));
        }
        days
    }

    /// The day that a simple method names, where it names one.
    pub fn fixed_day(&self, claim: &Claim) -> Option<Date> {
        let day = self.simple.day(self.method, claim)?;
        let is_capped = self.is_paid_by_due_date(claim.party, claim.due);
        Some(if is_capped { day.min(claim.due) } else { day })
    }
}
