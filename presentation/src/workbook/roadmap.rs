//! The roadmap's steps, which are outside the base case, and what earlier ones have released.

use wco_ledger::Money;
use wco_report::{Pack, Report, State, StepResult};

use super::Reader;
use super::grid::{Cell, Grid, Look, letter};

pub fn sheet(report: &Report, pack: &Pack, reader: Reader) -> Grid {
    let mut grid = Grid::new(
        "Roadmap",
        "actions, outside the base case",
        report,
        &[&[64.0, 25.0, 10.5, 10.5, 10.5][..], &[15.0; 7]].concat(),
    )
    .in_whole_units();
    let steps: Vec<_> =
        report.steps().filter(|(_, it)| reader == Reader::Internal || it.state == State::Locked).collect();
    grid.heads(&[
        "Action",
        "Owner",
        "State",
        ">Starts",
        ">Due",
        ">Cash release",
        ">Liquidity",
        ">In 13 weeks",
        ">Annual profit",
        ">Notional a year",
        ">One-time gain",
        ">Cycle, days",
    ]);
    let (first, mut totals) = (grid.next(), [Money::ZERO; 6]);
    for (step, advice) in &steps {
        let amounts = [
            step.cash_released,
            step.liquidity.unwrap_or(step.cash_released),
            step.weekly_cash.iter().copied().sum(),
            advice.annual_profit,
            advice.notional_savings,
            advice.one_off_profit,
        ];
        totals.iter_mut().zip(amounts).for_each(|(total, amount)| *total += amount);
        let named = [
            advice.title.as_str().into(),
            advice.who().into(),
            advice.standing().into(),
            Cell::Day(advice.start),
            Cell::Day(advice.due()),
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
            .zip(5..)
            .map(|(total, at)| Cell::Sum(format!("SUM({0}{first}:{0}{last})", letter(at)), total));
        grid.row(
            Look::Total,
            ["Total".into(), Cell::Blank, Cell::Blank, Cell::Blank, Cell::Blank].into_iter().chain(sums),
        );
        grid.text(Look::Note, "Liquidity is the cash, less what the action takes out of the borrowing base. Notional savings will not show in the accounts.");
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
            "State",
            ">Baseline",
            "",
            ">Planned",
            ">Planned by now",
            ">Realised",
        ]);
    }
    for it in results {
        let state = if it.rejected_on.is_some() { "Rejected" } else { "Accepted" };
        let realised = it
            .outcome
            .as_ref()
            .map_or(Cell::Head(it.why_no_figure().to_owned()), |it| Cell::Amount(it.realised));
        let named =
            [it.title.as_str().into(), Cell::Blank, state.into(), Cell::Day(it.baseline), Cell::Blank];
        grid.row(
            Look::Plain,
            named.into_iter().chain([Cell::Amount(it.planned), Cell::Amount(it.planned_to_date), realised]),
        );
    }
}
