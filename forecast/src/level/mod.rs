//! A side's business from the first day's files: its pace by month, its level with tax, and when it is paid.

pub(crate) mod habits;
mod lateness;
mod pace;
mod runs;
mod trend;

use wco_ledger::{Books, Date, Month, MonthFigures, MonthKind, RunDay, Side};

pub(crate) use lateness::{Lateness, STALE_DAYS};
pub(crate) use pace::{LEAST_FOR_A_TREND, Pace};

use crate::bank::{Bank, Coverage};
use crate::history::one_off_ceiling;
use lateness::Fit;

/// The level is taken over this many days, so that it follows a change in margins or tax.
const WINDOW_DAYS: i32 = 273;
/// What is paid in the window's first days was invoiced about this long before.
const LEAD_DAYS: i32 = 60;
/// Monthly figures that end longer ago than this no longer give the pace.
const STALE_FIGURES_DAYS: i32 = 125;
/// Receipts for each unit of revenue, outside which the two are not of one business.
pub(crate) const LIKELY_FACTOR: std::ops::RangeInclusive<f64> = 0.6..=1.5;

#[derive(Clone, Debug)]
pub(crate) struct Level {
    pub pace: Pace,
    pub source: PaceSource,
    /// What is invoiced, with tax, for each unit of pace.
    pub factor: f64,
    /// None without the bank's totals.
    pub lateness: Option<Lateness>,
    /// The weekdays on which the bank shows suppliers being paid, if there are only one or two.
    pub runs: Vec<RunDay>,
    /// The mean document, weighted by amount.
    pub document_size: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PaceSource {
    /// That side's own monthly figures: revenue, or purchases.
    Stated,
    /// Purchases follow revenue.
    Revenue,
    /// The bank's own monthly totals.
    Bank,
}

impl Level {
    /// None if the side has no ledger, or nothing open.
    pub fn at_bank(books: &Books, side: Side, bank: &Bank) -> Option<Level> {
        let ledger = books.ledger(side)?;
        let runs = runs::of(books, side, bank);
        let paid_to = runs::last(&runs, books);
        let by = |source: PaceSource| {
            let pace = source.pace(books, side, bank, books.as_of, true)?;
            let fit = Fit::of(ledger, side, &pace, [books.as_of, paid_to])?;
            let open = ledger
                .open()
                .filter(|(_, it)| it.issued <= pace.known.1 && books.as_of - it.due <= STALE_DAYS);
            let open: f64 = open.map(|(_, it)| it.open.to_f64()).sum();
            let factor = |it: &Lateness| factor(books, side, bank, &pace, it, books.as_of, Some(open));
            // Where the pace is the side's own, each month's total is known, and only its parts are chance.
            let noise = fit.noise * if source == PaceSource::Stated { 0.6 } else { 1.0 };
            let lateness = fit.lateness(Some((factor(&fit.lateness(None))?, noise.hypot(0.015))));
            let sizes = || ledger.open().map(|(_, it)| it.amount.to_f64()).filter(|it| *it > 0.0);
            let ceiling = one_off_ceiling(sizes());
            let document_size = sizes().map(|it| it * it.min(ceiling)).sum::<f64>() / sizes().sum::<f64>();
            let runs = runs.clone();
            Some(Level {
                factor: factor(&lateness)?,
                pace,
                source,
                lateness: Some(lateness),
                runs,
                document_size,
            })
        };
        let is_recent = |it: &&MonthFigures| books.as_of - it.month.last_day() <= STALE_FIGURES_DAYS;
        let months =
            books.actual_months().next().filter(is_recent).map_or(0, |_| books.actual_months().count());
        let has_purchases = months > 0 && books.actual_months().all(|it| it.purchases.is_some());
        let stated =
            if side == Side::Receivable || has_purchases { PaceSource::Stated } else { PaceSource::Revenue };
        let is_bank_longer =
            months < LEAST_FOR_A_TREND && bank.coverage_of(side).days() > 31 * (LEAST_FOR_A_TREND as i32 + 1);
        let by_figures = (months > 0 && !is_bank_longer).then(|| by(stated)).flatten();
        let is_plausible = |it: &Level| it.source != PaceSource::Stated || it.factor <= *LIKELY_FACTOR.end();
        by_figures.filter(is_plausible).or_else(|| by(PaceSource::Bank))
    }

    /// As it would have been made that day, but with today's payment habits.
    pub fn on(&self, day: Date, books: &Books, side: Side, bank: &Bank) -> Option<Level> {
        let pace = self.source.pace(books, side, bank, day, false)?;
        let factor = factor(books, side, bank, &pace, self.lateness.as_ref()?, day, None)?;
        Some(Level { pace, factor, lateness: None, runs: Vec::new(), ..*self })
    }

    /// With tax.
    pub fn invoiced(&self, from: Date, to: Date) -> f64 {
        self.factor * self.pace.total(from, to)
    }
}

impl PaceSource {
    /// From the months that had ended by `today`.
    pub fn pace(self, books: &Books, side: Side, bank: &Bank, today: Date, with_plan: bool) -> Option<Pace> {
        let stated = |kind: MonthKind| -> Vec<(Month, f64)> {
            let is_known = |it: &&MonthFigures| match kind {
                MonthKind::Actual => it.kind == kind && it.month.last_day() <= today,
                MonthKind::Plan => it.kind == kind && with_plan,
            };
            let own = |it: &MonthFigures| match (self, side) {
                (PaceSource::Stated, Side::Payable) => Some((it.month, it.purchases?.to_f64())),
                _ => Some((it.month, it.revenue.to_f64())),
            };
            books.financials.iter().filter(is_known).filter_map(own).collect()
        };
        let calendar = &books.settings.calendar;
        match self {
            PaceSource::Bank => Pace::of(&months_at_bank(books, side, bank, today), &[], today, calendar),
            PaceSource::Stated | PaceSource::Revenue => {
                Pace::of(&stated(MonthKind::Actual), &stated(MonthKind::Plan), today, calendar)
            }
        }
    }
}

/// Each month's business, as what was paid a usual term later.
fn months_at_bank(books: &Books, side: Side, bank: &Bank, today: Date) -> Vec<(Month, f64)> {
    let coverage = bank.coverage_of(side).until(today);
    let Some((first, last)) = coverage.first().zip(coverage.last()) else { return Vec::new() };
    let terms =
        books.ledger(side).into_iter().flat_map(|it| it.open()).map(|(_, it)| f64::from(it.terms_days()));
    let lag = (crate::bank::median(terms) as i32).clamp(0, 90) + 7;
    let month = |month: Month| {
        let days = coverage.within(month.first_day() + lag, month.last_day() + lag);
        let paid: f64 =
            bank.trade(side).filter(|it| days.holds(it.date)).map(|it| side.cash(it.amount).to_f64()).sum();
        (days.days() + 7 >= month.days())
            .then(|| (month, paid * f64::from(month.days()) / f64::from(days.days())))
    };
    let first = (first - lag).month();
    (0..=(last - lag).month() - first).filter_map(|later| month(first + later)).collect()
}

/// Factor = (what was paid + what is open) ÷ the same at a factor of one. 1,150 paid and 50 open, where revenue
/// alone would give 960 and 40, is 1.2. `open` is of documents from the months that the pace knows.
fn factor(
    books: &Books,
    side: Side,
    bank: &Bank,
    pace: &Pace,
    lateness: &Lateness,
    today: Date,
    open: Option<f64>,
) -> Option<f64> {
    let covered = bank.coverage_of(side).until(today).latest(WINDOW_DAYS);
    let known = covered.within(pace.known.0 + LEAD_DAYS, today);
    let days: Coverage = if known.days() >= crate::DAYS as i32 { known } else { covered };
    let paid: f64 =
        bank.trade(side).filter(|it| days.holds(it.date)).map(|it| side.cash(it.amount).to_f64()).sum();
    let by_age = &lateness.open_by_age;
    let paid_on = |day: Date| pace.on(day) + pace.open_on(day - 1, by_age) - pace.open_on(day, by_age);
    let expected: f64 = days.each_day().map(paid_on).sum();
    let of_known = by_age.iter().zip(0..).filter(|(_, age)| today - *age <= pace.known.1);
    let expected_open: f64 = of_known.map(|(share, age)| share * pace.on(today - age)).sum();
    let [open, expected_open] = open.map_or([0.0; 2], |open| [open, expected_open]);
    let factor = (paid * (1.0 + books.revalued[side]) + open) / (expected + expected_open);
    Some(factor).filter(|it| it.is_finite() && *it > 0.0)
}
