//! The period's bank lines, as the forecast sorts them.

use wco_forecast::{BankLine, Clues, Evidence, Kind, join_statements};
use wco_ledger::{Account, BankRule, Line, Side};
use wco_report::ExpectedFlows;

use crate::Period;
use crate::settlements::Settlements;

/// A payment that was forecast for this long after the period may have been made early.
const EARLY_DAYS: i32 = 7;

/// Of free accounts. Each day's come from the newest books whose statement of that account reaches back to it.
pub(crate) fn lines(
    period: &Period<'_>,
    rules: &[BankRule],
    settled: &[Option<Settlements<'_>>; 2],
) -> Vec<BankLine> {
    let mut statements = period.now().statements.clone();
    period.series.iter().rev().skip(1).for_each(|books| {
        _ = join_statements(&mut statements, &period.now().joinable_statements(&books.statements))
    });
    let mut lines = Evidence::sorted_lines(period.now(), &statements, rules, clues(period, settled));
    lines.retain(|it| period.holds(it.date));
    name_as_forecast(period, &mut lines);
    lines
}

fn scheduled<'a>(period: &Period<'a>) -> impl Iterator<Item = &'a ExpectedFlows> {
    period.flows.iter().filter(|it| it.line == Line::Scheduled)
}

fn add_item(clues: &mut Clues, period: &Period<'_>, item: &ExpectedFlows) {
    let near = item.flows.iter().filter(|it| it.0 - period.now().as_of <= EARLY_DAYS);
    if item.basis != ExpectedFlows::SPREAD {
        clues.item(&item.name, near.copied().collect());
    }
}

fn clues(period: &Period<'_>, settled: &[Option<Settlements<'_>>; 2]) -> Clues {
    let mut clues = Clues::of(period.now());
    for (side, all) in Side::BOTH.into_iter().zip(settled).filter_map(|(side, it)| Some((side, it.as_ref()?)))
    {
        for (_, name) in all.parties.iter().filter(|(_, name)| !period.now().intercompany.has(name)) {
            clues.party(name, Kind::Trade(side));
        }
        for &(date, amount) in all.documents.values().flat_map(|it| &it.cash) {
            clues.amount(date, side.cash(amount), Kind::Trade(side));
        }
    }
    scheduled(period).for_each(|item| add_item(&mut clues, period, item));
    clues.amount(period.now().as_of, period.drawn(), Kind::Financing);
    clues
}

/// The forecast may have known a routine payment by another name, as it does a tax return or a manual line.
fn name_as_forecast(period: &Period<'_>, lines: &mut [BankLine]) {
    let is_of = |line: &BankLine, item: &ExpectedFlows| matches!(&line.kind, Kind::Item(name) if name.to_lowercase() == item.name.to_lowercase());
    let mut unpaid = Clues::default();
    for item in scheduled(period).filter(|item| !lines.iter().any(|line| is_of(line, item))) {
        add_item(&mut unpaid, period, item);
    }
    let is_forecast =
        |line: &BankLine| scheduled(period).any(|item| is_of(line, item) && !period.within(item).is_empty());
    for line in lines.iter_mut().filter(|it| matches!(it.kind, Kind::Item(_)) && !is_forecast(it)) {
        line.kind = unpaid.take_item(line).map_or(line.kind.clone(), Kind::Item);
    }
}

/// The free accounts whose lines, with the opening balance, give the closing one.
pub(crate) fn covered<'a>(period: &Period<'a>, lines: &[BankLine]) -> Vec<&'a Account> {
    let now = period.now();
    let is_covered = |&(at, account): &(usize, &Account)| {
        let is_same = |other: &Account| other.name == account.name && other.currency == account.currency;
        let moved: rust_decimal::Decimal = lines.iter().filter(|it| it.account == at).map(|it| it.held).sum();
        let has_statement = now.statements.iter().any(|it| now.account_of(it).is_some_and(is_same));
        let before = period.then().accounts.iter().find(|it| is_same(it));
        has_statement && before.is_some_and(|before| before.held.decimal() + moved == account.held.decimal())
    };
    now.accounts
        .iter()
        .enumerate()
        .filter(|(_, it)| !it.restricted)
        .filter(is_covered)
        .map(|it| it.1)
        .collect()
}
