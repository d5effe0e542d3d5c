//! Are we all right, and what do I do?

use askama::Template;
use axum::extract::Query;
use wco_ledger::{Currency, Date, Money, words};
use wco_orchestrator::Changes;
use wco_presentation::Verdict;
use wco_report::{Cycle, Report};

use super::{Frame, Shown, Which, address};
use crate::charts::CashChart;
use crate::parts::Traced;
use crate::server::guard::Visitor;

const TREND_DATES: usize = 91;

#[derive(Template)]
#[template(path = "app/overview.html")]
struct Overview {
    verdict: Verdict,
    tiles: Vec<Tile>,
    chart: Option<CashChart>,
    run: String,
    roadmap: String,
    changes: Option<Changes>,
    currency: Currency,
}

struct Tile {
    label: &'static str,
    value: Traced,
    note: String,
    is_alarm: bool,
    /// SVG points, and the same in words.
    trend: Option<(String, String)>,
}

pub async fn page(visitor: Visitor, Query(which): Query<Which>) -> Shown {
    let Some(run) = which.open(&visitor).await? else { return Frame::empty("Overview", &visitor).await };
    let report = run.report();
    let mut points: Vec<_> = report.trend.iter().map(|it| (it.end, it.cycle)).collect();
    let last_month = points.last().map(|it| it.0);
    let runs = run.cycles(TREND_DATES).await?;
    points.extend(runs.iter().rev().filter(|it| Some(it.as_of) > last_month).map(|it| (it.as_of, it.cycle)));
    let overview = Overview {
        verdict: Verdict::new(report),
        tiles: cash(report).into_iter().chain(cycle(report, &points)).collect(),
        chart: CashChart::new(report),
        run: which.name().to_owned(),
        roadmap: address("/roadmap", &[("run", which.name())]),
        changes: run.changes().await?,
        currency: report.currency,
    };
    Frame { title: "Overview", visitor: &visitor, which: &which, run: Some(&run) }.show(&overview).await
}

fn traced(text: Option<String>, fact: &str) -> Traced {
    text.map_or(Traced::plain("—"), |text| Traced::fact(text, Some(fact.to_owned())))
}

fn cash(report: &Report) -> [Tile; 2] {
    let (forecast, money) = (&report.forecast, |amount| words::money(amount, report.currency));
    let tile = |label, amount: Option<Money>, fact, note: Option<String>| Tile {
        label,
        value: traced(amount.map(money), fact),
        note: amount.and(note).unwrap_or_else(|| "Needs bank balances".to_owned()),
        is_alarm: amount.is_some_and(|amount| amount < forecast.minimum_cash),
        trend: None,
    };
    [
        tile(
            "Cash",
            forecast.opening_cash,
            "forecast.opening_cash",
            Some(format!("Minimum {}", money(forecast.minimum_cash))),
        ),
        tile(
            "Low point",
            forecast.lowest.map(|it| it.cash),
            "forecast.lowest_cash",
            forecast.lowest.map(|it| format!("On {}", words::date(it.date))),
        ),
    ]
}

fn cycle(report: &Report, points: &[(Date, Cycle)]) -> [Tile; 4] {
    let sector = &report.benchmark;
    let tile = |label, fact, days: fn(&Cycle) -> Option<f64>, sector: f64, needs: &str| Tile {
        label,
        value: traced(days(&report.ccc).map(words::days), fact),
        note: days(&report.ccc)
            .map_or(format!("Needs {needs}"), |_| format!("Sector {}", words::tenths(sector))),
        is_alarm: false,
        trend: trend(points, days),
    };
    [
        tile("Cash conversion cycle", "ccc.ccc", |it| it.ccc, sector.ccc, "all three parts"),
        tile("Receivables (DSO)", "ccc.dso", |it| it.dso, sector.dso, "invoices and revenue"),
        tile("Inventory (DIO)", "ccc.dio", |it| it.dio, sector.dio, "inventory and cost of goods"),
        tile("Payables (DPO)", "ccc.dpo", |it| it.dpo, sector.dpo, "bills and cost of goods"),
    ]
}

/// The line's height is at least five days, so that noise does not look like a trend.
fn trend(points: &[(Date, Cycle)], days: fn(&Cycle) -> Option<f64>) -> Option<(String, String)> {
    let known: Vec<_> = points.iter().filter_map(|point| Some((point.0, days(&point.1)?))).collect();
    let &[(first, from), .., (last, to)] = known.as_slice() else { return None };
    let (low, high) =
        known.iter().fold((from, from), |(low, high), &(_, days)| (low.min(days), high.max(days)));
    let (middle, height) = (f64::midpoint(low, high), (high - low).max(5.0));
    let point = |&(date, days): &(_, f64)| {
        format!(
            "{:.1},{:.1}",
            100.0 * f64::from(date - first) / f64::from(last - first),
            50.0 - 100.0 * (days - middle) / height
        )
    };
    let said = format!("From {} on {} to {}", words::days(from), words::date(first), words::days(to));
    Some((known.iter().map(point).collect::<Vec<_>>().join(" "), said))
}
