//! The forecast beside the bank's actuals, and the bridge to it from EBITDA.

use wco_ledger::{Money, words};
use wco_report::{BridgeStep, CategoryCash, Reconciliation, Report};

use crate::parts::{Block, Emphasis, Section, Table};

const NET: &str = "Net cash flow";

/// None with no flows.
pub fn section(report: &Report) -> Option<Section> {
    let reconciliation = &report.forecast.reconciliation;
    let blocks = [categories(reconciliation), bridge(reconciliation)];
    (!reconciliation.categories.is_empty()).then(|| Section::new("reconciliation", "Reconciliation", blocks))
}

fn total_last<T>(rows: &[T]) -> impl Fn(&T) -> Emphasis {
    move |row| {
        if rows.last().is_some_and(|last| std::ptr::eq(last, row)) { Emphasis::Total } else { Emphasis::None }
    }
}

fn categories(reconciliation: &Reconciliation) -> Block {
    let all = &reconciliation.categories;
    let net = CategoryCash {
        name: NET.to_owned(),
        forecast: all.iter().map(|it| it.forecast).sum(),
        last_13_weeks: all.iter().map(|it| it.last_13_weeks).sum(),
        last_year: all.iter().map(|it| it.last_year).sum(),
    };
    let note = match (net.last_13_weeks, net.last_year) {
        (None, _) => Some("There are no actuals beside it: they need statements for the last 13 weeks."),
        (Some(_), None) => Some("The statements do not reach back to these weeks last year."),
        (Some(_), Some(_)) => None,
    };
    let rows: Vec<_> = all.iter().cloned().chain([net]).collect();
    let actual = |amount: Option<Money>| amount.map(words::whole).unwrap_or_default();
    Table::of("The forecast beside the bank", &rows)
        .text("Category", |it| it.name.as_str())
        .figure("Next 13 weeks", |it| words::whole(it.forecast))
        .figure("Last 13 weeks", |it| actual(it.last_13_weeks))
        .figure("Same weeks last year", |it| actual(it.last_year))
        .emphasis(total_last(&rows))
        .note(note.map(str::to_owned))
        .block()
}

fn bridge(reconciliation: &Reconciliation) -> Block {
    let steps = &reconciliation.bridge;
    if steps.is_empty() {
        return Block::Missing("A bridge from EBITDA needs a profit and loss with its expenses.");
    }
    let net = BridgeStep { label: NET.to_owned(), amount: steps.iter().map(|it| it.amount).sum() };
    let rows: Vec<_> = steps.iter().filter(|it| !it.amount.is_zero()).cloned().chain([net]).collect();
    Table::of("From EBITDA to cash", &rows)
        .text("Step", |it| it.label.as_str())
        .figure("Next 13 weeks", |it| words::whole(it.amount))
        .emphasis(total_last(&rows))
        .block()
}
