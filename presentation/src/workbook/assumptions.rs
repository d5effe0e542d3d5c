//! The inputs that the other sheets' formulas name, and how the forecast was made.

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;
use wco_ledger::{Standing, words};
use wco_report::{Pack, Report};

use super::Reader;
use super::grid::{Cell, Grid, Look};

/// With the row of each input, by its name.
pub fn sheet(report: &Report, pack: &Pack, reader: Reader) -> (Grid, Vec<(&'static str, u32)>) {
    let mut grid = Grid::new("Assumptions", "assumptions", report, &[52.0, 18.0, 70.0]);
    grid.heads(&["Input", ">Value"]);
    let (forecast, rate) = (&report.forecast, |it: Decimal| Cell::Rate(it.to_f64().unwrap_or_default()));
    let mut inputs = vec![("MinimumCash", "Minimum cash", Cell::Input(forecast.minimum_cash))];
    inputs.extend(
        forecast
            .opening_cash
            .map(|it| ("OpeningCash", "Opening cash, without restricted accounts", Cell::Input(it))),
    );
    inputs.extend(report.liquidity.iter().filter_map(|it| it.terms).flat_map(|it| {
        [
            ("Limit", "Facility limit", Cell::Input(it.limit)),
            ("Drawn", "Drawn today", Cell::Input(it.drawn)),
            ("ReceivablesAdvance", "Advance rate on eligible receivables", rate(it.receivables_advance)),
            ("InterestRate", "Interest rate, on a year of 360 days", rate(it.interest_rate)),
            (
                "ScheduledBalance",
                "Balance whose interest is in debt service",
                Cell::Input(it.scheduled_balance),
            ),
            ("AccruedInterest", "Interest accrued today", Cell::Input(it.accrued)),
            (
                "Sweep",
                "All spare cash repays it (1), or only new draws (0)",
                Cell::Number(u8::from(it.sweep).into()),
            ),
            ("Decimals", "Decimals of the currency", Cell::Number(report.currency.decimals().into())),
        ]
    }));
    inputs.extend(
        forecast
            .daily_cash
            .last()
            .map(|&it| ("ClosingAsIssued", "Closing cash on the last day, as issued", Cell::Amount(it))),
    );
    let names = inputs
        .into_iter()
        .map(|(name, label, cell)| (name, grid.row(Look::Plain, [label.into(), cell])))
        .collect();
    let submitted = pack.submission.iter().map(|it| format!("Submitted on {}.", it.at.strftime("%-d %b %Y")));
    paragraphs(&mut grid, "Method", forecast.method.iter().cloned().chain(submitted));
    if reader == Reader::Internal {
        let known = report.overrides.iter().filter(|it| it.standing <= Standing::InForce).map(|it| {
            let (what, until) = (it.entry.knowledge.words(report.currency), words::date(it.entry.until));
            format!("{}. {what}. {} ({}, until {until})", it.standing.label(), it.entry.reason, it.entry.by)
        });
        paragraphs(&mut grid, "Overrides", known);
        paragraphs(&mut grid, "Findings", report.findings.iter().map(|it| it.message.clone()));
    }
    (grid, names)
}

fn paragraphs(grid: &mut Grid, title: &str, texts: impl Iterator<Item = String>) {
    for (at, text) in texts.enumerate() {
        if at == 0 {
            grid.gap();
            grid.text(Look::Group, title);
        }
        grid.paragraph(&text);
    }
}
