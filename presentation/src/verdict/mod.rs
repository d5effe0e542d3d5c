//! The opening answer: are we all right, and what do I do?

mod alarms;
mod headline;

use askama::Template;
use askama::filters::HtmlSafe;
use wco_ledger::{Line, Money, words};
use wco_report::{Report, Roadmap};

pub use alarms::{Alarm, alarms};

use crate::parts::{Figure, Figures};
use crate::sections::is_known;

const FIRST_STEPS: usize = 3;

#[derive(Template)]
#[template(path = "verdict.html")]
pub struct Verdict {
    pub headline: String,
    /// Cash as things stand, and what the roadmap would make of it.
    pub outlook: String,
    pub remedy: String,
    pub alarms: Vec<Alarm>,
    pub(crate) figures: Figures,
    pub first_steps: Vec<FirstStep>,
    pub steps: usize,
}

impl HtmlSafe for Verdict {}

pub struct FirstStep {
    pub title: String,
    pub owner: String,
    pub standing: &'static str,
    pub start: String,
    pub amount: String,
    pub measure: &'static str,
}

impl Verdict {
    pub fn new(report: &Report) -> Verdict {
        let outlook =
            [Some(low_point(report)), cause(report), downside(report), gaps(report), backstop(report)];
        let remedy = [with_roadmap(report), Some(gains(report))];
        let first_steps = report.steps().take(FIRST_STEPS).map(|(step, advice)| {
            let amounts = [(step.cash_released, "cash"), (advice.one_off_profit, "saved")];
            let first = amounts.into_iter().find(|(amount, _)| !amount.is_zero());
            let (amount, measure) = first.unwrap_or((advice.worklist.total, "moved"));
            FirstStep {
                title: advice.title.clone(),
                owner: advice.who().to_owned(),
                standing: advice.standing(),
                start: words::day_and_month(advice.start),
                amount: words::money(amount, report.currency),
                measure,
            }
        });
        Verdict {
            headline: headline::of(report),
            outlook: outlook.into_iter().flatten().collect::<Vec<_>>().join(" "),
            remedy: remedy.into_iter().flatten().collect::<Vec<_>>().join(" "),
            alarms: alarms(report),
            figures: figures(report),
            first_steps: first_steps.collect(),
            steps: report.roadmap.steps.len(),
        }
    }
}

/// The week, from 1, with the lowest P10 close, if that is under the minimum.
fn bad_case(report: &Report) -> Option<(usize, Money)> {
    let weeks = (1..).zip(&report.forecast.weeks);
    let lows = weeks.filter_map(|(number, week)| Some((number, week.bands.closing_cash.p10?)));
    lows.min_by_key(|&(_, cash)| cash).filter(|&(_, cash)| cash < report.forecast.minimum_cash)
}

fn low_point(report: &Report) -> String {
    let Some(lowest) = report.forecast.lowest else {
        return "Supply bank balances to see the low point and the weeks at risk.".to_owned();
    };
    format!("Cash is lowest on {}, at {}.", words::date(lowest.date), against_minimum(report, lowest.cash))
}

fn against_minimum(report: &Report, cash: Money) -> String {
    let money = |amount| words::money(amount, report.currency);
    let minimum = report.forecast.minimum_cash;
    if report.forecast.overrides_unread && cash >= minimum {
        return format!("{}, before your overrides", money(cash));
    }
    if !report.is_checked() && cash >= minimum {
        return format!("{}, before any costs that the files do not show", money(cash));
    }
    if minimum.is_zero() {
        return money(cash);
    }
    let side = if cash < minimum { "under" } else { "above" };
    format!("{}, which is {} {side} the minimum", money(cash), money((cash - minimum).abs()))
}

fn cause(report: &Report) -> Option<String> {
    let lowest = report.forecast.lowest?;
    let cause = report.forecast.risk_weeks.iter().find(|risk| risk.lowest == lowest)?.causes.first()?;
    let amount = words::money(cause.amount.abs(), report.currency);
    Some(format!("The largest payment just before is {} ({amount}).", cause.what))
}

fn downside(report: &Report) -> Option<String> {
    let (week, cash) = bad_case(report)?;
    Some(format!(
        "The chance of a day under the minimum is {}, and there is one chance in ten that week {week} closes under {}.",
        words::chance(report.forecast.chance()?),
        words::money(cash, report.currency)
    ))
}

/// A forecast with no payroll or no bills flatters, so the verdict says what it lacks.
fn gaps(report: &Report) -> Option<String> {
    let unknown = Line::ALL.into_iter().filter(|&line| !is_known(report, line));
    let lines: Vec<_> = unknown.map(|line| line.label().to_lowercase()).collect();
    let is_partial = (1..Line::ALL.len()).contains(&lines.len());
    is_partial.then(|| format!("The forecast leaves out {}: the books give none.", words::list(&lines)))
}

fn with_roadmap(report: &Report) -> Option<String> {
    let roadmap = &report.roadmap;
    let lowest = roadmap.lowest.filter(|_| !roadmap.steps.is_empty())?;
    let cash = against_minimum(report, lowest.cash);
    let weeks: Vec<_> = roadmap.risk_weeks.iter().map(usize::to_string).collect();
    let remaining = match weeks.len() {
        0 => String::new(),
        1 => format!(" Week {} is at risk.", words::list(&weeks)),
        2..=4 => format!(" Weeks {} are at risk.", words::list(&weeks)),
        many => format!(" {many} weeks are at risk."),
    };
    Some(format!("The low point becomes {cash}.{remaining}"))
}

/// The facility matters here if it may be needed.
fn backstop(report: &Report) -> Option<String> {
    let available = report.facility.as_ref()?.availability?;
    let amount = words::money(available, report.currency);
    let needed = !report.forecast.risk_weeks.is_empty() && !available.is_negative();
    needed.then(|| format!("The credit facility has {amount} available, not counted here."))
}

fn gains(report: &Report) -> String {
    let roadmap = &report.roadmap;
    let Some(complete) = report.steps().map(|(_, advice)| advice.complete).max() else {
        return "These books give no step to price.".to_owned();
    };
    let added = cash_in_horizon(roadmap);
    format!(
        "{} They {} {} by {}, and are fully in effect by {}.",
        report.benefits(),
        if added.is_negative() { "use" } else { "add" },
        words::money(added.abs(), report.currency),
        words::date(report.forecast.weeks.last().map_or(report.as_of, |it| it.end)),
        words::date(complete),
    )
}

fn cash_in_horizon(roadmap: &Roadmap) -> Money {
    roadmap.steps.iter().flat_map(|step| &step.weekly_cash).copied().sum()
}

fn figures(report: &Report) -> Figures {
    let Report { forecast, roadmap, .. } = report;
    let money = |amount| words::money(amount, report.currency);
    let has_steps = !roadmap.steps.is_empty();
    let target = roadmap.target_ccc.filter(|_| has_steps);
    Figures(vec![
        Figure::new("Cash today", forecast.opening_cash.map(money), "Needs bank balances")
            .fact("forecast.opening_cash")
            .note(Some(format!("Minimum {}", money(forecast.minimum_cash)))),
        Figure::new("Low point", forecast.lowest.map(|lowest| money(lowest.cash)), "Needs bank balances")
            .fact("forecast.lowest_cash")
            .note(forecast.lowest.map(|lowest| format!("On {}", words::date(lowest.date))))
            .alarm(!forecast.risk_weeks.is_empty()),
        Figure::new("Cash conversion cycle", report.ccc.ccc.map(words::days), "Needs DSO, DIO and DPO")
            .fact("ccc.ccc")
            .note(target.map(|days| format!("Target {}", words::days(days)))),
        Figure::new("One-time cash release", has_steps.then(|| money(roadmap.cash_released)), "No steps")
            .fact("roadmap.cash_released")
            .note("Once fully in effect".to_owned()),
    ])
}
