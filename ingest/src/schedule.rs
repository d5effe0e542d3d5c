//! The schedule: cash that moves outside the ledgers.

use std::collections::BTreeMap;

use foldhash::HashMap;
use wco_ledger::{Account, FindingCode, Id, Level, Repeat, ScheduledItem, reads_as_cost, words};
use wco_report::{Choice, Question};

use crate::assemble::Context;
use crate::field::Field;
use crate::log::{Kind, Log};
use crate::sheet::Sheet;
use crate::text::{quoted, shown};

const REPEATS: &[(&str, Option<Repeat>)] = &[
    ("weekly every_week", Some(Repeat::Weekly)),
    ("fortnightly biweekly every_two_weeks every_2_weeks", Some(Repeat::Fortnightly)),
    ("semimonthly twice_monthly twice_a_month", Some(Repeat::Semimonthly)),
    ("monthly every_month", Some(Repeat::Monthly)),
    ("quarterly every_quarter", Some(Repeat::Quarterly)),
    ("yearly annually annual every_year", Some(Repeat::Yearly)),
    ("once never no one_off one_time", None),
];

const UNKNOWN_ACCOUNT: Kind = Kind {
    level: Level::Warning,
    code: FindingCode::UnknownAccount,
    what: "These scheduled items name an account that is not in the books, and count against free cash",
    advice: "Use a name from accounts.csv.",
};
const RESTRICTED_ACCOUNT: Kind = Kind {
    level: Level::Warning,
    code: FindingCode::RestrictedAccount,
    what: "These scheduled items are on a restricted account, so the forecast leaves them out",
    advice: "If one moves free cash, name that account instead.",
};

const POSITIVE_COST: Kind = Kind {
    level: Level::Warning,
    code: FindingCode::PositiveCost,
    what: "These scheduled items read as costs and have no minus sign, so they count as you answered",
    advice: "Write cash going out with a minus sign, and give cash coming in the category `income`.",
};
const ODD_MOVABLE: Kind = Kind {
    level: Level::Warning,
    code: FindingCode::MovableUnread,
    what: "These answers under `movable` are neither yes nor no, so those payments are not moved",
    advice: "Write yes or no.",
};

pub fn read(
    sheet: Option<&Sheet<'_>>,
    accounts: &[Account],
    context: &Context<'_>,
    log: &mut Log,
) -> Vec<ScheduledItem> {
    let mut items = as_written(sheet, accounts, context, log);
    let mut positive_costs = BTreeMap::<_, Vec<_>>::new();
    for item in items.iter_mut().filter(|it| it.amount.is_positive()) {
        if reads_as_cost([&item.name, item.category.as_deref().unwrap_or_default()]) {
            positive_costs.entry(shown(&item.name).to_lowercase()).or_default().push(item);
        }
    }
    positive_costs.into_iter().for_each(|(name, alike)| settle_sign(&name, alike, context, log));
    items
}

/// A cost that is typed without its minus sign would count as cash coming in.
fn settle_sign(name: &str, alike: Vec<&mut ScheduledItem>, context: &Context<'_>, log: &mut Log) {
    const OUT: &str = "out";
    let Some(first) = alike.first() else { return };
    let question = Question {
        id: format!("direction of: {name}"),
        file: context.files[first.origin.file.index()].clone(),
        text: format!(
            "Does {} go out or come in? It reads as a cost, and has no minus sign on {}. Give any that is a refund the category `income`.",
            quoted(&first.name),
            words::count(alike.len(), "row")
        ),
        amount: Some(alike.iter().map(|it| it.amount).sum()),
        choices: vec![Choice::new("in", "It comes in"), Choice::new(OUT, "It goes out")],
    };
    let goes_out = context.answers.ask(question, log) == Some(OUT);
    for item in alike {
        let subject = || format!("{} {}", shown(&item.name), if goes_out { "goes out" } else { "comes in" });
        log.note(&POSITIVE_COST, &context.files[item.origin.file.index()], item.origin.line, subject);
        item.amount = if goes_out { -item.amount } else { item.amount };
    }
}

fn as_written(
    sheet: Option<&Sheet<'_>>,
    accounts: &[Account],
    context: &Context<'_>,
    log: &mut Log,
) -> Vec<ScheduledItem> {
    // Of two accounts with one name, a free one is meant.
    let mut known = HashMap::default();
    for account in accounts {
        let first = known.entry(account.name.to_lowercase()).or_insert(account);
        if first.restricted {
            *first = account;
        }
    }
    let columns = [
        Field::Name,
        Field::Currency,
        Field::Amount,
        Field::Date,
        Field::Repeat,
        Field::Until,
        Field::Category,
        Field::Account,
        Field::Movable,
    ];
    Sheet::collect(
        sheet,
        columns,
        log,
        |row, [name, currency, amount, date, repeat, end, category, account, movable]| {
            let (name, currency) = (row.string(name), context.rates.currency(row, currency));
            let (amount, first) = (context.rates.money(row, amount, currency), row.date(date));
            let (repeat, until) = (row.choice(repeat, REPEATS).flatten(), row.date(end));
            let (name, amount, first, written) = (name?, amount?, first?, row.string(account));
            if until.is_some_and(|until| until < first) {
                return row.bad(end, format!("is before the first date, {first}; correct one of them"));
            }
            let account = written.as_ref().and_then(|written| known.get(&written.to_lowercase()));
            let restricted = account.is_some_and(|account| account.restricted);
            let warnings = [
                (&UNKNOWN_ACCOUNT, written.is_some() && account.is_none() && !known.is_empty()),
                (&RESTRICTED_ACCOUNT, restricted),
            ];
            for (kind, _) in warnings.into_iter().filter(|(_, applies)| *applies) {
                row.note(kind, || shown(&name));
            }
            let account = account.map(|account| account.name.clone()).or(written);
            let (category, origin) = (row.text(category).map(str::to_lowercase), row.origin);
            Some(ScheduledItem {
                name,
                amount,
                first,
                repeat,
                until,
                category,
                account,
                restricted,
                movable: row.unless_unreadable(movable, &ODD_MOVABLE, |row, it| Some(row.flag(it)))
                    == Some(true),
                currency,
                origin,
            })
        },
    )
}
