//! The cash conversion cycle and its three parts.

use rust_decimal::Decimal;
use wco_forecast::{Price, RunRate};
use wco_ledger::{Books, Fact, Finding, FindingCode, Money, RowFilter, Share, Side, Value, words};
use wco_report::Cycle;

/// Customers and suppliers do not give or take a year's credit on all their business.
const LONGEST_LIKELY_CREDIT_DAYS: f64 = 365.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Balances {
    pub receivables: Option<Money>,
    pub stock: Option<Money>,
    pub payables: Option<Money>,
}

impl Balances {
    /// Once a scenario has worked through.
    pub fn after(self, scenario: &Price) -> Balances {
        let plus = |balance: Option<Money>, change: Money| {
            balance.map(|it| if change.is_zero() { it } else { (it + change).max(Money::ZERO) })
        };
        Balances {
            receivables: plus(self.receivables, scenario.owed[Side::Receivable]),
            stock: plus(self.stock, scenario.inventory),
            payables: plus(self.payables, scenario.owed[Side::Payable]),
        }
    }
}

pub(crate) fn cycle(books: &Books, rate: RunRate, balances: Balances) -> Cycle {
    rate.cycle(books, [balances.receivables, balances.stock, balances.payables])
}

pub(crate) fn facts(books: &Books, rate: RunRate, cycle: Cycle) -> Vec<Fact> {
    let settings = &books.settings;
    let monthly = |name: &str, label: &str, amount: Option<Decimal>| {
        let outside = if books.recent_months().any(|it| it.is_summed) {
            ", less business within the group"
        } else {
            ""
        };
        let method = format!("The mean of the latest {}{outside}", words::count(rate.months, "actual month"));
        let value = Value::Money(books.currency().round(amount?));
        Some(
            Fact::new(format!("monthly.{name}"), label, value, method)
                .from_rows(RowFilter::Months { count: rate.months }),
        )
    };
    let days = |name: &str, label: &str, days: Option<f64>, method: String, inputs: &[&str]| {
        Some(
            Fact::new(format!("ccc.{name}"), label, Value::Days(days?), method)
                .from_facts(inputs.iter().copied()),
        )
    };
    let net = |tax: Share| match tax.to_f64() {
        0.0 => String::new(),
        tax => format!(" ÷ (1 + {} tax)", words::percent(tax)),
    };
    let dso = format!("Receivables{} ÷ monthly revenue × 30", net(settings.sales_tax_rate));
    let dio = "Stock ÷ monthly cost of goods sold × 30".to_owned();
    let dpo = format!("Payables{} ÷ monthly cost of goods sold × 30", net(settings.purchase_tax_rate));
    let ccc = "DSO + DIO − DPO, from the unrounded parts".to_owned();
    let computed = [
        monthly("revenue", "Monthly revenue", rate.revenue),
        monthly("cogs", "Monthly cost of goods sold", rate.cogs),
        monthly("purchases", "Monthly purchases", rate.purchases),
        days("dso", "Days sales outstanding", cycle.dso, dso, &["receivables.balance", "monthly.revenue"]),
        days("dio", "Days inventory outstanding", cycle.dio, dio, &["inventory.value", "monthly.cogs"]),
        days("dpo", "Days payables outstanding", cycle.dpo, dpo, &["payables.balance", "monthly.cogs"]),
        days("ccc", "Cash conversion cycle", cycle.ccc, ccc, &["ccc.dso", "ccc.dio", "ccc.dpo"]),
    ];
    let sector = &settings.benchmark;
    let benchmarks = [("dso", sector.dso), ("dio", sector.dio), ("dpo", sector.dpo), ("ccc", sector.ccc)]
        .map(|(name, days)| {
            let label = format!("Benchmark {}", name.to_uppercase());
            let method = format!("{}: {}", sector.name, sector.source);
            Fact::new(format!("benchmark.{name}"), label, Value::days(days), method)
        });
    computed.into_iter().flatten().chain(benchmarks).collect()
}

pub(crate) fn findings(books: &Books, rate: RunRate, cycle: Cycle) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (monthly, figure, needed_by) in
        [(rate.revenue, "revenue", "DSO"), (rate.cogs, "cost of goods sold", "DIO, DPO")]
    {
        if monthly.is_some_and(|monthly| monthly <= Decimal::ZERO) {
            let message = format!(
                "The latest actual months show no {figure}, so there is no {needed_by} or CCC. Check the monthly revenue and costs."
            );
            findings.push(Finding::warning(FindingCode::NoRunRate, message));
        }
    }
    if let Some(latest) = books.actual_months().next().filter(|latest| books.as_of.month() - latest.month > 3)
    {
        let message = format!(
            "The latest actual month is {} ({}), so the cycle sets today's balances against old trading. Add the months since.",
            latest.month,
            books.place(latest.origin)
        );
        findings.push(Finding::warning(FindingCode::FinancialsStale, message));
    }
    for (days, name, table) in [(cycle.dso, "DSO", "receivables"), (cycle.dpo, "DPO", "payables")] {
        if let Some(days) = days.filter(|&days| days > LONGEST_LIKELY_CREDIT_DAYS) {
            let message = format!(
                "{name} of {} looks wrong. Check that settled documents in the {table} are marked as paid, and that \
                 the monthly figures are in whole units and not thousands.",
                words::days(days)
            );
            findings.push(Finding::error(FindingCode::DaysLookWrong, message));
        }
    }
    findings
}
