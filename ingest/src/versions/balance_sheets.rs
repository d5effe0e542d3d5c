//! Of several balance sheets, the one that counts.

use wco_ledger::{BalanceSheet, Currency, Debt, Money, Origin, SlotKind};

use super::question::{self, Pair};
use super::verdict::Verdict;
use super::{Known, replacement};
use crate::export::Report;
use crate::log::Log;
use crate::source::Source;

pub struct Latest<'a> {
    /// Several, if they are of a group's entities.
    pub in_use: Vec<&'a Source>,
    pub sheet: BalanceSheet,
}

/// The one of the books' date, or else the latest.
pub fn latest<'a>(known: Known<'a>, log: &mut Log) -> Option<Latest<'a>> {
    let read = |source: &'a Source| match &source.report {
        Some(Report::BalanceSheet(sheet)) => Some((source, in_currency(source, sheet, known.home))),
        _ => None,
    };
    let mut all: Vec<_> = known.sources.iter().filter_map(read).collect();
    all.sort_by_key(|(source, _)| {
        std::cmp::Reverse((source.date().is_some_and(|it| Some(it) == known.as_of), source.date()))
    });
    let mut all = all.into_iter().map(|(source, sheet)| Latest { in_use: vec![source], sheet });
    let mut latest = all.next()?;
    for other in all {
        let sources = [latest.in_use[0], other.in_use[0]];
        let dates = sources.map(Source::date);
        let totals = [&latest, &other].map(|it| balances(&it.sheet));
        let verdict = match dates {
            [Some(one), Some(other)] if one != other => Verdict::FirstStands,
            _ if totals[0] == totals[1] => Verdict::FirstStands,
            _ => {
                let totals = totals.map(|it| it.into_iter().flatten().sum::<Money>().decimal());
                question::ask(
                    &Pair { kind: SlotKind::BalanceSheet, sources, totals, may_add_up: true },
                    known,
                    log,
                )
            }
        };
        match verdict {
            Verdict::FirstStands | Verdict::Unknown => log.findings.push(replacement(sources[1], sources[0])),
            Verdict::SecondStands => {
                log.findings.push(replacement(sources[0], sources[1]));
                latest = other;
            }
            Verdict::Parts => latest.add(other),
        }
    }
    Some(latest)
}

fn balances(sheet: &BalanceSheet) -> [Option<Money>; 5] {
    [sheet.receivables, sheet.payables, sheet.inventory, sheet.cash, Some(sheet.total_debt())]
}

fn in_currency(source: &Source, sheet: &BalanceSheet, home: Currency) -> BalanceSheet {
    let round = |amount: Money| home.round(amount.decimal());
    let debt = |it: &Debt| Debt {
        amount: round(it.amount),
        origin: Origin { file: source.id, ..it.origin },
        ..it.clone()
    };
    BalanceSheet {
        as_of: source.date(),
        receivables: sheet.receivables.map(round),
        payables: sheet.payables.map(round),
        inventory: sheet.inventory.map(round),
        cash: sheet.cash.map(round),
        debt: sheet.debt.iter().map(debt).collect(),
    }
}

impl<'a> Latest<'a> {
    fn add(&mut self, other: Latest<'a>) {
        let add = |own: &mut Option<Money>, more: Option<Money>| {
            *own = own.iter().copied().chain(more).reduce(|a, b| a + b)
        };
        add(&mut self.sheet.receivables, other.sheet.receivables);
        add(&mut self.sheet.payables, other.sheet.payables);
        add(&mut self.sheet.inventory, other.sheet.inventory);
        add(&mut self.sheet.cash, other.sheet.cash);
        self.sheet.debt.extend(other.sheet.debt);
        self.in_use.extend(other.in_use);
    }
}
