//! The 13-week forecast: the chart, the weeks by line, and the weeks at risk.

use wco_ledger::{Line, Money, words};
use wco_report::{Report, RiskWeek, Week};

use crate::charts::{Bar, CashChart, Fill, Scale};
use crate::parts::{Block, Cell, Emphasis, Section, Table};

pub fn section(report: &Report) -> Section {
    let has_flows = report.forecast.weeks.iter().flat_map(|week| week.lines.values()).any(|it| !it.is_zero());
    let chart = match CashChart::new(report) {
        Some(chart) => Block::Chart(Box::new(chart)),
        None if has_flows => {
            Block::Missing("Without accounts.csv there are no balances to draw, only flows.")
        }
        None => Block::Missing("The books hold no balances and no expected receipts or payments."),
    };
    let blocks = [Some(chart), has_flows.then(|| weeks(report)), Some(risk_weeks(report))];
    Section::new("forecast", "13-week forecast", blocks.into_iter().flatten())
}

/// A week with its number from 1, or none for the total.
type Row<'a> = Option<(usize, &'a Week)>;

fn weeks(report: &Report) -> Block {
    let forecast = &report.forecast;
    let rows: Vec<Row> = (1..).zip(&forecast.weeks).map(Some).chain([None]).collect();
    let flow = |row: &Row, amount: &dyn Fn(&Week) -> Option<Money>| match row {
        Some((_, week)) => amount(week).map(words::whole),
        None => forecast.weeks.iter().map(amount).sum::<Option<Money>>().map(words::whole),
    };
    let balance = |row: &Row, amount: &dyn Fn(usize, &Week) -> Option<Money>| match row {
        Some((number, week)) => Cell::from(amount(*number, week).map(words::whole)),
        None => Cell::from(""),
    };
    let fact = |row: &Row, name: &str| row.map(|(number, _)| format!("forecast.week_{number}.{name}"));
    let mut table = Table::of("Week by week", &rows).class("weeks").label("Week, ending", |row| match row {
        Some((number, week)) => Cell::Noted(number.to_string(), words::day_and_month(week.end)),
        None => Cell::from("Total"),
    });
    for line in Line::ALL {
        let is_known = is_known(report, line);
        let amount = |week: &Week| week.lines.get(&line).copied().filter(|_| is_known);
        table = table.figure(line.label(), |row| flow(row, &amount)).facts(|row| fact(row, line.key()));
    }
    table = table
        .figure("Net flow", |row| flow(row, &|week| Some(week.net)))
        .note("Cash in is positive.".to_owned());
    if let Some(opening) = forecast.opening_cash {
        table = table
            .figure("Closing cash", |row| balance(row, &|_, week| week.closing_cash))
            .facts(|row| fact(row, "closing_cash"))
            .figure("Lowest day", |row| balance(row, &|_, week| week.lowest_cash))
            .facts(|row| fact(row, "lowest_cash"))
            .note(format!("Opening cash is {}.", words::money(opening, report.currency)));
        if !report.roadmap.steps.is_empty() {
            let closing = |number: usize, _: &Week| report.roadmap.daily_cash.get(number * 7 - 1).copied();
            table = table.figure("Closing with roadmap", |row| balance(row, &closing));
        }
    } else {
        let scale = Scale::covering(forecast.weeks.iter().map(|week| week.net.to_f64()));
        let fill = |week: &Week| if week.net.is_negative() { Fill::Muted } else { Fill::Accent };
        table = table.bars("", |row| row.map(|(_, week)| Bar::new(scale, week.net.to_f64(), fill(week))));
    }
    table
        .dash("the books give nothing for that line, so the net flow leaves it out")
        .note(
            (!forecast.risk_weeks.is_empty())
                .then(|| "Shaded weeks have a day under the minimum.".to_owned()),
        )
        .emphasis(|row| match row {
            Some((_, week)) if week.at_risk => Emphasis::Alarm,
            Some(_) => Emphasis::None,
            None => Emphasis::Total,
        })
        .block()
}

/// The report holds zeros for a line with no source. Only a ledger that was read shows them to be true.
pub fn is_known(report: &Report, line: Line) -> bool {
    let has_ledger = match line {
        Line::OpenReceivables => report.receivables.balance.is_some(),
        Line::OpenPayables => report.payables.balance.is_some(),
        Line::FutureSales | Line::FuturePurchases | Line::Scheduled => false,
    };
    has_ledger
        || report.forecast.weeks.iter().any(|week| week.lines.get(&line).is_some_and(|it| !it.is_zero()))
}

fn risk_weeks(report: &Report) -> Block {
    let causes = |risk: &RiskWeek| {
        let causes = risk
            .causes
            .iter()
            .map(|it| format!("{} {}", it.what, words::money(it.amount.abs(), report.currency)));
        let causes = causes.collect::<Vec<_>>().join("; ");
        if risk.carried_over {
            Cell::Noted(causes, "The week began under the minimum".to_owned())
        } else {
            causes.into()
        }
    };
    let remains = |risk: &RiskWeek| match report.roadmap.risk_weeks.contains(&risk.week) {
        _ if report.roadmap.steps.is_empty() => "",
        true => "Still short",
        false if !report.is_checked() => "Unchecked",
        false => "Cleared",
    };
    Table::of("Weeks at risk", &report.forecast.risk_weeks)
        .class("risks")
        .label("Week, low day", |risk| {
            Cell::Noted(risk.week.to_string(), words::day_and_month(risk.lowest.date))
        })
        .figure("Lowest cash", |risk| words::whole(risk.lowest.cash))
        .figure("Shortfall", |risk| words::whole(risk.shortfall))
        .text("Largest payments in the seven days to the low", causes)
        .label("With roadmap", remains)
        .block()
}
