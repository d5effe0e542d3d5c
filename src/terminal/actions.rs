//! The roadmap and the other advice.

use wco_ledger::{Money, words};
use wco_report::{Author, Recommendation, Report, State};

use super::{Page, Tone, plan, scores};

const INDENT: &str = "      ";

pub fn roadmap(page: &mut Page, report: &Report, with_details: bool) {
    let (roadmap, money) = (&report.roadmap, |amount| words::money(amount, report.currency));
    page.heading("Roadmap");
    plan::target(page, report);
    if roadmap.steps.is_empty() {
        page.item(Tone::Plain, "  ", "There is no step to take.");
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
    plan::outlook(page, report);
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
        report
            .roadmap
            .steps
            .iter()
            .find(|it| it.recommendation == advice.id)
            .and_then(|it| it.liquidity)
            .filter(|&it| it != advice.cash_released)
            .map(|it| format!("{} liquidity", words::money(it, report.currency))),
        amount(advice.annual_profit, "a year"),
        amount(
            advice.one_off_profit.abs(),
            if advice.one_off_profit.is_negative() { "loss" } else { "saved" },
        ),
        advice
            .value
            .filter(|_| {
                [advice.cash_released, advice.annual_profit, advice.one_off_profit]
                    .iter()
                    .all(|it| it.is_zero())
            })
            .map(|value| format!("only moves cash, worth {}", words::money(value, report.currency))),
        days.filter(|&days| days != 0.0)
            .map(|days| format!("{}{}", if days > 0.0 { "+" } else { "" }, words::days(days))),
        Some(format!("{} from {}", advice.owner, words::day_and_month(advice.start))),
        advice
            .moves
            .last()
            .filter(|it| it.to != State::ProvisionalLock)
            .map(|it| format!("{} by {}", it.to.label().to_lowercase(), it.by)),
        advice.score.as_ref().map(|score| format!("scored {}", words::number(score.overall, 2))),
    ];
    if with_details {
        page.gap();
    }
    page.item(Tone::Plain, lead, &advice.title);
    page.item(Tone::Quiet, INDENT, &parts.into_iter().flatten().collect::<Vec<_>>().join(" · "));
    for remark in [&advice.held_back, &advice.objection, &advice.earlier].into_iter().flatten() {
        page.item(Tone::Caution, INDENT, remark);
    }
    if with_details {
        details(page, report, advice);
    }
}

fn details(page: &mut Page, report: &Report, advice: &Recommendation) {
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
    let money = |amount| words::money(amount, report.currency);
    if let Some((value, cost)) = advice.value.zip(advice.cost) {
        labelled("Worth", &format!("{} in the first year. It costs {}.", money(value), money(cost)));
    }
    for result in &advice.stresses {
        let chance =
            result.chance.map(|it| format!(", at a chance of {}", words::percent(it))).unwrap_or_default();
        let (cash, value, outcome) = (
            money(result.cash_released),
            money(result.value),
            if result.survived { "Survives" } else { "Fails" },
        );
        labelled("Stress", &format!("{}{chance}: {cash} cash, worth {value}. {outcome}.", result.case));
    }
    advice.case_against.iter().for_each(|case| labelled("Against", case));
    for it in &advice.agreements {
        labelled(
            if it.agrees { "Agrees" } else { "Objects" },
            &format!("{}: {}", it.agent.label(), it.reason),
        );
    }
    labelled("State", advice.standing());
    for it in &advice.moves {
        labelled(
            "",
            &format!("{} by {} on {}: {}", it.to.label(), it.by, it.at.strftime("%-d %b %Y"), it.why),
        );
    }
    advice.score.iter().flat_map(scores::reasons).for_each(|reason| labelled("Judge", &reason));
}
