//! The grid that treasurers and banks use: weeks across, and cash, its flows and the revolver down.

use wco_ledger::{Date, Line, Money, words};
use wco_report::{GridPart, GridRow, LiquidityWeek, Report};

use super::is_known;
use crate::parts::{Block, Cell, Emphasis, Table, Traced};

/// What a row's cells open to.
#[derive(Clone)]
enum Opens {
    Nothing,
    /// The flows of one part, and of one row in it, or else all.
    Flows(Option<GridPart>, Option<String>),
    /// A fact of the week, or of the week before.
    Fact(&'static str, usize),
    Page(&'static str),
}

struct Row {
    label: String,
    emphasis: Emphasis,
    opens: Opens,
    past: Vec<Option<Money>>,
    weeks: Vec<Option<Money>>,
}

impl Row {
    fn new(label: &str, emphasis: Emphasis, opens: Opens, weeks: impl Iterator<Item = Option<Money>>) -> Row {
        Row { label: label.to_owned(), emphasis, opens, past: Vec::new(), weeks: weeks.collect() }
    }

    fn heading(label: &str) -> Row {
        Row::new(label, Emphasis::Group, Opens::Nothing, [].into_iter())
    }

    fn sum(label: &str, emphasis: Emphasis, opens: Opens, rows: &[&GridRow]) -> Row {
        let add = |amounts: fn(&GridRow) -> &Vec<Money>| {
            let count = rows.first().map_or(0, |row| amounts(row).len());
            (0..count).map(|at| rows.iter().map(|row| amounts(row).get(at).copied()).sum()).collect()
        };
        Row {
            label: label.to_owned(),
            emphasis,
            opens,
            past: add(|it| &it.actuals),
            weeks: add(|it| &it.weeks),
        }
    }

    /// `week` counts from 1.
    fn cell(&self, amount: Option<Money>, [from, to]: [Date; 2], week: Option<usize>) -> Cell {
        let Some(amount) = amount else { return Cell::from("") };
        let text = words::whole(amount);
        Cell::Traced(match (&self.opens, week) {
            (Opens::Flows(..), _) if amount.is_zero() => Traced::plain("–"),
            (Opens::Flows(part, row), _) => {
                let part = part.map_or("", GridPart::key).to_owned();
                let days = [("from", from.to_string()), ("to", to.to_string())];
                Traced::page(
                    text,
                    "/cell",
                    days.into_iter()
                        .chain([("part", part), ("row", row.clone().unwrap_or_default())])
                        .collect(),
                )
            }
            (Opens::Fact(_, 1), Some(1)) => Traced::fact(text, Some("forecast.opening_cash".to_owned())),
            (Opens::Fact(name, back), Some(week)) => {
                Traced::fact(text, Some(format!("forecast.week_{}.{name}", week - back)))
            }
            (Opens::Page(path), _) => Traced::page(text, path, Vec::new()),
            (Opens::Nothing | Opens::Fact(..), _) => Traced::plain(text),
        })
    }
}

/// None if nothing moves.
pub fn table(report: &Report, with_past: bool) -> Option<Block> {
    let forecast = &report.forecast;
    let mut grid = forecast.grid();
    grid.retain(|row| with_past || row.weeks.iter().any(|it| !it.is_zero()));
    grid.first()?;
    let rows = rows(report, &grid);
    let mut table =
        Table::of("Week by week", &rows).class("grid").label("Week ending", |row| row.label.as_str());
    for (at, week) in forecast.past_weeks.iter().enumerate().filter(|_| with_past) {
        let head = format!("Actual\n{}", words::day_and_month(week.end));
        table = table
            .past(&head, |row| row.cell(row.past.get(at).copied().flatten(), [week.start, week.end], None));
    }
    for (at, week) in forecast.weeks.iter().enumerate() {
        let head =
            format!("{}{}\n{}", at + 1, if week.at_risk { " ▼" } else { "" }, words::day_and_month(week.end));
        table = table.figure(&head, |row| {
            row.cell(row.weeks.get(at).copied().flatten(), [week.start, week.end], Some(at + 1))
        });
    }
    let all_days = [forecast.weeks.first()?.start, forecast.weeks.last()?.end];
    let total = |row: &Row| {
        let sum = matches!(row.opens, Opens::Flows(..)).then(|| row.weeks.iter().copied().sum()).flatten();
        row.cell(sum, all_days, None)
    };
    let unknown: Vec<_> = Line::ALL
        .into_iter()
        .filter(|&line| !is_known(report, line))
        .map(|line| line.label().to_lowercase())
        .collect();
    let table = table
        .figure("Total", total)
        .emphasis(|row| row.emphasis)
        .note(format!(
            "In {}, before any step or early-payment discount. Cash in is positive.",
            report.currency
        ))
        .note(
            (!forecast.risk_weeks.is_empty())
                .then(|| "▼ marks a week with a day under the minimum.".to_owned()),
        )
        .note((!unknown.is_empty()).then(|| format!("The books give no {}.", words::list(&unknown))));
    Some(table.block())
}

fn rows(report: &Report, grid: &[GridRow]) -> Vec<Row> {
    let forecast = &report.forecast;
    let mut rows = Vec::new();
    for part in GridPart::ALL {
        let own: Vec<_> = grid.iter().filter(|it| it.name.part == part).collect();
        if own.is_empty() {
            continue;
        }
        rows.push(Row::heading(part.label()));
        let opens = |row: &GridRow| Opens::Flows(Some(part), Some(row.name.label.clone()));
        rows.extend(own.iter().map(|row| Row::sum(&row.name.label, Emphasis::None, opens(row), &[row])));
        let label = format!("Total {}", part.label().to_lowercase());
        rows.push(Row::sum(&label, Emphasis::Total, Opens::Flows(Some(part), None), &own));
    }
    let net = Row::sum("Net cash flow", Emphasis::Total, Opens::Flows(None, None), &Vec::from_iter(grid));
    let Some(opening) = forecast.opening_cash else { return rows.into_iter().chain([net]).collect() };
    let closes = || forecast.weeks.iter().map(|it| it.closing_cash);
    let past: Vec<_> = forecast.past_weeks.iter().map(|it| it.closing_cash).collect();
    let opened = past.iter().zip(&net.past).map(|(&close, &net)| Some(close? - net?)).collect();
    let first = Row::new(
        "Opening cash",
        Emphasis::Total,
        Opens::Fact("closing_cash", 1),
        [Some(opening)].into_iter().chain(closes()),
    );
    rows.insert(0, Row { past: opened, ..first });
    let lows = || forecast.weeks.iter().map(|it| it.lowest_cash);
    rows.extend([
        net,
        Row { past, ..Row::new("Closing cash", Emphasis::Total, Opens::Fact("closing_cash", 0), closes()) },
        Row::new("Intra-week low", Emphasis::None, Opens::Fact("lowest_cash", 0), lows()),
        Row::new(
            "Headroom at the low",
            Emphasis::None,
            Opens::Fact("headroom", 0),
            lows().map(|it| Some(it? - forecast.minimum_cash)),
        ),
    ]);
    if !report.roadmap.steps.is_empty() {
        let closes = forecast.by_week(&report.roadmap.daily_cash).map(|days| days.last().copied());
        rows.push(Row::new("Closing with the roadmap", Emphasis::None, Opens::Page("/roadmap"), closes));
    }
    rows.extend(revolver(report));
    rows
}

fn revolver(report: &Report) -> Vec<Row> {
    let Some(liquidity) = report.liquidity.as_ref().filter(|it| it.terms.is_some()) else {
        return Vec::new();
    };
    let row = |label, emphasis, amount: fn(&LiquidityWeek) -> Money| {
        Row::new(
            label,
            emphasis,
            Opens::Page("/liquidity"),
            liquidity.weeks.iter().skip(1).map(amount).map(Some),
        )
    };
    vec![
        Row::heading("Revolver"),
        row("Draw or repayment", Emphasis::None, |it| it.draw),
        row("Drawn", Emphasis::None, |it| it.drawn),
        row("Cash after draws", Emphasis::None, |it| it.cash),
        row("Availability", Emphasis::None, |it| it.availability),
        row("Liquidity", Emphasis::Total, |it| it.liquidity),
    ]
}
