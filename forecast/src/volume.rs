//! How much will be invoiced, or billed to us, on each day to come.

use rust_decimal::prelude::ToPrimitive;
use wco_ledger::{
    Books, Category, Currency, Date, Finding, FindingCode, Money, Month, MonthFigures, MonthKind, Order,
    Recurrence, Side, words,
};

use crate::bank::vocabulary;
use crate::history::Invoicing;
use crate::level::PaceSource;
use crate::schedule::Item;
use crate::seasons::Seasons;
use crate::{DAYS, Evidence, Horizon, RunRate};

/// Purchases are seldom a smaller share than this of cost less payroll, nor sales of their plan.
const LEAST_LIKELY_SHARE: f64 = 0.25;

/// Amounts include tax.
#[derive(Clone, Debug)]
pub(crate) struct Volume {
    /// What is expected beyond the open orders, by invoice day.
    pub estimate: [f64; DAYS],
    /// A mean day's business, orders included.
    pub daily: f64,
    sources: Vec<(Month, Option<VolumeSource>)>,
    /// A month by the ledger's history and by the financials, if the first is used and is far the smaller.
    thin_history: Option<(f64, f64)>,
    /// If the estimate rests on it.
    invoicing: Option<Invoicing>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum VolumeSource {
    Plan,
    ActualMonths,
    LedgerHistory,
    Seasons,
    CostOfSales,
    /// The monthly figures, at the level that the bank shows.
    FiguresAndBank,
    Bank,
    ProfitAndLoss,
    /// There is no ledger, and the schedule's items hold that side's cash.
    Items,
}

impl Volume {
    pub fn of(books: &Books, evidence: &Evidence, side: Side) -> Volume {
        let horizon = Horizon::of(books);
        let estimator = Estimator::new(books, evidence, side);
        let mut volume = Volume {
            estimate: [0.0; DAYS],
            daily: 0.0,
            sources: Vec::new(),
            thin_history: None,
            invoicing: None,
        };
        let mut total = 0.0;
        let mut uses_ledger = false;
        let first = horizon.first().month();
        for month in (0..=horizon.last().month() - first).map(|later| first + later) {
            let (from, to) = (month.first_day().max(horizon.first()), month.last_day());
            let days = f64::from(to - from + 1);
            let found = estimator.rest_of_month(month, from);
            let expected = found.map_or(0.0, |(amount, _)| amount);
            let ordered = estimator.ordered(from, to);
            for day in from.through(to).filter_map(|date| horizon.day(date)) {
                volume.estimate[day] = (expected - ordered).max(0.0) / days;
                total += expected.max(ordered) / days;
            }
            if estimator.usual.is_none()
                && matches!(found, Some((_, VolumeSource::LedgerHistory | VolumeSource::Seasons)))
            {
                uses_ledger = true;
                volume.thin_history = volume.thin_history.or_else(|| estimator.thin_history(month));
            }
            volume.sources.push((month, found.map(|(_, source)| source)));
        }
        volume.daily = total / DAYS as f64;
        volume.invoicing = estimator.invoicing.filter(|_| uses_ledger);
        volume
    }

    /// Where the estimate comes from, as a sentence; none if there is no estimate.
    pub fn method(&self, side: Side) -> Option<String> {
        let mut sources: Vec<_> = self.sources.iter().filter_map(|&(_, source)| source).collect();
        sources.dedup();
        sources.retain(|source| *source != VolumeSource::Items);
        let names: Vec<_> = sources.iter().map(|source| source.words()).collect();
        let sentence = format!(
            "Future {} come from {}. Open orders count towards them, and they carry the ledger's own terms.",
            noun(side),
            names.join(", then ")
        );
        (!names.is_empty()).then_some(sentence)
    }

    pub fn findings(&self, side: Side, currency: Currency) -> Vec<Finding> {
        let months = |wanted| -> Vec<String> {
            self.sources
                .iter()
                .filter(|(_, source)| *source == wanted)
                .map(|(month, _)| month.to_string())
                .collect()
        };
        let mut findings = Vec::new();
        let unknown = months(None);
        if !unknown.is_empty() {
            let noun = noun(side);
            let table = side.table().name();
            let message = format!(
                "The forecast holds no estimate of {noun} for {}, so its later weeks are incomplete. Add months to \
                 financials.csv, or settled documents to {table}.csv.",
                words::list(&unknown)
            );
            let code = match side {
                Side::Receivable => FindingCode::NoFutureSales,
                Side::Payable => FindingCode::NoFuturePurchases,
            };
            findings.push(Finding::warning(code, message));
        }
        if !months(Some(VolumeSource::CostOfSales)).is_empty() {
            let message = "Future purchases are taken as cost of goods sold less the plant's scheduled wages. For a better \
                           figure, add purchases to the monthly figures, or settled bills to payables.csv.";
            findings.push(Finding::info(FindingCode::PurchasesFromCogs, message));
        }
        findings.extend(self.invoicing.iter().flat_map(|invoicing| invoicing.findings(side, currency)));
        if let Some(amounts) = self.thin_history {
            let [history, stated] =
                <[f64; 2]>::from(amounts).map(|it| words::money(currency.round_f64(it.round()), currency));
            let noun = noun(side);
            let table = side.table().name();
            let (measure, remedy) = match side {
                Side::Receivable => ("the plan", "actual months"),
                Side::Payable => ("cost of goods sold less payroll", "a `purchases` column"),
            };
            let message = format!(
                "Future {noun} come from the {table} at {history} a month, against {stated} by {measure}, so the \
                 forecast probably understates them. Export every settled document, or add {remedy} to financials.csv."
            );
            let code = match side {
                Side::Receivable => FindingCode::ThinSalesHistory,
                Side::Payable => FindingCode::ThinPurchasesHistory,
            };
            findings.push(Finding::warning(code, message));
        }
        findings
    }
}

impl VolumeSource {
    fn words(self) -> &'static str {
        match self {
            VolumeSource::Plan => "the plan",
            VolumeSource::ActualMonths => "the mean of the latest actual months",
            VolumeSource::LedgerHistory => "the ledger's last 13 weeks",
            VolumeSource::Seasons => {
                "the latest three months, scaled as the same season has been in earlier years"
            }
            VolumeSource::CostOfSales => "cost of goods sold less the plant's scheduled wages",
            VolumeSource::FiguresAndBank => {
                "the monthly figures' growth and seasons, at the level that the bank shows"
            }
            VolumeSource::Bank => "the bank's monthly totals",
            VolumeSource::ProfitAndLoss => "the profit and loss",
            VolumeSource::Items => "the schedule",
        }
    }
}

pub(crate) fn noun(side: Side) -> &'static str {
    match side {
        Side::Receivable => "sales",
        Side::Payable => "purchases",
    }
}

/// An order that should have been invoiced by now is invoiced tomorrow.
pub(crate) fn invoice_date(order: &Order, as_of: Date) -> Date {
    order.date.max(as_of + 1)
}

struct Estimator<'a> {
    books: &'a Books,
    evidence: &'a Evidence,
    side: Side,
    run_rate: RunRate,
    /// A month's business by the financials, net of tax.
    usual: Option<f64>,
    invoicing: Option<Invoicing>,
    /// Of the financials if they give `usual`, else of the ledger.
    seasons: Option<Seasons>,
}

impl<'a> Estimator<'a> {
    fn new(books: &'a Books, evidence: &'a Evidence, side: Side) -> Estimator<'a> {
        let run_rate = RunRate::of(books);
        let usual = if side == Side::Receivable { run_rate.revenue } else { run_rate.purchases }
            .and_then(|it| it.to_f64());
        let invoicing = Invoicing::in_books(books, side);
        let mut estimator = Estimator { books, evidence, side, run_rate, usual, invoicing, seasons: None };
        let stated = |row: &MonthFigures| Some((row.month, estimator.taxed(estimator.stated(row)?.to_f64())));
        estimator.seasons = match usual {
            Some(_) => Seasons::supported_by(books.actual_months().filter_map(stated)),
            None => estimator.invoicing.as_ref().and_then(Invoicing::seasons),
        };
        estimator
    }

    fn stated(&self, row: &MonthFigures) -> Option<Money> {
        if self.side == Side::Receivable { Some(row.revenue) } else { row.purchases }
    }
    /// What is still to be invoiced from `from` to the month's end.
    fn rest_of_month(&self, month: Month, from: Date) -> Option<(f64, VolumeSource)> {
        if self.evidence.is_in_items[self.side] {
            return Some((0.0, VolumeSource::Items));
        }
        let plan = self.books.financials.iter().find(|row| row.month == month && row.kind == MonthKind::Plan);
        let days = f64::from(month.last_day() - from + 1);
        let part = days / f64::from(month.days());
        let planned = plan.and_then(|row| self.stated(row));
        let from_plan =
            || planned.map(|plan| (self.taxed(plan.to_f64()) - self.invoiced(month), VolumeSource::Plan));
        let from_seasons = || Some((self.seasons.as_ref()?.daily(month)? * days, VolumeSource::Seasons));
        let from_months = || Some((self.taxed(self.usual?) * part, VolumeSource::ActualMonths));
        let from_ledger = || Some((self.invoicing.as_ref()?.daily() * days, VolumeSource::LedgerHistory));
        let from_cost = || Some((self.cost_less_payroll(month, plan, part)?, VolumeSource::CostOfSales));
        let from_level = || {
            let level = self.evidence.levels[self.side].as_ref()?;
            let source = match (&level.lateness, level.source) {
                (None, _) => VolumeSource::ProfitAndLoss,
                (Some(_), PaceSource::Bank) => VolumeSource::Bank,
                (Some(_), PaceSource::Stated | PaceSource::Revenue) => VolumeSource::FiguresAndBank,
            };
            Some((level.invoiced(from, month.last_day()), source))
        };
        // A ledger that holds few of the bills would leave out most of what is bought.
        let is_thin = self.usual.is_none() && self.thin_history(month).is_some();
        from_plan()
            .or_else(from_level)
            .or_else(|| from_cost().filter(|_| is_thin))
            .or_else(from_seasons)
            .or_else(from_months)
            .or_else(from_ledger)
            .or_else(from_cost)
    }

    fn cost_less_payroll(&self, month: Month, plan: Option<&MonthFigures>, part: f64) -> Option<f64> {
        if self.side == Side::Receivable {
            return None;
        }
        let payroll = self.payroll(month);
        Some(match plan {
            Some(plan) => self.taxed(plan.cogs.to_f64() - payroll) - self.invoiced(month),
            None => self.taxed(self.run_rate.cogs?.to_f64()? - payroll) * part,
        })
    }

    /// Office salaries are no part of the cost of goods sold.
    fn payroll(&self, month: Month) -> f64 {
        let is_plants = |item: &&Item| {
            item.is_forecast()
                && item.category() == Category::Payroll
                && vocabulary::is_production(&item.name)
        };
        let paid = |item: &Item| match item.recurrence {
            Recurrence::Spread => item.amount.to_f64(),
            _ => item.amount.to_f64() * item.dues(month.first_day(), month.last_day()).len() as f64,
        };
        (-self.evidence.items.iter().filter(is_plants).map(paid).sum::<f64>()).max(0.0)
    }

    fn thin_history(&self, month: Month) -> Option<(f64, f64)> {
        let latest = self.books.financials.iter().rfind(|row| row.month <= month);
        let stated = self.taxed(match self.side {
            Side::Receivable => latest?.revenue.to_f64(),
            Side::Payable => {
                let usual = self.run_rate.cogs.and_then(|cogs| cogs.to_f64());
                usual.or(latest.map(|row| row.cogs.to_f64()))? - self.payroll(month)
            }
        });
        let history = self.invoicing.as_ref()?.daily() * 30.0;
        (history < LEAST_LIKELY_SHARE * stated).then_some((history, stated))
    }

    /// Unapplied cash looks like a credit note, so negative rows do not count against the month.
    fn invoiced(&self, month: Month) -> f64 {
        let first = month.first_day();
        let ledger = self.books.ledger(self.side).filter(|_| first <= self.books.as_of);
        let documents = ledger.into_iter().flat_map(|ledger| &ledger.documents);
        let invoices = documents.filter(|document| document.issued >= first && document.amount.is_positive());
        invoices.map(|document| document.amount).sum::<Money>().to_f64()
    }

    fn ordered(&self, from: Date, to: Date) -> f64 {
        let orders = self.books.orders.iter().filter(|order| order.side == self.side);
        let due = orders.filter(|order| (from..=to).contains(&invoice_date(order, self.books.as_of)));
        self.taxed(due.map(|order| order.open).sum::<Money>().to_f64())
    }

    fn taxed(&self, net: f64) -> f64 {
        net * self.evidence.with_tax(self.books, self.side).to_f64().unwrap_or(1.0)
    }
}
