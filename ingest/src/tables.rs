//! The small tables: monthly figures, bank accounts and orders.

use enum_map::EnumMap;
use foldhash::{HashMap, HashSet};
use wco_ledger::{
    Account, EntityMonth, FindingCode, Ledger, Level, MonthFigures, MonthKind, Names, Order, PartyId, Side,
};

use crate::assemble::Context;
use crate::field::Field;
use crate::log::{Kind, Log};
use crate::sheet::Sheet;
use crate::text::shown;

const MONTH_KINDS: &[(&str, MonthKind)] =
    &[("actual actuals", MonthKind::Actual), ("plan budget forecast", MonthKind::Plan)];
const ORDER_SIDES: &[(&str, Side)] =
    &[("sales sale", Side::Receivable), ("purchase purchases", Side::Payable)];

const UNFINISHED_MONTH: Kind = Kind {
    level: Level::Info,
    code: FindingCode::UnfinishedMonth,
    what: "These actual months end after the books' date and are left out",
    advice: "To forecast from one, give the whole month with kind plan.",
};
const NEGATIVE_MONTH: Kind = Kind {
    level: Level::Warning,
    code: FindingCode::NegativeMonth,
    what: "These months have negative revenue or costs",
    advice: "Both are normally written as positive figures.",
};
const REPEATED_ACCOUNT: Kind = Kind {
    level: Level::Warning,
    code: FindingCode::RepeatedAccount,
    what: "These accounts are listed more than once, and every balance counts",
    advice: "Keep one row for each account.",
};

pub fn financials(sheet: Option<&Sheet<'_>>, context: &Context<'_>, log: &mut Log) -> Vec<MonthFigures> {
    let rates = context.rates;
    let mut lines = HashMap::default();
    let columns = [Field::Month, Field::Kind, Field::Entity, Field::Revenue, Field::Cogs, Field::Purchases];
    let mut months =
        Sheet::collect(sheet, columns, log, |row, [month_column, kind, entity, amounts @ ..]| {
            let (month, kind) = (row.month(month_column), row.choice(kind, MONTH_KINDS));
            let [revenue, cogs, purchases] = amounts.map(|column| rates.money(row, column, rates.home));
            row.sound()?;
            let (month, revenue, cogs) = (month?, revenue?, cogs?);
            let has_ended = month.last_day() <= context.as_of;
            let kind = kind.unwrap_or(if has_ended { MonthKind::Actual } else { MonthKind::Plan });
            if kind == MonthKind::Actual && !has_ended {
                row.note(&UNFINISHED_MONTH, || month.to_string());
                return None;
            }
            let entity = row.string(entity).filter(|it| !WHOLE_GROUP.contains(&it.to_lowercase().as_str()));
            let line = *lines
                .entry((month, kind == MonthKind::Plan, entity.as_deref().map(str::to_lowercase)))
                .or_insert(row.origin.line);
            if line != row.origin.line {
                let advice = "keep one actual and one plan row for a month";
                return row.bad(month_column, format!("is also on line {line}; {advice}"));
            }
            if revenue.is_negative() || cogs.is_negative() || purchases.is_some_and(|it| it.is_negative()) {
                row.note(&NEGATIVE_MONTH, || month.to_string());
            }
            let entities = Vec::from_iter(entity.map(|entity| EntityMonth { entity, revenue, cogs }));
            Some(MonthFigures {
                month,
                kind,
                revenue,
                cogs,
                purchases,
                is_summed: !entities.is_empty(),
                entities,
                origin: row.origin,
            })
        });
    months.sort_by_key(|figures| (figures.month, figures.kind == MonthKind::Plan, figures.is_summed));
    months.dedup_by(join_entities);
    months
}

/// As an entity, these name the whole company.
const WHOLE_GROUP: [&str; 6] = ["total", "totals", "grand total", "group", "consolidated", "all"];

/// A month is its row with no entity, which comes first, or else the sum of its entities' rows.
fn join_entities(next: &mut MonthFigures, whole: &mut MonthFigures) -> bool {
    let is_same = (next.month, next.kind) == (whole.month, whole.kind);
    if is_same {
        whole.entities.append(&mut next.entities);
    }
    if is_same && whole.is_summed {
        (whole.revenue, whole.cogs) = (whole.revenue + next.revenue, whole.cogs + next.cogs);
        whole.purchases = whole.purchases.zip(next.purchases).map(|(sum, own)| sum + own);
    }
    is_same
}

pub fn accounts(sheet: Option<&Sheet<'_>>, context: &Context<'_>, log: &mut Log) -> Vec<Account> {
    let mut seen = HashSet::default();
    let columns = [
        Field::Account,
        Field::Currency,
        Field::Balance,
        Field::Minimum,
        Field::Restricted,
        Field::Bank,
        Field::Entity,
        Field::Iban,
        Field::Bic,
    ];
    Sheet::collect(sheet, columns, log, |row, [name, currency, balance, minimum, restricted, texts @ ..]| {
        let (name, currency) = (row.name(name).map(str::to_owned), context.rates.currency(row, currency));
        let [balance, minimum] = [balance, minimum].map(|column| context.rates.both(row, column, currency));
        let (restricted, texts) = (row.flag(restricted), texts.map(|column| row.string(column)));
        let (name, (held, balance), (held_minimum, minimum)) = (name?, balance?, minimum.unzip());
        if !seen.insert((name.clone(), currency, texts.clone())) {
            row.note(&REPEATED_ACCOUNT, || shown(&name));
        }
        let [bank, entity, iban, bic] = texts;
        Some(Account {
            name,
            balance,
            minimum,
            held,
            held_minimum,
            restricted,
            currency,
            bank,
            entity,
            iban,
            bic,
            origin: row.origin,
        })
    })
}

/// A party is spelt as in its side's ledger, or else as in its first order.
pub fn orders(
    sheet: Option<&Sheet<'_>>,
    ledgers: EnumMap<Side, Option<&Ledger>>,
    context: &Context<'_>,
    log: &mut Log,
) -> Vec<Order> {
    let (mut known_terms, mut new_parties) = (HashMap::default(), Names::<PartyId>::default());
    let columns = [
        Field::Side,
        Field::Order,
        Field::Party,
        Field::Date,
        Field::Currency,
        Field::OpenAmount,
        Field::Terms,
        Field::Entity,
        Field::Sku,
    ];
    Sheet::collect(
        sheet,
        columns,
        log,
        |row, [side, number, party, date, currency, open, terms, entity, sku]| {
            let (side, party, date) = (row.choice(side, ORDER_SIDES), row.text(party), row.date(date));
            let currency = context.rates.currency(row, currency);
            let open = context.rates.money(row, open, currency);
            let terms = row.text(terms).and_then(|text| {
                known_terms.entry(text.to_owned()).or_insert_with(|| context.terms.read(text, row)).clone()
            });
            let (number, entity, origin) = (row.raw(number).to_owned(), row.string(entity), row.origin);
            let (side, party) = (side?, party?);
            let known = ledgers[side].and_then(|it| Some(it.parties.name(it.parties.find(party)?)));
            let first = new_parties.intern(party);
            Some(Order {
                side,
                number,
                party: known.unwrap_or(new_parties.name(first)).to_owned(),
                sku: row.string(sku),
                date: date?,
                open: open?,
                terms,
                currency,
                entity,
                origin,
            })
        },
    )
}
