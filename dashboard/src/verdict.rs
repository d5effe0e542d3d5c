//! The opening answer: are we all right, and what do I do?

use askama::Template;
use askama::filters::HtmlSafe;
use wco_ledger::{Line, Money, words};
use wco_report::{DayBalance, Report};

use crate::parts::{Figure, Figures};
use crate::sections::is_known;

const FIRST_STEPS: usize = 3;

#[derive(Template)]
#[template(path = "verdict.html")]
pub struct Verdict {
    headline: String,
    sentences: Vec<String>,
    figures: Figures,
    first_steps: Vec<FirstStep>,
    steps: usize,
}

impl HtmlSafe for Verdict {}

struct FirstStep {
    title: String,
    owner: String,
    start: String,
    cash: String,
}

impl Verdict {
    pub fn new(report: &Report) -> Verdict {
        let sentences = match report.forecast.lowest {
            Some(lowest) => {
                vec![Some(low_point(report, lowest)), gaps(report), with_roadmap(report), backstop(report)]
            }
            None => vec![Some("Add accounts.csv to see the low point and the weeks at risk.".to_owned())],
        };
        let first_steps = report.steps().take(FIRST_STEPS).map(|(step, advice)| FirstStep {
            title: advice.title.clone(),
            owner: advice.owner.clone(),
            start: words::day_and_month(advice.start),
            cash: words::money(step.cash_released, report.currency),
        });
        Verdict {
            headline: headline(report),
            sentences: sentences.into_iter().flatten().chain([gains(report)]).collect(),
            figures: figures(report),
            first_steps: first_steps.collect(),
            steps: report.roadmap.steps.len(),
        }
    }
}

fn headline(report: &Report) -> String {
    let Report { forecast, roadmap, .. } = report;
    if forecast.lowest.is_none() {
        return "Without bank balances, these books cannot say whether cash is enough.".to_owned();
    }
    let Some(first) = forecast.risk_weeks.first() else {
        let floor = if forecast.minimum_cash.is_zero() { "zero" } else { "the minimum" };
        let caveat = if bad_case(report).is_some() { ", but with little room" } else { "" };
        return format!("Cash is forecast to stay above {floor} for all 13 weeks{caveat}.");
    };
    let overdrawn = forecast.risk_weeks.iter().find(|risk| risk.lowest.cash.is_negative());
    let trouble = match overdrawn {
        _ if forecast.opening_cash.is_some_and(Money::is_negative) => "Cash is already overdrawn".to_owned(),
        Some(risk) => format!("Cash runs out in week {}", risk.week),
        None if first.week == 1 && first.carried_over => "Cash is already under the minimum".to_owned(),
        None => format!("Cash falls under the minimum in week {}", first.week),
    };
    match (roadmap.steps.is_empty(), roadmap.risk_weeks.is_empty()) {
        (true, _) => format!("{trouble}."),
        (false, true) => format!("{trouble} unless we act. The roadmap closes the gap."),
        (false, false) => format!("{trouble}, and the roadmap alone does not close the gap."),
    }
}

/// The week, from 1, with the lowest P10 close, if that is under the minimum.
fn bad_case(report: &Report) -> Option<(usize, Money)> {
    let weeks = (1..).zip(&report.forecast.weeks);
    let lows = weeks.filter_map(|(number, week)| Some((number, week.bands.closing_cash.p10?)));
    lows.min_by_key(|&(_, cash)| cash).filter(|&(_, cash)| cash < report.forecast.minimum_cash)
}

fn low_point(report: &Report, lowest: DayBalance) -> String {
    let money = |amount| words::money(amount, report.currency);
    let minimum = report.forecast.minimum_cash;
    let side = if lowest.cash < minimum { "under" } else { "above" };
    let margin = if minimum.is_zero() {
        String::new()
    } else {
        format!(
            ", which is {} {side} the minimum of {}",
            money((lowest.cash - minimum).abs()),
            money(minimum)
        )
    };
    let (cash, date) = (money(lowest.cash), words::date(lowest.date));
    let mut text = format!("As things stand, cash is lowest on {date}, at {cash}{margin}.");
    if let Some((week, cash)) = bad_case(report).filter(|_| lowest.cash >= minimum) {
        text += &format!(" There is one chance in ten that week {week} closes under {}.", money(cash));
    }
    text
}

/// A forecast with no payroll or no bills flatters, so the verdict says what it lacks.
fn gaps(report: &Report) -> Option<String> {
    let unknown = Line::ALL.into_iter().filter(|&line| !is_known(report, line));
    let lines: Vec<_> = unknown.map(|line| line.label().to_lowercase()).collect();
    (!lines.is_empty()).then(|| format!("That leaves out {}: the books give none.", words::list(&lines)))
}

fn with_roadmap(report: &Report) -> Option<String> {
    let roadmap = &report.roadmap;
    let lowest = roadmap.lowest.filter(|_| !roadmap.steps.is_empty())?;
    let cash = words::money(lowest.cash, report.currency);
    let weeks: Vec<_> = roadmap.risk_weeks.iter().map(usize::to_string).collect();
    let remaining = match weeks.len() {
        0 => String::new(),
        1 => format!(", and week {} is under the minimum", words::list(&weeks)),
        2..=4 => format!(", and weeks {} are under the minimum", words::list(&weeks)),
        many => format!(", and {many} weeks are under the minimum"),
    };
    Some(format!("With the roadmap the low point is {cash}{remaining}."))
}

/// The facility matters here if it may be needed, or is itself a call on cash.
fn backstop(report: &Report) -> Option<String> {
    let available = report.facility.as_ref()?.availability?;
    let amount = words::money(available.abs(), report.currency);
    if available.is_negative() {
        return Some(format!("The credit facility is drawn {amount} beyond what it allows."));
    }
    let needed = !report.forecast.risk_weeks.is_empty();
    needed.then(|| format!("The credit facility has {amount} available today, which is not counted here."))
}

fn gains(report: &Report) -> String {
    let roadmap = &report.roadmap;
    if roadmap.steps.is_empty() {
        return "These books give no action to recommend.".to_owned();
    }
    let (cash, profit) = (roadmap.cash_released, roadmap.annual_profit);
    let size = |amount: Money| words::money(amount.abs(), report.currency);
    format!(
        "Once fully in effect, the roadmap would {} {} of cash and {} yearly profit by {}.",
        if cash.is_negative() { "tie up" } else { "release" },
        size(cash),
        if profit.is_negative() { "lower" } else { "raise" },
        size(profit),
    )
}

fn figures(report: &Report) -> Figures {
    let Report { forecast, roadmap, .. } = report;
    let money = |amount| words::money(amount, report.currency);
    let has_steps = !roadmap.steps.is_empty();
    let target = roadmap.target_ccc.filter(|_| has_steps);
    Figures(vec![
        Figure::new("Cash today", forecast.opening_cash.map(money), "Needs accounts.csv")
            .note(Some(format!("Minimum {}", money(forecast.minimum_cash)))),
        Figure::new("Low point", forecast.lowest.map(|lowest| money(lowest.cash)), "Needs accounts.csv")
            .note(forecast.lowest.map(|lowest| format!("On {}", words::date(lowest.date))))
            .alarm(!forecast.risk_weeks.is_empty()),
        Figure::new("Cash conversion cycle", report.ccc.ccc.map(words::days), "Needs DSO, DIO and DPO")
            .note(target.map(|days| format!("Target {}", words::days(days)))),
        Figure::new("Cash to release", has_steps.then(|| money(roadmap.cash_released)), "No actions")
            .note(Some("One-off".to_owned())),
    ])
}
