//! The borrowing base by week, in the same columns as the forecast.

use wco_ledger::InventoryKind;
use wco_report::{Certificate, LiquidityWeek, Report};

use super::grid::{Cell, Grid, Look, letter};

const FIRST_ROW: u32 = 4;
/// The lesser of the limit and the base.
pub const CEILING_ROW: u32 = FIRST_ROW + 13;

pub fn sheet(report: &Report) -> Option<Grid> {
    let liquidity = report.liquidity.as_ref()?;
    let (terms, weeks) = (liquidity.terms?, &liquidity.weeks);
    let mut grid = Grid::new(
        "Borrowing base",
        "borrowing base",
        report,
        &[&[31.0][..], &vec![12.0; weeks.len()]].concat(),
    )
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
    row(Look::Plain, "Inventory", &|_, it, _| Cell::Input(it.stock));
    let kinds = report.facility.as_ref().map_or(&[][..], |it| &it.inventory);
    let table = CEILING_ROW + 4;
    // A run of 0.1.0 has one rate for all inventory.
    let on_stock = |it: &Certificate| match kinds {
        [] => Cell::Input(report.currency.round(it.stock * terms.inventory_advance)),
        _ => Cell::Sum(
            format!("SUM($E${table}:$E${})", table + kinds.len() as u32 - 1),
            kinds.iter().map(|it| it.advance).sum(),
        ),
    };
    let advance = row(Look::Plain, "Advance on receivables", &|own, it, _| {
        Cell::Sum(
            format!("ROUND({own}{eligible}*ReceivablesAdvance,Decimals)"),
            report.currency.round(it.eligible * terms.receivables_advance),
        )
    });
    row(Look::Plain, "Advance on inventory", &|_, it, _| on_stock(it));
    row(Look::Plain, "Reserves", &|_, it, _| Cell::Input(-it.reserves));
    let base = row(Look::Total, "Borrowing base", &|own, it, _| {
        Cell::Sum(format!("MAX(SUM({own}{advance}:{own}{}),0)", advance + 2), it.borrowing_base)
    });
    row(Look::Total, "Lesser of base and limit", &|own, _, week| {
        Cell::Sum(format!("MIN({own}{base},Limit)"), week.availability + week.drawn)
    });
    grid.text(Look::Note, "Later weeks hold the receivables that the forecast expects, with inventory and contra balances as they are today.");
    grid.gap();
    if !kinds.is_empty() {
        grid.heads(&["Inventory", ">At cost", ">Ineligible", ">Advance rate", ">Advance"]);
    }
    for (it, at) in kinds.iter().zip(table..) {
        let rate = Cell::Rate(it.rate.try_into().unwrap_or_default());
        let advance = Cell::Sum(format!("ROUND(MAX(B{at}-C{at},0)*D{at},Decimals)"), it.advance);
        grid.row(
            Look::Plain,
            [
                InventoryKind::label(it.kind).into(),
                Cell::Input(it.value),
                Cell::Input(it.ineligible),
                rate,
                advance,
            ],
        );
    }
    Some(grid)
}
