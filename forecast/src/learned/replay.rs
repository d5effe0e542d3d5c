//! Replays every method on past weeks, to weigh the models, choose a method and size the bands.

use std::collections::BTreeSet;

use rayon::prelude::*;
use wco_ledger::{PartyId, words};
use wco_report::{Method, MethodError};

use super::choice::{self, Cash, Outcome};
use super::features::Rows;
use super::hazard::{Fit, Hazard, Tuning};
use super::new_suppliers::{DueDateRule, pay_by_due_date};
use super::record::{Observation, Record};
use super::unbilled::{self, InvoiceSample};
use super::{Chances, Claim, Simple, Weeks};
use crate::history::Invoicing;
use crate::spread::{Moments, OpenAmount, OpenCash, Residuals, Sampling, Scales};
use crate::{WEEKS, YEAR_DAYS};

const MOST_ORIGINS: i32 = 26;
/// The first origin has this many weeks to learn from.
const WARM_UP_WEEKS: i32 = 4;

pub(super) struct Replay {
    /// Each with its weight, and fitted to all of the record.
    pub models: Vec<(f64, Hazard)>,
    /// The rest of the blend.
    pub aging_weight: f64,
    pub method: Method,
    pub errors: Vec<MethodError>,
    pub scales: Scales,
}

/// A past day from which to forecast.
struct Origin {
    /// The first week after it.
    from: i32,
    /// In the order of their parties.
    open: Vec<Claim>,
    /// Those not paid in the year before.
    new_parties: BTreeSet<PartyId>,
    due_date_rule: DueDateRule,
    sample: InvoiceSample,
    sampling: Sampling,
    /// The business that was then expected in each week.
    invoiced: [f64; WEEKS],
    actual: Cash,
}

/// One method's forecast from each origin.
#[derive(Default)]
struct Forecasts {
    cash: Vec<Cash>,
    /// Of the cash from open documents.
    moments: Vec<Moments>,
}

pub(super) fn replay(record: &Record, due_date_rule: DueDateRule, weeks: &Weeks) -> Replay {
    let first = (weeks.of(record.first_day) + WARM_UP_WEEKS).max(-MOST_ORIGINS);
    let origins: Vec<_> = (first..0).map(|from| Origin::at(record, due_date_rule, weeks, from)).collect();
    let outcomes: Vec<_> = origins.iter().map(|it| Outcome { from: it.from, cash: it.actual }).collect();

    let rows = Rows::by_week(record, weeks);
    let (by_model, models): (Vec<_>, Vec<_>) =
        Tuning::ALL.into_par_iter().map(|tuning| by_model(tuning, &rows, &origins, weeks)).unzip();
    let simples: Vec<_> = origins.iter().map(|origin| Simple::at(record, weeks, origin.from)).collect();
    let [due_date, delayed, aging] = Simple::METHODS.map(|method| {
        let mut forecasts = Forecasts::default();
        for (origin, simple) in origins.iter().zip(&simples) {
            forecasts.add(origin, weeks, |claim| simple.chances(method, claim, weeks));
        }
        forecasts
    });

    // The blend and the choice at each origin use only the weeks that had finished by then. Otherwise the blend
    // would be flattered against its rivals, and the bands sized on errors smaller than any forecast can expect.
    let members: Vec<_> = by_model.iter().chain([&aging]).collect();
    let weights = |now| choice::weights(members.iter().map(|it| it.cash.as_slice()), &outcomes, now);
    let mut blend = Forecasts::default();
    for (at, origin) in origins.iter().enumerate() {
        blend.add_blend(&members, at, &weights(origin.from));
    }
    let rivals = [
        (Method::Learned, blend.cash.as_slice()),
        (Method::DueDate, &due_date.cash),
        (Method::DueDatePlusDelay, &delayed.cash),
        (Method::AgingBuckets, &aging.cash),
    ];
    let residuals = origins.iter().enumerate().map(|(at, origin)| {
        let (_, chosen) = choice::best(rivals, &outcomes, origin.from);
        origin.residuals(&chosen[at], &blend.moments[at])
    });
    let error = |(method, forecasts)| {
        let error = choice::error(forecasts, &outcomes, 0, Cash::open)?;
        Some(MethodError { method, error: words::round(error, 4) })
    };
    let weights = weights(0);
    Replay {
        aging_weight: weights.last().copied().unwrap_or(0.0),
        models: weights.into_iter().zip(models).collect(),
        method: choice::best(rivals, &outcomes, 0).0,
        errors: rivals.into_iter().filter_map(error).collect(),
        scales: Scales::of(&residuals.collect::<Vec<_>>()),
    }
}

/// A model's forecasts, and the model once it has taken in every row.
fn by_model(tuning: Tuning, rows: &Rows, origins: &[Origin], weeks: &Weeks) -> (Forecasts, Hazard) {
    let mut fit = Fit::new(tuning, rows);
    let mut forecasts = Forecasts::default();
    for origin in origins {
        fit.take(rows.week.partition_point(|&week| week < origin.from), origin.from);
        forecasts.add(origin, weeks, |claim| fit.model.chances(claim, weeks, origin.from));
    }
    fit.take(rows.week.len(), 0);
    (forecasts, fit.model)
}

impl Forecasts {
    fn add(&mut self, origin: &Origin, weeks: &Weeks, method: impl Fn(&Claim) -> Chances) {
        let as_used = |claim: &Claim, mut chances: Chances| {
            if origin.due_date_rule.applies(claim.due, weeks.eve(origin.from))
                && claim.party.is_some_and(|party| origin.new_parties.contains(&party))
            {
                pay_by_due_date(claim, &mut chances, weeks, origin.from);
            }
            chances
        };
        let mut from_open = [0.0; WEEKS];
        let mut open = OpenCash::default();
        for claim in &origin.open {
            let chances = method(claim);
            open.add(OpenAmount { party: claim.party, amount: claim.amount, chances });
            for (cash, chance) in from_open.iter_mut().zip(as_used(claim, chances)) {
                *cash += claim.amount * chance;
            }
        }
        let from_later =
            origin.sample.paid(&origin.invoiced, weeks, origin.from, |claim| as_used(claim, method(claim)));
        self.cash.push(Cash { from_open, from_later });
        self.moments.push(open.moments());
    }

    /// Adds the weighted mean of what the members forecast from the origin `at`.
    fn add_blend(&mut self, members: &[&Forecasts], at: usize, weights: &[f64]) {
        let weighted = || members.iter().zip(weights);
        self.cash.push(weighted().fold(Cash::default(), |sum, (it, &weight)| sum.plus(&it.cash[at], weight)));
        self.moments.push(
            weighted().fold(Moments::default(), |sum, (it, &weight)| sum.plus(&it.moments[at], weight)),
        );
    }
}

impl Origin {
    fn at(record: &Record, due_date_rule: DueDateRule, weeks: &Weeks, from: i32) -> Origin {
        let today = weeks.eve(from);
        let mut open = Vec::new();
        let mut actual = Cash::default();
        for seen in &record.observations {
            let was_open = seen.was_open(today);
            open.extend(was_open.then(|| seen.claim()));
            let cash = if was_open { &mut actual.from_open } else { &mut actual.from_later };
            let week = seen.paid_on().and_then(|day| usize::try_from(weeks.of(day) - from).ok());
            if let Some(paid) = week.and_then(|week| cash.get_mut(week)) {
                *paid += seen.amount;
            }
        }
        let was_paid_lately =
            |seen: &Observation| seen.paid_on().is_some_and(|day| (0..YEAR_DAYS).contains(&(today - day)));
        let new_parties = record.by_party().filter(|own| !own.iter().any(was_paid_lately));
        let not_credited =
            record.observations.iter().filter(|it| it.is_paid || it.ended.is_none_or(|day| day > today));
        let recent = unbilled::recent(record, today);
        Origin {
            from,
            open,
            due_date_rule,
            new_parties: new_parties.map(|own| own[0].party).collect(),
            sample: InvoiceSample::of(&recent, unbilled::REPLAY_SAMPLE),
            sampling: unbilled::sampling(&recent, today),
            invoiced: Invoicing::of(not_credited.map(|it| (it.issued, it.amount)), today).weeks_ahead(),
            actual,
        }
    }

    fn residuals(&self, forecast: &Cash, open: &Moments) -> Residuals {
        let less = |actual: [f64; WEEKS], expected: [f64; WEEKS]| {
            std::array::from_fn(|week| actual[week] - expected[week])
        };
        Residuals {
            weeks: choice::finished_weeks(self.from, 0),
            balance: self.open.iter().map(|claim| claim.amount).sum(),
            expected_from_open: forecast.from_open,
            on_open: less(self.actual.from_open, forecast.from_open),
            on_all: less(self.actual.all(), forecast.all()),
            open: *open,
            all: open.plus(&self.sampling.moments(&forecast.from_later), 1.0),
        }
    }
}
