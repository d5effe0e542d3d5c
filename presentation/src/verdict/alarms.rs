//! What would change the CFO's day, as far as the report itself shows it.

use wco_ledger::{Level, words};
use wco_report::Report;

const MOST_ERRORS: usize = 3;

pub struct Alarm {
    pub lead: &'static str,
    pub text: String,
    /// The page that says more.
    pub page: &'static str,
    /// It puts every figure in doubt, so every page shows it.
    pub is_about_figures: bool,
}

/// Funding first.
pub fn alarms(report: &Report) -> Vec<Alarm> {
    let currency = report.currency;
    let alarm = |lead, page| move |text| Alarm { lead, text, page, is_about_figures: false };
    let doubt = |lead, page| move |text| Alarm { lead, text, page, is_about_figures: true };
    let funding = report.funding_needed().map(|it| format!("{}. {}", it.title(currency), it.words(currency)));
    let breaches = report.liquidity.iter().flat_map(|it| &it.covenants).filter(|it| it.breach.is_some());
    let overdrawn = report.facility.as_ref().and_then(|it| it.availability).filter(|it| it.is_negative());
    let overdrawn =
        overdrawn.map(|it| format!("It is drawn {} beyond what it allows.", words::money(-it, currency)));
    let fails = Some(report.why_plan_fails().join(" ")).filter(|it| !it.is_empty());
    let caveat = if report.forecast.overrides_unread {
        doubt("Incomplete.", "/method")
    } else if report.forecast.is_whole() {
        doubt("Not reconciled.", "/method")
    } else {
        doubt("No all-clear.", "/schedule")
    };
    let left_out = report
        .left_rows_out()
        .then(|| "Rows that could not be read were left out, so any figure may be wrong.".to_owned());
    let errors = report.findings.iter().filter(|it| it.level == Level::Error).take(MOST_ERRORS);
    let failed =
        report.model.as_ref().filter(|_| !report.has_model_advice() && !report.recommendations.is_empty());
    let failed = failed.map(|it| {
        format!(
            "{} was asked and wrote no advice, so the rules did. The figures are not affected.",
            it.adviser
        )
    });
    (funding.map(alarm("Funding is needed.", "/roadmap")).into_iter())
        .chain(breaches.map(|it| it.words(currency)).map(alarm("Covenant.", "/liquidity")))
        .chain(overdrawn.map(alarm("The facility is over its base.", "/liquidity")))
        .chain(stopped(report).map(alarm("Stopped paying.", "/receivables")))
        .chain(fails.map(alarm("The plan no longer holds.", "/roadmap")))
        .chain(left_out.map(doubt("Incomplete.", "/method")))
        .chain(report.caveat().map(caveat))
        .chain(errors.map(|it| it.message.clone()).map(doubt("Check this first.", "/method")))
        .chain(
            report
                .second_look
                .iter()
                .flat_map(|it| it.concerns.first())
                .map(|it| it.question.clone())
                .map(alarm("A question for you.", "/roadmap")),
        )
        .chain(failed.map(alarm("The model failed.", "/agents")))
        .collect()
}

fn stopped(report: &Report) -> Option<String> {
    let all: Vec<_> =
        report.receivables.customers.iter().take_while(|it| it.stopped_days.is_some()).collect();
    let who = match (all.first()?, all.len() - 1) {
        (first, 0) => format!("{} owes", first.name),
        (first, more) => format!("{} and {more} more owe", first.name),
    };
    let [owed, lost] = [all.iter().map(|it| it.balance).sum(), report.receivables.expected_loss?]
        .map(|it| words::money(it, report.currency));
    Some(format!("{who} {owed}, of which the forecast expects to lose {lost}."))
}
