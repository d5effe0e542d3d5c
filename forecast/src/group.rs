//! Cash and the cycle by entity and currency, and for the group with what it owes itself taken out.

use std::collections::{BTreeMap, BTreeSet};

use enum_map::EnumMap;
use wco_ledger::{Books, EntityId, Finding, FindingCode, Id, Money, Names, Side, words};
use wco_report::{Cycle, EntityCurrency, EntityTotal, Group, Mismatch};

use crate::RunRate;

const NO_ENTITY: &str = "No entity";
const NAMED_DOCUMENTS: usize = 10;

/// None for one entity that deals in one currency.
pub fn group(books: &Books) -> Option<Group> {
    let entities = books.entities();
    let positions = positions(books, &entities);
    if positions.len() < 2 && entities.len() < 2 {
        return None;
    }
    let name = |entity: Option<EntityId>| entity.map_or(NO_ENTITY, |it| entities.name(it));
    let known = entities.iter().map(|(id, _)| Some(id)).chain([None]).filter(|_| entities.len() > 1);
    let totals = known.map(|entity| total(books, &entities, entity, name(entity), &positions));
    let totals: Vec<_> = totals.filter(|it| it.entity != NO_ENTITY || it.has_balance()).collect();
    let claims = claims(books, &entities);
    let [due_from, due_to] = Side::BOTH.map(|side| books.intercompany.balance(side));
    let mismatch = |(&(creditor, debtor), sides): (_, &EnumMap<Side, BTreeMap<&str, Money>>)| {
        let [receivable, payable] = Side::BOTH.map(|side| sides[side].values().copied().sum::<Money>());
        let numbers: BTreeSet<_> = sides
            .values()
            .flat_map(|it| it.keys())
            .filter(|it| sides[Side::Receivable].get(*it) != sides[Side::Payable].get(*it))
            .collect();
        (receivable != payable).then(|| Mismatch {
            creditor: name(creditor).to_owned(),
            debtor: name(debtor).to_owned(),
            receivable,
            payable,
            documents: numbers.into_iter().take(NAMED_DOCUMENTS).map(ToString::to_string).collect(),
        })
    };
    Some(Group {
        consolidated: consolidated(books, &positions, [due_from, due_to]),
        eliminated_receivables: due_from,
        eliminated_payables: due_to,
        mismatches: claims.iter().filter_map(mismatch).collect(),
        entities: totals,
        positions,
    })
}

pub fn group_findings(books: &Books, group: Option<&Group>) -> Vec<Finding> {
    let entities = books.entities();
    let money = |it| words::exact_money(it, books.currency());
    let unknown = books.settings.intercompany.iter().filter(|(_, entity)| entities.find(entity).is_none());
    let unknown = unknown.map(|(party, entity)| {
        let message = format!(
            "[intercompany] takes {party} to be {entity}, so its documents are left out, but no table names that entity. Check its spelling."
        );
        Finding::warning(FindingCode::UnknownEntity, message)
    });
    let mismatches = group.into_iter().flat_map(|it| &it.mismatches).map(|it| {
        let message = format!(
            "{} shows {} due from {}, which shows {} due to it. Agree the two ledgers.",
            it.creditor,
            money(it.receivable),
            it.debtor,
            money(it.payable)
        );
        Finding::warning(FindingCode::IntercompanyMismatch, message)
    });
    unknown.chain(mismatches).chain(short_month(books)).chain(lone_entities(books, group)).collect()
}

/// A month that is summed from fewer entities than the one before understates the run rate.
fn short_month(books: &Books) -> Option<Finding> {
    let summed = || books.financials.iter().filter(|it| it.is_summed);
    let (month, lacking) = summed()
        .zip(summed().skip(1))
        .filter_map(|(before, row)| {
            let is_kept = |name: &str| row.entities.iter().any(|it| it.entity.eq_ignore_ascii_case(name));
            Some((row.month, before.entities.iter().find(|it| !is_kept(&it.entity))?))
        })
        .last()?;
    let message = format!(
        "The financials have no row for {} in {month}, so that month is the sum of the other entities. Add the row, with zeros if it had no business.",
        lacking.entity
    );
    Some(Finding::warning(FindingCode::EntityMonthMissing, message))
}

/// One with stock or monthly figures, and with no cash and no open document, is probably another spelling.
fn lone_entities(books: &Books, group: Option<&Group>) -> Option<Finding> {
    let group = group?;
    let has_position = |name: &str| group.positions.iter().any(|it| it.entity == name);
    let entities = books.entities();
    let (placed, lone): (Vec<_>, Vec<_>) =
        entities.iter().map(|(_, name)| name.to_owned()).partition(|it| has_position(it));
    let message = format!(
        "No account or open document belongs to {}, while some belong to {}. If these are the same entities, spell them alike.",
        words::list(&lone),
        words::list(&placed)
    );
    (!lone.is_empty() && !placed.is_empty()).then(|| Finding::warning(FindingCode::UnknownEntity, message))
}

fn positions(books: &Books, entities: &Names<EntityId>) -> Vec<EntityCurrency> {
    let mut rows = BTreeMap::new();
    let unnamed = if entities.len() > 1 { NO_ENTITY } else { books.settings.name.as_str() };
    let rate = RunRate::of(books);
    let place = |entity: Option<&str>| entity.and_then(|it| entities.find(it)).filter(|_| entities.len() > 1);
    let empty = |entity: Option<EntityId>, currency| {
        EntityCurrency::empty(entity.map_or(unnamed, |it| entities.name(it)), currency)
    };
    for account in books.accounts.iter().filter(|it| !it.restricted) {
        let entity = place(account.entity.as_deref());
        let row =
            rows.entry((entity, account.currency.code())).or_insert_with(|| empty(entity, account.currency));
        (row.cash, row.cash_in_currency) = (row.cash + account.balance, row.cash_in_currency + account.held);
    }
    for (side, ledger) in Side::BOTH.into_iter().filter_map(|side| Some((side, books.ledger(side)?))) {
        let places: Vec<_> = ledger.entities.iter().map(|(_, name)| place(Some(name))).collect();
        for document in books.all_documents(side).filter(|it| !it.open.is_zero()) {
            let entity = document.entity.and_then(|it| places[it.index()]);
            let row = rows
                .entry((entity, document.currency.code()))
                .or_insert_with(|| empty(entity, document.currency));
            *(if side == Side::Receivable { &mut row.receivables } else { &mut row.payables }) +=
                document.open;
        }
    }
    let with_days = |row: EntityCurrency| {
        let Cycle { dso, dpo, .. } = rate.cycle(books, [Some(row.receivables), None, Some(row.payables)]);
        EntityCurrency { dso, dpo, ..row }
    };
    rows.into_values().map(with_days).collect()
}

fn stock(books: &Books, is_wanted: impl Fn(Option<&str>) -> bool) -> Option<Money> {
    let stock = books.stock.as_ref()?;
    let items =
        stock.items.iter().filter(|it| is_wanted(it.entity.map(|entity| stock.entities.name(entity))));
    Some(items.map(|it| books.currency().round(it.on_hand * it.unit_cost)).sum())
}

fn totals_of<'a>(
    books: &Books,
    name: &str,
    rows: impl Iterator<Item = &'a EntityCurrency> + Clone,
) -> EntityTotal {
    let sum = |amount: fn(&EntityCurrency) -> Money| rows.clone().map(amount).sum();
    EntityTotal {
        entity: name.to_owned(),
        cash: books.opening_cash().map(|_| sum(|it| it.cash)),
        receivables: books.receivables.as_ref().map(|_| sum(|it| it.receivables)),
        payables: books.payables.as_ref().map(|_| sum(|it| it.payables)),
        stock: None,
        ccc: Cycle::default(),
    }
}

/// An entity's own books, with what it owes and is owed within the group.
fn total(
    books: &Books,
    entities: &Names<EntityId>,
    entity: Option<EntityId>,
    name: &str,
    positions: &[EntityCurrency],
) -> EntityTotal {
    let is_own = |name: Option<&str>| name.and_then(|it| entities.find(it)) == entity;
    let is_stock_divided = books.stock.as_ref().is_some_and(|it| !it.entities.is_empty());
    let own = totals_of(books, name, positions.iter().filter(|it| it.entity == name));
    let stock = stock(books, is_own).filter(|_| is_stock_divided || entity.is_none());
    let months: Vec<_> = books
        .recent_months()
        .filter_map(|it| it.entities.iter().find(|it| is_own(Some(&it.entity))))
        .collect();
    let mean = |total: Money| total.decimal().checked_div(months.len().into());
    let revenue = mean(months.iter().map(|it| it.revenue).sum());
    let cogs = mean(months.iter().map(|it| it.cogs).sum());
    let rate = RunRate { revenue, cogs, purchases: None, months: months.len() };
    EntityTotal { ccc: rate.cycle(books, [own.receivables, stock, own.payables]), stock, ..own }
}

fn consolidated(books: &Books, positions: &[EntityCurrency], [due_from, due_to]: [Money; 2]) -> EntityTotal {
    let whole = totals_of(books, "Consolidated", positions.iter());
    let rate = RunRate::of(books);
    let stock = stock(books, |_| true);
    let (receivables, payables) =
        (whole.receivables.map(|it| it - due_from), whole.payables.map(|it| it - due_to));
    EntityTotal {
        ccc: rate.cycle(books, [receivables, stock, payables]),
        receivables,
        payables,
        stock,
        ..whole
    }
}

/// By creditor and debtor: what each one's ledger shows open, by document.
type Claims<'a> = BTreeMap<(Option<EntityId>, Option<EntityId>), EnumMap<Side, BTreeMap<&'a str, Money>>>;

fn claims<'a>(books: &'a Books, entities: &Names<EntityId>) -> Claims<'a> {
    let mut claims = Claims::new();
    for (side, ledger) in Side::BOTH.into_iter().filter_map(|side| Some((side, books.ledger(side)?))) {
        for document in books.intercompany.open(side) {
            let other = books.intercompany.parties[side].get(&document.party).copied().flatten();
            let own = document.entity.and_then(|it| entities.find(ledger.entities.name(it)));
            let pair = if side == Side::Receivable { (own, other) } else { (other, own) };
            *claims.entry(pair).or_default()[side].entry(&document.number).or_default() += document.open;
        }
    }
    claims
}
