//! Whether the facts bear a concern out, and the question that it then puts to the CFO.

use wco_agents::{Analysis, Roadmap, Subject};
use wco_ledger::{Category, ItemId, Line, Money, Side, words};
use wco_report::{CheckedAgainst, ConcernKind, Trend};

/// Of what the bank shows.
const FAR_FROM_HISTORY: f64 = 0.25;
/// Of a step's worklist.
const LARGE_SHARE: f64 = 0.4;
/// Use in the coming four months over that in the last four, a year ago.
const SEASON: f64 = 1.5;
const SEASON_DAYS: i32 = 122;
const CLASH_DAYS: i32 = 7;

/// What it is about, with names, and the question. None if the facts refute it.
pub(super) fn check(
    kind: ConcernKind,
    about: &str,
    analysis: &Analysis,
    roadmap: &Roadmap,
) -> Option<(String, String)> {
    let subject = || analysis.aliases.mentioned(about).next();
    let named =
        |subject, question: Option<String>| Some((analysis.aliases.key(subject).to_owned(), question?));
    match kind {
        ConcernKind::MissingCost => {
            Some((about.to_lowercase(), missing_cost(&about.to_lowercase(), analysis)?))
        }
        ConcernKind::AtOddsWithHistory => at_odds(about, analysis),
        ConcernKind::SlidingCustomer => named(subject()?, sliding(subject()?, analysis)),
        ConcernKind::PaymentClash => named(subject()?, clash(subject()?, analysis)),
        ConcernKind::SeasonalExcess => {
            let (item, rise) = cut_items(analysis, roadmap).into_iter().find(|it| Some(it.0) == subject())?;
            let (name, rise) =
                (analysis.aliases.name(item), words::number(rise.filter(|&it| it >= SEASON)?, 1));
            named(
                item,
                Some(format!(
                    "A step buys less of {name}, but a year ago its use rose {rise} times in the coming months. Is it held for the season?"
                )),
            )
        }
        ConcernKind::RestsOnOneParty => {
            let lever =
                &roadmap.entries.iter().find(|it| it.is_step && it.advice.lever.key() == about)?.advice.lever;
            let (party, share) =
                lever.shares().next().filter(|(it, share)| it.party().is_some() && *share >= LARGE_SHARE)?;
            let title = analysis.aliases.reveal(&lever.title.fill(&roadmap.facts, analysis.currency()));
            Some((
                about.to_owned(),
                format!(
                    "{} is {} of the step “{title}”. Will they go along with it?",
                    analysis.aliases.name(party),
                    words::percent(share)
                ),
            ))
        }
    }
}

/// Statements that show none of a cost are evidence that there is none, but no manufacturer is without payroll.
fn missing_cost(cost: &str, analysis: &Analysis) -> Option<String> {
    let (forecast, category) = (&analysis.forecast, Category::of(Some(cost)));
    let is_it = |text: &str| {
        words::holds_one_of(text, cost)
            || (category != Category::Other && Category::of(Some(text)) == category)
    };
    let is_there = forecast.schedule.iter().any(|it| {
        it.in_forecast.is_negative() && (is_it(&it.name) || it.category.as_deref().is_some_and(is_it))
    });
    let could_be_missing = cost == "payroll" || forecast.checked_against != Some(CheckedAgainst::Bank);
    (["payroll", "rent", "tax", "debt"].contains(&cost) && !is_there && could_be_missing).then(|| {
        format!("The 13 weeks hold no payment of {cost} by that name. Is one missing from the schedule?")
    })
}

fn at_odds(name: &str, analysis: &Analysis) -> Option<(String, String)> {
    let row =
        analysis.forecast.reconciliation.categories.iter().find(|it| it.name.eq_ignore_ascii_case(name))?;
    let is_far = |past: Money| (row.forecast - past).abs().to_f64() > FAR_FROM_HISTORY * past.abs().to_f64();
    let last = row.last_13_weeks.filter(|&it| is_far(it) && row.last_year.is_none_or(is_far))?;
    let [forecast, last] = [row.forecast, last].map(|it| words::money(it.abs(), analysis.currency()));
    Some((
        row.name.clone(),
        format!(
            "{} comes to {forecast} in the forecast, against {last} in the last 13 weeks. Is that change expected?",
            row.name
        ),
    ))
}

fn sliding(subject: Subject, analysis: &Analysis) -> Option<String> {
    let Subject::Party(Side::Receivable, _) = subject else { return None };
    let customer =
        analysis.receivables.section.customers.iter().find(|it| it.name == analysis.aliases.key(subject))?;
    (customer.trend == Some(Trend::Worsening) || customer.stopped_days.is_some()).then(|| {
        format!(
            "{} pays later than it did, and owes {}. Is it in trouble?",
            customer.name,
            words::money(customer.balance, analysis.currency())
        )
    })
}

fn clash(subject: Subject, analysis: &Analysis) -> Option<String> {
    let (Subject::Payment(_), name) = (subject, analysis.aliases.key(subject)) else { return None };
    let flows = analysis.flows().iter().filter(|it| it.line == Line::Scheduled);
    let (payroll, others): (Vec<_>, Vec<_>) = flows.partition(|it| it.category() == Category::Payroll);
    let &(day, amount) =
        others.iter().filter(|it| it.name == name).flat_map(|it| &it.flows).min_by_key(|it| it.1)?;
    let is_short = |payday| {
        analysis.engine.horizon.day(payday).and_then(|at| analysis.forecast.daily_cash.get(at)).is_some_and(
            |&cash| cash < analysis.forecast.minimum_cash && cash - amount >= analysis.forecast.minimum_cash,
        )
    };
    let &(payday, _) = payroll
        .iter()
        .flat_map(|it| &it.flows)
        .find(|it| (0..=CLASH_DAYS).contains(&(it.0 - day)) && is_short(it.0))?;
    let [day, payday] = [day, payday].map(words::day_and_month);
    Some(format!("{name}, on {day}, leaves cash under the minimum for the payroll of {payday}. Can it wait?"))
}

/// The largest items that a step buys less of, each with last year's rise in use at this season.
pub(super) fn cut_items(analysis: &Analysis, roadmap: &Roadmap) -> Vec<(Subject, Option<f64>)> {
    const MOST: usize = 10;
    let levers = roadmap.entries.iter().filter(|it| it.is_step).map(|it| &it.advice.lever);
    let cuts = levers.filter(|it| ["run_down_excess", "lower_reorder_points"].contains(&it.key()));
    let rise = |item: ItemId| {
        let then = analysis.books().as_of - 365;
        let usage = analysis.books().stock.iter().flat_map(|it| &it.usage).filter(|it| it.item == item);
        let used = |days: std::ops::RangeInclusive<i32>| {
            usage.clone().filter(|it| days.contains(&(it.date - then))).map(|it| it.quantity).sum::<f64>()
        };
        // The same months this year stand in where the file does not reach further back.
        let before =
            [used(1 - SEASON_DAYS..=0), used(366 - SEASON_DAYS..=365)].into_iter().fold(0.0, f64::max);
        (before > 0.0).then(|| used(1..=SEASON_DAYS) / before)
    };
    let with_rise =
        |(subject, _)| if let Subject::Item(item) = subject { Some((subject, rise(item))) } else { None };
    cuts.flat_map(|it| it.shares().take(MOST)).filter_map(with_rise).collect()
}
