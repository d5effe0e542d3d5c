//! The borrowing base by week, in the same columns as the forecast.

use wco_ledger::Money;
use wco_report::{Certificate, LiquidityWeek, Report};

use super::grid::{Cell, Grid, Look, letter};

const FIRST_ROW: u32 = 4;
/// The lesser of the limit and the base.
pub const CEILING_ROW: u32 = FIRST_ROW + 12;

pub fn sheet(report: &Report) -> Option<Grid> {
    let liquidity = report.liquidity.as_ref()?;
    let (terms, weeks) = (liquidity.terms?, &liquidity.weeks);
    let mut grid =
        Grid::new("Borrowing base", "borrowing base", report, &[&[31.0][..], &[12.0; 14]].concat())
            .in_whole_units();
    grid.row(Look::Heads, ["At".into()].into_iter().chain(weeks.iter().map(|it| Cell::Day(it.end))));
    grid.freeze(1);
    let mut row = |look, label: &str, cell: &dyn Fn(&str, &Certificate, &LiquidityWeek) -> Cell| {
        let cells = weeks
            .iter()
            .zip(1..)
            .map(|(week, column)| cell(&letter(column), &week.certificate.unwrap_or_default(), week));
        grid.row(look, [label.into()].into_iter().chain(cells))
    };
    let first = row(Look::Plain, "Receivables", &|_, it, _| Cell::Input(it.receivables));
    for (at, (label, _)) in Certificate::default().ineligible().into_iter().enumerate() {
        row(Look::Plain, label, &|_, it, _| Cell::Input(-it.ineligible()[at].1));
    }
    let eligible = row(Look::Total, "Eligible receivables", &|own, it, _| {
        Cell::Sum(format!("SUM({own}{first}:{own}{})", first + 6), it.eligible)
    });
    let stock = row(Look::Plain, "Stock", &|_, it, _| Cell::Input(it.stock));
    let on_stock = |it: &Certificate| -> Money { report.currency.round(it.stock * terms.inventory_advance) };
    let advance = row(Look::Plain, "Advance on receivables", &|own, it, _| {
        Cell::Sum(
            format!("ROUND({own}{eligible}*ReceivablesAdvance,Decimals)"),
            it.borrowing_base - on_stock(it),
        )
    });
    row(Look::Plain, "Advance on stock", &|own, it, _| {
        Cell::Sum(format!("ROUND({own}{stock}*StockAdvance,Decimals)"), on_stock(it))
    });
    let base = row(Look::Total, "Borrowing base", &|own, it, _| {
        Cell::Sum(format!("{own}{advance}+{own}{}", advance + 1), it.borrowing_base)
    });
    row(Look::Total, "Lesser of base and limit", &|own, _, week| {
        Cell::Sum(format!("MIN({own}{base},Limit)"), week.availability + week.drawn)
    });
    grid.text(Look::Note, "Later weeks hold the receivables that the forecast expects, with stock and contra balances as they are today.");
    Some(grid)
}
