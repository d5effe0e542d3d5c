//! The revolver, its borrowing base and the covenants.

use wco_ledger::{Money, words};
use wco_report::{Certificate, Covenant, FacilityPosition, Liquidity, LiquidityWeek, Report};

use crate::parts::{Block, Cell, Emphasis, Figure, Figures, Section, Table};

pub fn section(report: &Report) -> Option<Section> {
    let today = report.facility.as_ref().map(|it| figures(report, it));
    let ahead = report
        .liquidity
        .iter()
        .flat_map(|it| [covenants(report, it), Some(weeks(report, it)), base(it)])
        .flatten();
    let blocks: Vec<_> =
        today.into_iter().chain(ahead).chain(report.facility.as_ref().map(advances)).collect();
    let caveat = report.caveat().map(Block::Lead);
    (!blocks.is_empty())
        .then(|| Section::new("facility", "Credit facility", caveat.into_iter().chain(blocks)))
}

fn figures(report: &Report, facility: &FacilityPosition) -> Block {
    let money = |amount| words::money(amount, report.currency);
    let overdrawn = facility.availability.is_some_and(Money::is_negative);
    let meaning = if overdrawn { "More is drawn than is allowed" } else { "Within limit and base" };
    Block::Figures(Figures(vec![
        Figure::known("Limit", money(facility.limit)).fact("facility.limit"),
        Figure::new("Borrowing base", facility.borrowing_base.map(money), "Needs receivables and inventory")
            .fact("facility.borrowing_base")
            .note(facility.eligible_receivables.map(|it| format!("Eligible receivables {}", money(it)))),
        Figure::known("Drawn", money(facility.drawn)).fact("facility.drawn"),
        Figure::new("Available", facility.availability.map(money), "Needs the borrowing base")
            .fact("facility.availability")
            .note(meaning.to_owned())
            .alarm(overdrawn),
    ]))
}

fn advances(facility: &FacilityPosition) -> Block {
    Table::of("Inventory in the base", &facility.inventory)
        .text("Kind", |it| wco_ledger::InventoryKind::label(it.kind))
        .figure("At cost", |it| words::whole(it.value))
        .figure("Dead, so ineligible", |it| words::whole(-it.ineligible))
        .figure("Advance rate", |it| words::percent(it.rate.try_into().unwrap_or_default()))
        .figure("Advance", |it| words::whole(it.advance))
        .block()
}

pub(super) fn covenants(report: &Report, liquidity: &Liquidity) -> Option<Block> {
    let points = liquidity.covenants.iter().map(|it| report.covenant_words(it)).collect();
    (!liquidity.covenants.is_empty()).then_some(Block::Points("Covenants", points))
}

type Row<'a> = (usize, &'a LiquidityWeek);

fn label(&(number, week): &Row<'_>) -> Cell {
    Cell::Noted(
        if number == 0 { "Today".to_owned() } else { number.to_string() },
        words::day_and_month(week.end),
    )
}

fn weeks(report: &Report, liquidity: &Liquidity) -> Block {
    let rows: Vec<Row<'_>> = liquidity.weeks.iter().enumerate().collect();
    let of_facility = |amount: fn(&LiquidityWeek) -> Money| {
        move |row: &Row<'_>| liquidity.terms.map(|_| words::whole(amount(row.1))).unwrap_or_default()
    };
    let table = Table::of("Liquidity, week by week", &rows)
        .class("weeks")
        .label("Week, ending", label)
        .figure("Interest on the change", of_facility(|it| it.interest))
        .figure("Draw", of_facility(|it| it.draw))
        .figure("Drawn", of_facility(|it| it.drawn))
        .figure("Cash", |row| words::whole(row.1.cash))
        .figure("Available", of_facility(|it| it.availability))
        .figure("Liquidity", |row| words::whole(row.1.liquidity))
        .figure("At the intra-week low", |row| words::whole(row.1.lowest_cash + row.1.availability));
    let ratios = liquidity.covenants.iter().filter(|it| it.covenant != Covenant::MinimumLiquidity);
    let table = ratios.fold(table, |table, test| {
        table.figure(test.covenant.label(), |row| {
            Some(test.covenant.show((*test.values.get(row.0)?)?, report.currency))
        })
    });
    let is_short = |row: &Row<'_>| {
        let is_breach = liquidity.covenants.iter().any(|it| it.breach.is_some_and(|it| it.week == row.0));
        is_breach || row.1.lowest_cash < report.forecast.minimum_cash || row.1.availability.is_negative()
    };
    table
        .emphasis(|row| if is_short(row) { Emphasis::Alarm } else { Emphasis::None })
        .note(liquidity.terms.map(|_| "Each week draws what keeps its lowest day at the minimum, as far as it may, and a negative draw is a repayment.".to_owned()))
        .note(rows.iter().any(is_short).then(|| "Shaded weeks are still under the minimum, over the base, or the first in breach.".to_owned()))
        .block()
}

fn base(liquidity: &Liquidity) -> Option<Block> {
    liquidity.terms?;
    let rows: Vec<Row<'_>> = liquidity.weeks.iter().enumerate().collect();
    let of = |amount: fn(Certificate) -> Money| {
        move |row: &Row<'_>| row.1.certificate.map(amount).map(words::whole)
    };
    let mut table = Table::of("The borrowing base", &rows)
        .class("weeks")
        .label("Week, ending", label)
        .figure("Receivables", of(|it| it.receivables));
    for (at, (head, _)) in Certificate::default().ineligible().into_iter().enumerate() {
        let amount = |row: &Row<'_>| row.1.certificate.map_or(Money::ZERO, |it| -it.ineligible()[at].1);
        if rows.iter().any(|row| !amount(row).is_zero()) {
            table = table.figure(head, |row| words::whole(amount(row)));
        }
    }
    let table = table
        .figure("Eligible", of(|it| it.eligible))
        .figure("Inventory", of(|it| it.stock))
        .figure("Reserves", |row| {
            row.1
                .certificate
                .filter(|it| !it.reserves.is_zero())
                .map(|it| words::whole(-it.reserves))
                .unwrap_or_default()
        })
        .figure("Base", of(|it| it.borrowing_base));
    Some(table.note("Later weeks hold the receivables that the forecast expects, with inventory and contra balances as they are today.".to_owned()).block())
}
