//! Sorts statements into accounts, so that downloads of one account join and those of two do not.

use std::collections::BTreeMap;

use foldhash::HashSet;
use rust_decimal::Decimal;
use wco_ledger::{Date, Finding, FindingCode, Statement, words};
use wco_report::{Choice, Question};

use super::accounts::{Downloads, Filed};
use crate::log::Log;
use crate::source::{Source, names_a_month, plain_words};
use crate::text::quoted;
use crate::versions::{Known, question};

const SAME: &str = "same";
const DIFFERENT: &str = "different";
/// Words in a name that say which account it is: the one for everyday business, or another.
const EVERYDAY_WORDS: [&str; 6] = ["checking", "chequing", "current", "operating", "main", "giro"];
const PURPOSE_WORDS: [&str; 8] =
    ["savings", "payroll", "reserve", "deposit", "tax", "escrow", "sweep", "tagesgeld"];
/// A bank may show no more of a number than this.
const SHOWN_DIGITS: usize = 4;

/// How sure it is that two sets of statements are of one account, the surest last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Link {
    Different,
    Unknown,
    NamedAlike,
    Proved,
}

/// Each account's statements, the oldest first and all under one name.
pub fn by_account(all: Vec<Filed>, known: Known<'_>, log: &mut Log) -> Vec<Downloads> {
    let mut groups = BTreeMap::<_, Vec<Filed>>::new();
    for mut filed in all {
        if filed.statement.currency.is_empty() {
            filed.statement.currency = known.home.to_string();
        }
        let number = number(&filed.statement);
        let file = number.is_empty().then_some(filed.file);
        groups.entry((file, number, filed.statement.currency.to_uppercase())).or_default().push(filed);
    }
    let mut groups: Vec<_> = groups.into_values().filter_map(Downloads::of).collect();
    groups.sort_by_key(|it| (!it.is_numbered, it.first_day(), it.last_day()));
    let mut accounts = Vec::<Downloads>::new();
    // What is proved comes first, since a third download may close the gap between two.
    for least in [Link::Proved, Link::Proved, Link::NamedAlike, Link::Unknown] {
        for group in std::mem::take(&mut groups) {
            match find(&accounts, &group, least, known, log) {
                Some(at) => accounts[at].join(group),
                None => accounts.push(group),
            }
        }
        groups = std::mem::take(&mut accounts);
    }
    name(&mut groups, known, log);
    groups.sort_by(|one, other| one.name().cmp(other.name()));
    groups
}

/// The account that `group` is of, if it is one of these.
fn find(
    accounts: &[Downloads],
    group: &Downloads,
    least: Link,
    known: Known<'_>,
    log: &mut Log,
) -> Option<usize> {
    let links: Vec<_> = accounts.iter().map(|account| link(account, group, known)).collect();
    let best = links.iter().copied().max().filter(|best| *best >= least)?;
    let candidates: Vec<_> = (0..accounts.len()).filter(|at| links[*at] == best).collect();
    match (best, &candidates[..]) {
        (Link::Proved, [first, ..]) | (Link::NamedAlike, [first]) => Some(*first),
        _ => candidates.into_iter().find(|at| is_said_to_be_same(&accounts[*at], group, known, log)),
    }
}

fn link(one: &Downloads, other: &Downloads, known: Known<'_>) -> Link {
    let [earlier, later] = if one.last_day() <= other.last_day() { [one, other] } else { [other, one] };
    let [before, after] = [&earlier.last().statement, &later.first().statement];
    if !before.currency.eq_ignore_ascii_case(&after.currency) || before.is_card != after.is_card {
        return Link::Different;
    }
    let are_numbered = one.is_numbered && other.is_numbered;
    if are_numbered && !are_one_number(one, other) {
        return Link::Different;
    }
    match agree(earlier, later) {
        Some(true) => return Link::Proved,
        // A download may end in the middle of a day.
        Some(false) if later.first_day() < earlier.last_day() || earlier.first_day() == later.last_day() => {
            return Link::Different;
        }
        _ if before.closing.is_some() && before.closing == opening(after) => return Link::Proved,
        _ if are_numbered => return Link::NamedAlike,
        _ => {}
    }
    let sources = [earlier.last(), later.first()].map(|it| known.source(it.file));
    let has_balances = before.closing.is_some() && after.closing.is_some();
    by_names(sources, [before, after]).unwrap_or_else(|| {
        let are_of_one_time = sources[0].file == sources[1].file || overlap(one, other);
        // Without two balances, no cash can be counted twice.
        if are_of_one_time || !has_balances { Link::Different } else { Link::Unknown }
    })
}

/// Whether some statement of each covers one day.
fn overlap(one: &Downloads, other: &Downloads) -> bool {
    let others = other.periods();
    one.periods().iter().any(|own| others.iter().any(|it| it.start() <= own.end() && own.start() <= it.end()))
}

/// The words of a name that say what an account is kept for, if that is not everyday business.
pub fn purposes(name: &str) -> Vec<String> {
    plain_words(name).into_iter().filter(|word| PURPOSE_WORDS.contains(&word.as_str())).collect()
}

fn is_dated(source: &Source) -> bool {
    source.named_on.is_some() || names_a_month(&source.stem())
}

/// What the files' names and headings say, if they say anything.
fn by_names(sources: [&Source; 2], statements: [&Statement; 2]) -> Option<Link> {
    let [one, other] = sources;
    let names = sources.map(|source| plain_words(&source.stem()));
    let kinds = names.clone().map(|mut words| {
        words.retain(|word| EVERYDAY_WORDS.iter().chain(&PURPOSE_WORDS).any(|known| known == word));
        words
    });
    let names_its_number = |source: &Source, statement: &Statement| {
        let number = number(statement);
        let end = number.get(number.len().saturating_sub(SHOWN_DIGITS)..).unwrap_or_default();
        end.len() == SHOWN_DIGITS && source.label().split(' ').any(|word| word.ends_with(end))
    };
    let has_no_number =
        |source: &Source| source.label().matches(|it: char| it.is_ascii_digit()).count() < SHOWN_DIGITS;
    let are_of_two_kinds = kinds.iter().all(|it| !it.is_empty()) && kinds[0] != kinds[1];
    let are_of_one_kind =
        !kinds[0].is_empty() && names[0] == names[1] && sources.into_iter().all(has_no_number);
    let differ_by_date = one.is_named_like(other) && sources.into_iter().any(is_dated);
    let were_saved_together =
        one.named_on.is_some() && one.named_on == other.named_on && !one.is_named_like(other);
    let are_of_two_banks = sources.iter().all(|it| !it.columns.is_empty()) && one.columns != other.columns;
    match () {
        () if are_of_two_kinds || were_saved_together => Some(Link::Different),
        () if names_its_number(one, statements[1]) || names_its_number(other, statements[0]) => {
            Some(Link::NamedAlike)
        }
        () if differ_by_date || are_of_one_kind => Some(Link::NamedAlike),
        () => are_of_two_banks.then_some(Link::Different),
    }
}

/// Whether they show the same movements on the days that both cover. None if there are no such days.
fn agree(earlier: &Downloads, later: &Downloads) -> Option<bool> {
    let periods = [earlier, later].map(Downloads::periods);
    let is_in_both = |day: &Date| periods.iter().all(|own| own.iter().any(|period| period.contains(day)));
    let steps = |account: &Downloads| -> Vec<Step> {
        account.all.iter().flat_map(|it| steps(&it.statement)).filter(|it| is_in_both(&it.date)).collect()
    };
    let [own, others] = [earlier, later].map(steps);
    let last_day = own.iter().chain(&others).map(|it| it.date).max()?;
    let has_balances = own.iter().chain(&others).all(|it| it.balance.is_some());
    let key = |it: &Step| (it.date, it.amount, it.balance.filter(|_| has_balances));
    let known: HashSet<_> = own.iter().map(key).collect();
    let common = others.iter().filter(|it| known.contains(&key(it))).count();
    // Two formats may list one day's movements in different orders.
    let close = |account: &Downloads| account.statement_at(last_day)?.statement.balance_on(last_day);
    let closes_alike = close(earlier).is_some_and(|it| !it.is_zero()) && close(earlier) == close(later);
    Some(closes_alike || (common > 0 && (has_balances || common * 2 >= own.len().min(others.len()))))
}

struct Step {
    date: Date,
    amount: Decimal,
    /// After it.
    balance: Option<Decimal>,
}

fn steps(statement: &Statement) -> impl Iterator<Item = Step> {
    statement.movements.iter().scan(opening(statement), |balance, movement| {
        *balance = balance.map(|before| before + movement.amount);
        Some(Step { date: movement.date, amount: movement.amount, balance: *balance })
    })
}

pub fn opening(statement: &Statement) -> Option<Decimal> {
    statement.opening.or(statement.closing.map(|closing| closing - statement.net()))
}

/// Every balance that it shows.
pub fn balances(statement: &Statement) -> impl Iterator<Item = Decimal> {
    steps(statement).filter_map(|step| step.balance).chain(opening(statement)).chain(statement.closing)
}

fn number(statement: &Statement) -> String {
    statement
        .account
        .chars()
        .filter(|it| it.is_alphanumeric() || *it == '*')
        .flat_map(char::to_uppercase)
        .collect()
}

/// One may be masked, or be the other within an IBAN.
fn are_one_number(one: &Downloads, other: &Downloads) -> bool {
    let mut numbers = [one, other].map(|it| number(&it.last().statement));
    numbers.sort_by_key(|it| it.trim_start_matches(['*', 'X']).len());
    let [short, long] = numbers;
    let end = short.trim_start_matches(['*', 'X']);
    let is_part = end.len() < short.len() || long.starts_with(char::is_alphabetic);
    is_part && end.len() >= SHOWN_DIGITS && long.ends_with(end)
}

fn is_said_to_be_same(account: &Downloads, group: &Downloads, known: Known<'_>, log: &mut Log) -> bool {
    let sources = [account.last(), group.first()].map(|it| known.source(it.file));
    let id = question::id("bank account", sources);
    if let Some(answer @ (SAME | DIFFERENT)) = question::earlier_answer(&id, known.answers) {
        return answer == SAME;
    }
    let earlier = if account.last_day() <= group.last_day() { account } else { group };
    let question = Question {
        id,
        file: sources[1].file.clone(),
        text: format!(
            "{} and {} are statements with days missing between them, and they do not show whether they are of one account. Are they?",
            quoted(&sources[0].name),
            quoted(&sources[1].name)
        ),
        amount: earlier.last().statement.closing.map(|it| known.home.round(it.abs())),
        choices: vec![
            Choice::new(SAME, "One account, so the later balance is the cash"),
            Choice::new(DIFFERENT, "Two accounts, so add their balances"),
        ],
    };
    known.answers.ask(question, log) == Some(SAME)
}

/// An account with no number is called by its first file, less the date, so that it keeps its name next week.
fn name(accounts: &mut [Downloads], known: Known<'_>, log: &mut Log) {
    let label = |account: &Downloads| known.source(account.first().file).label();
    let labels: Vec<_> =
        accounts.iter().filter(|it| !it.is_numbered).map(|it| label(it).to_lowercase()).collect();
    let mut unnamed = Vec::new();
    for account in accounts.iter_mut() {
        let source = known.source(account.first().file);
        let is_plain = labels.iter().filter(|it| **it == label(account).to_lowercase()).count() == 1;
        let numbers = account.all.iter().map(|it| &it.statement.account);
        let name = match numbers.max_by_key(|it| it.replace(['*', 'X', 'x'], "").len()) {
            Some(number) if account.is_numbered => number.clone(),
            _ if is_plain && is_dated(source) && !label(account).is_empty() => label(account),
            _ => source.stem(),
        };
        unnamed.extend(
            (!account.is_numbered && account.last().statement.closing.is_some())
                .then(|| quoted(&source.name)),
        );
        account.rename(&name);
    }
    if !unnamed.is_empty() && accounts.len() > 1 {
        let message = format!(
            "No account is named in {}, so each counts as an account of its own. If two statements are of one account, remove the older.",
            words::list(&unnamed)
        );
        log.findings.push(Finding::warning(FindingCode::UnnamedAccount, message));
    }
}
