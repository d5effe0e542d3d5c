//! Did it work: what accepted steps have released, and why the cycle moved.

use wco_ledger::words;
use wco_report::{CycleCause, Review, StepResult};

use crate::parts::{Block, Cell, Section, Table};

pub fn sections(review: &Review) -> Vec<Section> {
    vec![
        Section::new("realised", "Planned and realised", [steps(&review.results)]),
        Section::new("moved", "Why the cycle moved", cycle(review)),
    ]
}

fn steps(results: &[StepResult]) -> Block {
    if results.is_empty() {
        return Block::Missing(
            "No roadmap step was accepted on earlier books. Accept one, and later weeks show what it has released.",
        );
    }
    let since = |it: &StepResult| {
        let rejected = it.rejected_on.map(|day| format!(", and rejected on {}", words::day_and_month(day)));
        format!("From {}{}. {}", words::day_and_month(it.baseline), rejected.unwrap_or_default(), it.evidence)
    };
    Table::of("Cash from accepted steps", results)
        .text("Step", |it| Cell::Noted(it.title.clone(), since(it).trim_end().to_owned()))
        .figure("Planned", |it| words::whole(it.planned))
        .figure("By now", |it| words::whole(it.planned_to_date))
        .figure("Realised", |it| it.outcome.as_ref().map_or(it.why_no_figure().to_owned(), |it| words::whole(it.realised)))
        .figure("Against the forecast", |it| it.against_forecast.map(words::whole).unwrap_or_default())
        .note("Each step is measured by what it changes, and has a figure only once ordinary noise cannot explain it.".to_owned())
        .note(results.iter().find_map(|it| it.against_forecast).map(|_| {
            "The last column is the cash on its parties’ open documents, less what that day’s forecast expected.".to_owned()
        }))
        .block()
}

fn cycle(review: &Review) -> Vec<Block> {
    let since = |variance: &wco_report::Variance| words::day_and_month(variance.from);
    let index = review.collection_effectiveness.map(|index| {
        let from = since(review.rolling.as_ref().unwrap_or(&review.variance));
        Block::Lead(format!(
            "Collection effectiveness since {from} is {}: that share of what fell due was settled.",
            words::percent(index)
        ))
    });
    let Some(cycle) = &review.cycle else {
        return [Block::Missing("The cycle needs a ledger and an actual month at both dates.")]
            .into_iter()
            .chain(index)
            .collect();
    };
    let table = |title, head, rows: &[CycleCause]| {
        let table =
            Table::of(title, rows).text(head, |it| it.name.as_str()).label("In", |it| it.part.as_str());
        table
            .figure("Change", |it| words::whole(it.amount))
            .figure("Days", |it| format!("{:+.2}", it.days).replace('-', "−"))
            .block()
    };
    let lead = format!(
        "Since {}, it has gone from {} to {}.",
        since(&review.variance),
        words::tenths(cycle.before),
        words::days(cycle.after)
    );
    let tables = [
        table("By cause", "Cause", &cycle.causes),
        table("By customer, item and supplier", "Name", &cycle.parties),
    ];
    [Block::Lead(lead)].into_iter().chain(index).chain(tables).collect()
}
