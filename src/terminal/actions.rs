//! The roadmap and the other advice.

use wco_ledger::{Money, words};
use wco_report::{Author, Recommendation, Report};

use super::{Page, Tone, scores};

const INDENT: &str = "      ";

pub(super) fn roadmap(page: &mut Page, report: &Report, with_details: bool) {
    let (roadmap, money) = (&report.roadmap, |amount| words::money(amount, report.currency));
    page.heading("Roadmap");
    if roadmap.steps.is_empty() {
        page.item(Tone::Plain, "  ", "These books show no step that is worth taking.");
    } else {
        let verb = if roadmap.cash_released.is_negative() { "Ties up" } else { "Releases" };
        let target = report.ccc.ccc.zip(roadmap.target_ccc).map(|(now, target)| {
            format!(", and takes the cycle from {} to {} days", words::tenths(now), words::tenths(target))
        });
        let (cash, profit) = (money(roadmap.cash_released.abs()), money(roadmap.annual_profit));
        page.item(
            Tone::Plain,
            "  ",
            &format!("{verb} {cash} once, earns {profit} a year{}.", target.unwrap_or_default()),
        );
        page.gap();
    }
    for ((step, advice), number) in report.steps().zip(1..) {
        action(page, report, &format!("{number:>4}. "), advice, step.ccc_days, with_details);
    }
    for (at, advice) in report.recommendations.iter().enumerate().skip(roadmap.steps.len()) {
        if at == roadmap.steps.len() {
            page.heading("Also, outside the roadmap");
        }
        action(page, report, &format!("{:>4}. ", at + 1), advice, None, with_details);
    }
}

fn action(
    page: &mut Page,
    report: &Report,
    lead: &str,
    advice: &Recommendation,
    days: Option<f64>,
    with_details: bool,
) {
    let amount = |amount: Money, what: &str| {
        (!amount.is_zero()).then(|| format!("{} {what}", words::money(amount, report.currency)))
    };
    let parts = [
        amount(advice.cash_released, "cash"),
        amount(advice.annual_profit, "a year"),
        amount(
            advice.one_off_profit.abs(),
            if advice.one_off_profit.is_negative() { "loss" } else { "saved" },
        ),
        days.filter(|&days| days != 0.0)
            .map(|days| format!("{}{}", if days > 0.0 { "+" } else { "" }, words::days(days))),
        Some(format!("{} from {}", advice.owner, words::day_and_month(advice.start))),
        advice.score.as_ref().map(|score| format!("scored {}", words::number(score.overall, 2))),
    ];
    if with_details {
        page.gap();
    }
    page.item(Tone::Plain, lead, &advice.title);
    page.item(Tone::Quiet, INDENT, &parts.into_iter().flatten().collect::<Vec<_>>().join(" · "));
    for remark in [&advice.held_back, &advice.earlier].into_iter().flatten() {
        page.item(Tone::Caution, INDENT, remark);
    }
    if with_details {
        details(page, advice);
    }
}

fn details(page: &mut Page, advice: &Recommendation) {
    let mut labelled =
        |label: &str, text: &str| page.item(Tone::Plain, &format!("{INDENT}{label:<11}"), text);
    labelled(if advice.author == Author::Model { "Model" } else { "Rules" }, &advice.text);
    labelled("Confidence", advice.confidence.key());
    advice.assumptions.iter().for_each(|assumption| labelled("Assumes", assumption));
    advice.risks.iter().for_each(|risk| labelled("Risk", risk));
    advice
        .inquiries
        .iter()
        .for_each(|inquiry| labelled("Asked", &format!("{} {}", inquiry.question, inquiry.answer)));
    advice.score.iter().flat_map(scores::reasons).for_each(|reason| labelled("Judge", &reason));
}
