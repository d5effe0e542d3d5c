//! Did it work: what accepted steps have released, and why the cycle moved.

use wco_ledger::words;
use wco_report::{CycleCause, Realised, Review, StepResult};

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
    let of = |amount: fn(Realised) -> _| move |it: &StepResult| it.outcome.map(amount).map(words::whole);
    Table::of("Cash from accepted steps", results)
        .text("Step", |it| Cell::Noted(it.title.clone(), format!("from {}", words::day_and_month(it.baseline))))
        .figure("Planned", |it| words::whole(it.planned))
        .figure("By now", |it| words::whole(it.planned_to_date))
        .figure("Realised", of(|it| it.realised))
        .figure("Volume", of(|it| it.volume))
        .figure("Rates", of(|it| it.rates))
        .figure("Written off", of(|it| it.write_offs))
        .note("Realised is what the balances of the step's own parties or items have released since its baseline, less the last three columns. It does not prove that the step was the cause.".to_owned())
        .dash("these books lack the table that the step is measured on")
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
