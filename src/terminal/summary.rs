//! A report as a CFO reads it in a minute.

use wco_ledger::{Finding, FindingCode, Level, Money, Side, words};
use wco_report::{DayBalance, Report};

use super::{MISSING, Page, Tone, actions, backtest, scenarios, scores};

pub fn page(report: &Report, with_details: bool) -> Page {
    let mut page = Page::default();
    page.title(&format!("{} at {}", report.company, words::date(report.as_of)));
    if report.demo {
        page.item(Tone::Quiet, "", "A fictional company. `wco init` starts your own books.");
    }
    if report.incomplete {
        page.item(Tone::Bad, "", "Incomplete: rows that could not be read were left out.");
    }
    if let Some(scenario) = &report.scenario {
        page.item(
            Tone::Caution,
            "",
            &format!("What if: {}. This is not the forecast, and is not saved. Days are where the cycle would settle.", scenario.name),
        );
        scenarios::changes(&mut page, scenario);
    }
    report.caveat().iter().for_each(|caveat| page.item(Tone::Bad, "", caveat));
    findings(&mut page, report, "Check this first", Level::Error);
    cycle(&mut page, report);
    cash(&mut page, report);
    timing(&mut page, report);
    page.plain(wco_dashboard::plain_reconciliation(report));
    scenarios::downside(&mut page, report);
    actions::roadmap(&mut page, report, with_details);
    report.backtest.iter().for_each(|it| backtest::add(&mut page, it));
    findings(&mut page, report, "Warnings", Level::Warning);
    findings(&mut page, report, "Notes", Level::Info);
    footer(&mut page, report);
    page
}

/// For standard error, when standard output holds the JSON.
pub fn warnings(report: &Report) -> Page {
    let mut page = Page::default();
    for finding in report.findings.iter().filter(|finding| finding.level != Level::Info) {
        page.verbatim(&format!("warning: {}", finding.message));
    }
    page
}

fn cycle(page: &mut Page, report: &Report) {
    let (own, sector) = (report.ccc, &report.benchmark);
    page.heading("Cash conversion cycle");
    if [own.dso, own.dio, own.dpo].iter().all(Option::is_none) {
        page.item(
            Tone::Plain,
            "  ",
            "Not known: it needs the ledgers and a month's revenue and cost of goods sold.",
        );
    }
    let parts = [
        ("Receivables (DSO)", own.dso, sector.dso, report.receivables.balance),
        ("Stock (DIO)", own.dio, sector.dio, report.inventory.value),
        ("Payables (DPO)", own.dpo, sector.dpo, report.payables.balance),
        ("Cycle (CCC)", own.ccc, sector.ccc, None),
    ];
    let row = |(name, days, benchmark, balance): (&str, Option<f64>, f64, Option<Money>)| {
        let blank = if name.starts_with("Cycle") { "" } else { MISSING };
        let balance = balance.map_or(blank.to_owned(), |balance| words::money(balance, report.currency));
        vec![
            name.to_owned(),
            balance,
            days.map_or(MISSING.to_owned(), words::tenths),
            words::number(benchmark, 1),
        ]
    };
    page.table(&["", ">Balance", ">Days", &format!(">{} benchmark", sector.name)], parts.map(row));
}

fn cash(page: &mut Page, report: &Report) {
    let (forecast, money) = (&report.forecast, |amount| words::money(amount, report.currency));
    page.heading("Cash over 13 weeks");
    let (Some(opening), Some(lowest)) = (forecast.opening_cash, forecast.lowest) else {
        let net: Money = forecast.weeks.iter().map(|week| week.net).sum();
        let text = match forecast.weeks.iter().all(|week| week.net.is_zero()) {
            true => "Not known: these books hold no accounts and no expected payments.".to_owned(),
            false => format!("The flows in these books come to {}. Balances need accounts.csv.", money(net)),
        };
        return page.item(Tone::Plain, "  ", &text);
    };
    let verdict = |low: DayBalance, weeks: &[usize]| {
        let gap = low.cash - forecast.minimum_cash;
        if !report.is_checked() && !gap.is_negative() {
            let day = words::day_and_month(low.date);
            return (
                Tone::Caution,
                format!("{} on {day}, before any costs that the files do not show.", money(low.cash)),
            );
        }
        let (tone, side) = if gap.is_negative() { (Tone::Bad, "under") } else { (Tone::Good, "above") };
        let at_risk =
            if weeks.is_empty() { String::new() } else { format!(" At risk: {}.", words::weeks(weeks)) };
        (
            tone,
            format!(
                "{} on {}, {} {side} the minimum.{at_risk}",
                money(low.cash),
                words::day_and_month(low.date),
                money(gap.abs())
            ),
        )
    };
    page.item(
        Tone::Plain,
        "  Today         ",
        &format!("{}, against a minimum of {}.", money(opening), money(forecast.minimum_cash)),
    );
    let (tone, text) = verdict(lowest, &forecast.risk_weeks.iter().map(|risk| risk.week).collect::<Vec<_>>());
    page.item(tone, "  Low point     ", &text);
    if let Some(chance) = forecast.chance() {
        page.item(
            Tone::Plain,
            "  Chance        ",
            &format!("Of a day under the minimum: {}.", words::chance(chance)),
        );
    }
    if let Some(first) = forecast.risk_weeks.iter().find(|risk| !risk.causes.is_empty()) {
        let causes: Vec<_> =
            first.causes.iter().map(|cause| format!("{} ({})", cause.what, money(-cause.amount))).collect();
        page.item(
            Tone::Plain,
            "  Caused by     ",
            &format!("{} in week {}.", words::list(&causes), first.week),
        );
    }
    if let Some(low) = report.roadmap.lowest.filter(|_| !report.roadmap.steps.is_empty()) {
        let (tone, text) = verdict(low, &report.roadmap.risk_weeks);
        page.item(tone, "  With roadmap  ", &text);
    }
    if let Some(low) = report.roadmap.lowest_p10 {
        let (tone, text) = verdict(low, &[]);
        page.item(tone, "  And at P10    ", &text);
    }
    if let Some(available) = report.facility.as_ref().and_then(|facility| facility.availability) {
        page.item(
            Tone::Plain,
            "  Facility      ",
            &format!("{} available today. `wco liquidity` shows each week.", money(available)),
        );
    }
    for test in report.liquidity.iter().flat_map(|it| &it.covenants).filter(|it| it.breach.is_some()) {
        page.item(Tone::Bad, "  Covenant      ", &test.words(report.currency));
    }
}

fn timing(page: &mut Page, report: &Report) {
    if let Some(checked) = report.forecast.checked_against {
        let text = format!("Checked against {}. `wco scheduled list` shows each one.", checked.words());
        page.item(Tone::Quiet, "  Costs         ", &text);
    }
    for timing in &report.forecast.timing {
        let lead = match timing.side {
            Side::Receivable => "  Invoices      ",
            Side::Payable => "  Bills         ",
        };
        page.item(Tone::Quiet, lead, &timing.summary());
    }
}

fn findings(page: &mut Page, report: &Report, heading: &str, level: Level) {
    let tone = match level {
        Level::Error => Tone::Bad,
        Level::Warning => Tone::Caution,
        Level::Info => Tone::Quiet,
    };
    // These two stand under the title.
    let is_said = |code| matches!(code, FindingCode::CostsUnchecked | FindingCode::ForecastUnexplained);
    let is_wanted = |finding: &&Finding| finding.level == level && !is_said(finding.code);
    for (at, finding) in report.findings.iter().filter(is_wanted).enumerate() {
        if at == 0 {
            page.heading(heading);
        }
        page.item(tone, "  - ", &finding.message);
    }
}

fn footer(page: &mut Page, report: &Report) {
    page.gap();
    let adviser = match &report.model {
        Some(model) => format!("Adviser {}, judge {}: {}.", model.adviser, model.judge, scores::usage(model)),
        None => "The rules gave this advice and nothing scored it. `--llm gemini` adds a model and a judge."
            .to_owned(),
    };
    page.item(Tone::Quiet, "", &adviser);
    if report.saved {
        let run = report.run.short();
        let next = format!("Saved as run {run}. For the board report: wco runs show {run} --out report");
        page.item(Tone::Quiet, "", &next);
        page.item(
            Tone::Quiet,
            "",
            &format!("For the reasons: wco runs show {run} --details. For any figure: wco explain {run}"),
        );
    }
}
