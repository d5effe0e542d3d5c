//! What each accepted step has done since its baseline, measured by the thing that it changes.

mod frozen;
mod inventory;
mod lateness;
mod terms;

use foldhash::{HashMap, HashSet};
use rust_decimal::Decimal;
use wco_forecast::DAYS;
use wco_ledger::{Books, Date, Document, Ledger, Side};
use wco_report::{ExpectedFlows, Realised, Recommendation, Report, StepResult};

/// A change counts once it is this many standard deviations of its ordinary noise.
const SURE: f64 = 3.0;

/// A step that a person accepted, with the run in which they first did.
pub struct Commitment<'a> {
    pub advice: &'a Recommendation,
    pub report: &'a Report,
    pub books: &'a Books,
    pub flows: &'a [ExpectedFlows],
    pub rejected_on: Option<Date>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Measure {
    Terms(Side),
    Lateness(Side),
    Invoicing,
    Inventory,
    DeadItems,
}

impl Measure {
    fn of(key: &str) -> Option<Measure> {
        Some(match key {
            "shorten_terms" | "own_customer_terms" => Measure::Terms(Side::Receivable),
            "longer_terms" | "own_supplier_terms" => Measure::Terms(Side::Payable),
            "chase_overdue" | "hold_credit" | "offer_discount" => Measure::Lateness(Side::Receivable),
            "pay_when_due" | "fewer_runs" | "standing_discounts" => Measure::Lateness(Side::Payable),
            "run_down_excess" | "lower_reorder_points" => Measure::Inventory,
            "invoice_sooner" => Measure::Invoicing,
            "sell_dead_stock" => Measure::DeadItems,
            _ => return None,
        })
    }
}

struct Measured {
    /// None while ordinary noise could explain it.
    cash: Option<f64>,
    evidence: String,
}

/// A sum of cash and the variance of its noise.
#[derive(Clone, Copy, Default)]
struct Estimate {
    cash: f64,
    variance: f64,
}

impl Estimate {
    fn add(&mut self, cash: f64, variance: f64) {
        self.cash += cash;
        self.variance += variance;
    }

    fn beyond_noise(self) -> Option<f64> {
        (self.cash.abs() > (SURE * self.variance.sqrt()).max(1.0)).then_some(self.cash)
    }
}

/// `commitments` are the oldest first. A party or item that two steps change in the same way counts for the first.
pub fn results(commitments: &[Commitment<'_>], now: &Books) -> Vec<StepResult> {
    let mut counted = HashSet::default();
    let mut result = |it: &Commitment<'_>| {
        let measure = Measure::of(&it.advice.key);
        let names = it.advice.worklist.items.iter().map(|item| item.sku.as_ref().unwrap_or(&item.name));
        let own: Vec<_> =
            names.filter(|&name| counted.insert((measure, name.clone()))).map(String::as_str).collect();
        let against_forecast = frozen::difference(it, now);
        // What was open at the baseline is measured against its forecast, and later business against the habit.
        let with_open_items = |later: Measured| {
            let of_open = against_forecast.filter(|_| !own.is_empty());
            Measured {
                cash: [later.cash, of_open].into_iter().flatten().reduce(|one, other| one + other),
                ..later
            }
        };
        let measured = measure.and_then(|measure| match measure {
            Measure::Terms(side) => terms::measure(side, &own, it.books, now),
            Measure::Lateness(side) => {
                lateness::by_payments(side, &own, it.books, now).map(with_open_items).or_else(|| {
                    lateness::by_arrears(side, counted.insert((Some(measure), String::new())), it.books, now)
                })
            }
            Measure::Invoicing => lateness::of_invoicing(&own, it.books, now),
            Measure::Inventory => inventory::measure(it, &own, now),
            Measure::DeadItems => inventory::dead_items(it, now),
        });
        let money = |cash| now.currency().round_f64(cash);
        let step = it.report.roadmap.steps.iter().find(|step| step.recommendation == it.advice.id);
        StepResult {
            recommendation: it.advice.id.clone(),
            key: it.advice.key.clone(),
            title: it.advice.title.clone(),
            baseline: it.books.as_of,
            planned: it.advice.cash_released,
            planned_to_date: now.currency().round(planned_by(it, step, now.as_of)),
            outcome: measured
                .as_ref()
                .and_then(|it| it.cash)
                .map(|cash| Realised { realised: money(cash), ..Realised::default() }),
            is_unmeasurable: measured.is_none() || measure == Some(Measure::DeadItems),
            evidence: measured.map(|it| it.evidence).unwrap_or_default(),
            against_forecast: against_forecast.map(money),
            rejected_on: it.rejected_on,
        }
    };
    commitments.iter().map(&mut result).collect()
}

/// Each named party's invoices or bills, without credits.
fn documents_of<'a>(ledger: &'a Ledger, names: &[&str]) -> Vec<Vec<&'a Document>> {
    let places: HashMap<_, _> =
        names.iter().enumerate().filter_map(|(at, name)| Some((ledger.parties.find(name)?, at))).collect();
    let mut all = vec![Vec::new(); names.len()];
    for document in ledger.documents.iter().filter(|it| it.amount.is_positive()) {
        places.get(&document.party).into_iter().for_each(|&at| all[at].push(document));
    }
    all
}

/// A mean of days weighted by amount, with the variance of one document's days and the variance of the mean.
#[derive(Clone, Copy)]
struct Days {
    mean: f64,
    scatter: f64,
    /// The sum of the squared weights, which is 1 ÷ the count for equal amounts.
    concentration: f64,
}

impl Days {
    fn of<'a>(all: impl Iterator<Item = (i32, &'a Document)>) -> Option<Days> {
        let all: Vec<_> = all.map(|(days, it)| (f64::from(days), it.amount.to_f64())).collect();
        let total = Some(all.iter().map(|it| it.1).sum::<f64>()).filter(|&it| it > 0.0)?;
        let mean = all.iter().map(|(days, amount)| days * amount / total).sum::<f64>();
        Some(Days {
            mean,
            scatter: all.iter().map(|(days, amount)| (days - mean).powi(2) * amount / total).sum(),
            concentration: all.iter().map(|(_, amount)| (amount / total).powi(2)).sum(),
        })
    }

    /// Of the difference between the two means.
    fn variance_against(self, later: Days) -> f64 {
        self.scatter * (self.concentration + later.concentration)
    }
}

/// What was invoiced in the `days` up to `to`.
fn invoiced(documents: &[&Document], to: Date, days: i32) -> f64 {
    documents.iter().filter(|it| (0..days).contains(&(to - it.issued))).map(|it| it.amount.to_f64()).sum()
}

/// By the step's own weeks, and after those in a straight line to its whole cash.
fn planned_by(it: &Commitment<'_>, step: Option<&wco_report::Step>, day: Date) -> Decimal {
    let (days, whole, from) = (day - it.books.as_of, it.advice.cash_released.decimal(), it.books.as_of);
    let part = |gone: i32, of: i32| Decimal::from(gone.clamp(0, of.max(1))) / Decimal::from(of.max(1));
    let Some(step) = step else {
        return whole * part(day - it.advice.start, it.advice.complete - it.advice.start);
    };
    let so_far = step.cash_by((days.clamp(1, DAYS as i32) - 1).unsigned_abs() as usize).decimal();
    so_far + (whole - so_far) * part(days - DAYS as i32, it.advice.complete - from - DAYS as i32)
}
