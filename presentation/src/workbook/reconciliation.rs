//! The forecast beside the bank's actuals, and the bridge to it from EBITDA.

use wco_ledger::Money;
use wco_report::{CategoryCash, Report};

use super::grid::{Cell, Grid, Look, letter};

pub fn sheet(report: &Report) -> Option<Grid> {
    let reconciliation = &report.forecast.reconciliation;
    let categories = Some(&reconciliation.categories).filter(|it| !it.is_empty())?;
    let mut grid =
        Grid::new("Reconciliation", "reconciliation", report, &[58.0, 20.0, 20.0, 20.0]).in_whole_units();
    report.caveat().iter().for_each(|caveat| grid.paragraph(caveat));
    grid.heads(&["Category", ">Next 13 weeks", ">Last 13 weeks", ">Same weeks last year"]);
    let amounts = |it: &CategoryCash| vec![Some(it.forecast), it.last_13_weeks, it.last_year];
    with_total(&mut grid, categories.iter().map(|it| (it.name.as_str(), amounts(it))).collect());
    if !reconciliation.bridge.is_empty() {
        grid.gap();
        grid.heads(&["From EBITDA to cash", ">Next 13 weeks"]);
        let steps = reconciliation.bridge.iter().map(|it| (it.label.as_str(), vec![Some(it.amount)]));
        with_total(&mut grid, steps.collect());
    }
    Some(grid)
}

fn with_total(grid: &mut Grid, rows: Vec<(&str, Vec<Option<Money>>)>) {
    let first = grid.next();
    for (label, amounts) in &rows {
        let cells = amounts.iter().map(|it| it.map_or(Cell::Blank, Cell::Amount));
        grid.row(Look::Plain, [(*label).into()].into_iter().chain(cells));
    }
    let last = grid.next() - 1;
    let totals = (0..rows.first().map_or(0, |(_, amounts)| amounts.len())).map(|at| {
        let column = letter(at + 1);
        let total: Option<Money> = rows.iter().map(|(_, amounts)| amounts[at]).sum();
        total.map_or(Cell::Blank, |total| Cell::Sum(format!("SUM({column}{first}:{column}{last})"), total))
    });
    grid.row(Look::Total, ["Net cash flow".into()].into_iter().chain(totals));
}
