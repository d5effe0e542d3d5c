//! The roadmap's steps, which are outside the base case, and what earlier ones have released.

use wco_ledger::Money;
use wco_report::{Pack, Report, StepResult};

use super::Reader;
use super::grid::{Cell, Grid, Look, letter};

pub fn sheet(report: &Report, pack: &Pack, reader: Reader) -> Grid {
    let mut grid = Grid::new(
        "Roadmap",
        "actions, outside the base case",
        report,
        &[&[64.0, 25.0, 10.5, 10.5][..], &[13.0; 5]].concat(),
    )
    .in_whole_units();
    let is_shown =
        |id| pack.accepted.contains(id) || (reader == Reader::Internal && !pack.rejected.contains(id));
    let steps: Vec<_> = report.steps().filter(|(step, _)| is_shown(&step.recommendation)).collect();
    grid.heads(&[
        "Action",
        "Owner",
        "State",
        ">Starts",
        ">One-off cash",
        ">Liquidity",
        ">In 13 weeks",
        ">Yearly profit",
        ">Cycle, days",
    ]);
    let (first, mut totals) = (grid.next(), [Money::ZERO; 4]);
    for (step, advice) in &steps {
        let amounts = [
            step.cash_released,
            step.liquidity.unwrap_or(step.cash_released),
            step.weekly_cash.iter().copied().sum(),
            advice.annual_profit,
        ];
        totals.iter_mut().zip(amounts).for_each(|(total, amount)| *total += amount);
        let state = if pack.accepted.contains(&advice.id) { "Accepted" } else { "Proposed" };
        let named = [
            advice.title.as_str().into(),
            advice.owner.as_str().into(),
            state.into(),
            Cell::Day(advice.start),
        ];
        grid.row(
            Look::Plain,
            named.into_iter().chain(amounts.map(Cell::Amount)).chain(step.ccc_days.map(Cell::Number)),
        );
    }
    if steps.is_empty() {
        let note = match reader {
            Reader::Internal => "These books give no action.",
            Reader::Lender => "No action has been committed to.",
        };
        grid.text(Look::Plain, note);
    } else {
        let last = grid.next() - 1;
        let sums = totals
            .into_iter()
            .zip(4..)
            .map(|(total, at)| Cell::Sum(format!("SUM({0}{first}:{0}{last})", letter(at)), total));
        grid.row(
            Look::Total,
            ["Total".into(), Cell::Blank, Cell::Blank, Cell::Blank].into_iter().chain(sums),
        );
        grid.text(Look::Note, "Liquidity is the cash, less what the action takes out of the borrowing base.");
    }
    results(&mut grid, pack.review.as_ref().map_or(&[], |it| &it.results));
    grid
}

fn results(grid: &mut Grid, results: &[StepResult]) {
    if !results.is_empty() {
        grid.gap();
        grid.heads(&[
            "Accepted earlier",
            "",
            "",
            ">Baseline",
            ">Planned",
            ">Planned by now",
            ">Movement",
            ">Other causes",
            ">Realised",
        ]);
    }
    for it in results {
        let row = grid.next();
        let named = [
            it.title.as_str().into(),
            Cell::Blank,
            Cell::Blank,
            Cell::Day(it.baseline),
            Cell::Amount(it.planned),
            Cell::Amount(it.planned_to_date),
        ];
        let outcome = it.outcome.map(|it| {
            [
                Cell::Amount(it.movement),
                Cell::Amount(it.movement - it.realised),
                Cell::Sum(format!("G{row}-H{row}"), it.realised),
            ]
        });
        grid.row(Look::Plain, named.into_iter().chain(outcome.into_iter().flatten()));
    }
}
