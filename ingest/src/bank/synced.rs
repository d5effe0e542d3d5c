//! A sync's bank transactions, which stand for the accounts and days that the bank's own statements do not cover.

use std::ops::RangeInclusive;

use foldhash::HashMap;
use rust_decimal::{Decimal, dec};
use wco_ledger::{Account, Books, Date, Finding, FindingCode, Movement, Statement, words};

use super::accounts::{Downloads, Filed};
use crate::source::plain_words;
use crate::synced::BANK_FILE;
use crate::text::quoted;

/// A ledger and a bank may date one payment this far apart. It is under a week, so that weekly payments stay apart.
const CLEARING_DAYS: i32 = 6;
/// Two runs of one payroll differ by no more than this share.
const ALIKE: Decimal = dec!(0.25);

/// What the ledger calls the bank's lines of each day and amount.
type Texts = HashMap<(Date, Decimal), Vec<String>>;
type Habits = HashMap<Vec<String>, Vec<(Decimal, String)>>;

/// Beside the bank's own statements they wait until it is known which account each of those is of.
pub fn set_aside(statements: &mut Vec<Filed>) -> Vec<Filed> {
    let has_own = statements.iter().any(|it| it.name != BANK_FILE && !it.statement.is_card);
    statements.extract_if(.., |it| has_own && it.name == BANK_FILE).collect()
}

/// Adds what the bank does not show to its account's statements. An account that has none goes last.
pub fn fill_in(downloads: &mut Vec<Downloads>, synced: Vec<Filed>, accounts: &[Account]) {
    for filed in synced {
        let Some(account) = accounts.iter().find(|it| filed.statement.is_of(it)) else { continue };
        let is_own = |it: &Downloads| !it.last().statement.is_card && it.last().statement.is_of(account);
        let Some(at) = downloads.iter().position(is_own) else {
            downloads.extend(Downloads::of(vec![filed]));
            continue;
        };
        let own: Vec<_> = downloads
            .iter()
            .filter(|it| is_own(it))
            .flat_map(Downloads::files)
            .map(|it| &it.statement)
            .collect();
        let (left, texts) = paired(&filed.statement, &own);
        let habits = habits(&own, &texts);
        let part = |statement| Filed { file: filed.file, name: filed.name.clone(), statement };
        let parts = uncovered(&filed.statement, left, &own).into_iter().map(part).collect();
        if let Some(mut parts) = Downloads::of(parts) {
            let own = downloads.iter_mut().filter(|it| is_own(it)).flat_map(|it| &mut it.all);
            own.for_each(|it| word_as_booked(&mut it.statement, &texts, &habits));
            parts.rename(downloads[at].name());
            downloads[at].join(parts);
        }
    }
}

/// One for each stretch of days before, between and after those of `own`.
fn uncovered(synced: &Statement, mut left: Vec<Movement>, own: &[&Statement]) -> Vec<Statement> {
    let periods: Vec<RangeInclusive<Date>> =
        own.iter().filter_map(|it| Some(it.first_day()?..=it.last_day()?)).collect();
    let is_covered = |day: &Date| periods.iter().any(|it| it.contains(day));
    let next_covered = |day: Date| periods.iter().map(|it| *it.start()).filter(|start| *start > day).min();
    left.retain(|it| !is_covered(&it.date));
    left.sort_by_key(|it| it.date);
    let part = |movements: &[Movement]| {
        let closed_on = next_covered(movements.first()?.date)
            .map(|day| day - 1)
            .into_iter()
            .chain(synced.last_day())
            .min()?;
        let (closing, net) =
            (synced.balance_on(closed_on), movements.iter().map(|it| it.amount).sum::<Decimal>());
        Some(Statement {
            account: synced.account.clone(),
            currency: synced.currency.clone(),
            opening: closing.map(|it| it - net),
            closing,
            closed_on: Some(closed_on),
            movements: movements.to_vec(),
            is_card: false,
            line: synced.line,
        })
    };
    left.chunk_by(|one, next| next_covered(one.date) == next_covered(next.date)).filter_map(part).collect()
}

/// Each of the bank's lines stands for one entry of its amount, the nearest in time. So a cheque that was booked
/// before the bank's first day, and cleared after it, counts once. It gives the entries that are left too.
fn paired(synced: &Statement, own: &[&Statement]) -> (Vec<Movement>, Texts) {
    let mut lines = HashMap::<_, usize>::default();
    for statement in own {
        let mut counts = HashMap::<_, usize>::default();
        // Two downloads may hold one line.
        for it in &statement.movements {
            let count = counts.entry((it.date, it.amount)).and_modify(|it| *it += 1).or_insert(1);
            let most = lines.entry((it.date, it.amount)).or_default();
            *most = (*most).max(*count);
        }
    }
    let (mut left, mut texts) = (synced.movements.clone(), Texts::default());
    for days in (0..=CLEARING_DAYS).flat_map(|days| [days, -days]) {
        left.retain(|it| {
            let line = (it.date + days, it.amount);
            let Some(free) = lines.get_mut(&line).filter(|count| **count > 0) else { return true };
            *free -= 1;
            texts.entry(line).or_default().push(it.text.clone());
            false
        });
    }
    (left, texts)
}

/// For each of the bank's wordings, the amounts that the ledger has booked under it, with its text for each.
fn habits(own: &[&Statement], texts: &Texts) -> Habits {
    let mut habits = Habits::default();
    for it in own.iter().flat_map(|it| &it.movements) {
        let booked = texts.get(&(it.date, it.amount)).into_iter().flatten();
        habits.entry(plain_words(&it.text)).or_default().extend(booked.map(|text| (it.amount, text.clone())));
    }
    habits.retain(|words, booked| {
        !words.is_empty() && booked.windows(2).all(|pair| plain_words(&pair[0].1) == plain_words(&pair[1].1))
    });
    habits
}

/// A routine payment is known by its text, and under the ledger's and then the bank's it would be forecast twice.
/// The bank's own words stay in the reference, where rules and transfers' ids are still found.
fn word_as_booked(statement: &mut Statement, texts: &Texts, habits: &Habits) {
    let mut unused: HashMap<_, _> = texts.iter().map(|(line, texts)| (*line, texts.iter())).collect();
    for it in &mut statement.movements {
        let booked = unused.get_mut(&(it.date, it.amount)).and_then(Iterator::next);
        // A line that is not posted yet takes the text of those like it that are.
        let booked = booked.or_else(|| {
            let mut alike = habits.get(&plain_words(&it.text))?.iter();
            alike
                .find(|(amount, _)| (*amount - it.amount).abs() <= amount.abs() * ALIKE)
                .map(|(_, text)| text)
        });
        if let Some(booked) = booked.filter(|text| !text.is_empty()) {
            let own = std::mem::replace(&mut it.text, booked.clone());
            it.reference = super::joined([own.as_str(), &it.reference]);
        }
    }
}

/// QuickBooks gives no transactions of a foreign account, and the other accounts' must not pass for all.
pub fn unseen(books: &Books) -> Option<Finding> {
    books.files.iter().find(|it| *it == BANK_FILE)?;
    let foreign = books.accounts.iter().filter(|it| !it.restricted && it.currency != books.currency());
    let unseen = foreign.filter(|account| !books.statements.iter().any(|it| it.is_of(account)));
    let names: Vec<_> = unseen.map(|it| quoted(&it.name)).collect();
    let message = format!(
        "The sync brought no transactions of {}, so the forecast may lack what is paid or received there. Put the bank's own statements in the folder.",
        words::list(&names)
    );
    (!names.is_empty()).then(|| Finding::warning(FindingCode::StatementsPartial, message))
}
