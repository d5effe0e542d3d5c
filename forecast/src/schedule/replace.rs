//! Counts each payment once: a typed item replaces the routine payment that it stands for, and nothing else.

use wco_ledger::{Books, Category, Date, Recurrence, words};
use wco_report::{ItemSource, ItemState};

use super::{Item, MONTH_DAYS};
use crate::YEAR_DAYS;
use crate::bank::text;

/// How far apart two amounts may be, as the logarithm of their ratio: if the bank's text holds the typed name, if
/// something else is alike, and if nothing is.
const NAMED: f64 = 0.7;
const ALIKE: f64 = 0.22;
const SAME: f64 = 0.01;
/// A typed amount further than this from the bank's is pointed out.
pub(super) const DISAGREES: f64 = 0.1;
/// A payment that is typed for one day may be the bank's of up to this many days away.
const NEAR_DAYS: i32 = 10;
/// Last year's one-off may come again this many days from its anniversary.
const ANNIVERSARY_DAYS: i32 = 31;

pub(crate) fn by_typed(items: &mut [Item], books: &Books) {
    let is_typed = |it: &Item| {
        it.source.is_typed() && it.is_forecast() && it.until.is_none_or(|until| until > books.as_of)
    };
    let mut typed: Vec<_> = (0..items.len()).filter(|&at| is_typed(&items[at])).collect();
    let mut found: Vec<_> = (0..items.len()).filter(|&at| is_found(&items[at])).collect();
    let pairs = typed.iter().flat_map(|&one| found.iter().map(move |&other| (one, other)));
    let pairs = pairs
        .filter_map(|(one, other)| Some((distance(&items[one], &items[other], books.as_of)?, one, other)));
    let mut pairs: Vec<_> = pairs.collect();
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    // A typed total stands for all of the bank's payroll better than for its largest part.
    let is_payroll = |at: &usize| {
        items[*at].category() == Category::Payroll && items[*at].recurrence.times_a_year() >= Some(12.0)
    };
    let payroll = [&typed, &found].map(|all| all.iter().copied().filter(is_payroll).collect::<Vec<_>>());
    let total = |all: &[usize]| all.iter().filter_map(|&at| items[at].monthly()).sum::<f64>();
    if payroll[0].len() != payroll[1].len() && apart(total(&payroll[0]), total(&payroll[1])) <= DISAGREES {
        payroll[1].iter().for_each(|&other| give_way(items, payroll[0][0], other, books));
        typed.retain(|at| !payroll[0].contains(at));
        found.retain(|at| !payroll[1].contains(at));
    }
    for (_, one, other) in pairs {
        if typed.contains(&one) && found.contains(&other) {
            typed.retain(|&at| at != one);
            found.retain(|&at| at != other);
            point_out_difference(items, one, other, books);
            give_way(items, one, other, books);
        }
    }
    for one in typed {
        if let Recurrence::Once { on } = items[one].recurrence {
            let (name, amount) = (items[one].text.clone(), items[one].amount.to_f64());
            by_one_payment(items, &name, amount, on);
        } else if let Some(&other) =
            found.iter().find(|&&other| may_be_one(&items[one], &items[other], books.as_of))
        {
            let amount = words::money(items[other].amount.abs(), books.currency());
            let name = &items[other].name;
            items[one].question = Some(format!(
                "It is counted beside {name} ({amount}) on the same days. If they are one, end that."
            ));
        }
    }
}

fn is_found(item: &Item) -> bool {
    item.source == ItemSource::Bank && item.is_forecast() && item.recurrence != Recurrence::Spread
}

/// Not finite for amounts of opposite signs.
pub(super) fn apart(one: f64, other: f64) -> f64 {
    Some((one / other).ln().abs()).filter(|it| it.is_finite()).unwrap_or(f64::INFINITY)
}

fn is_on_its_days(typed: &Item, found: &Item, today: Date) -> bool {
    let [own, others] = [typed, found].map(|it| it.recurrence.days(today, today + YEAR_DAYS));
    let is_near = |day: &&Date| own.iter().any(|it| (*it - **day).abs() <= 4);
    others.iter().filter(is_near).count() * 3 >= others.len().max(own.len()) * 2
}

/// Too little shows it to drop either, so a person is asked.
fn may_be_one(typed: &Item, found: &Item, today: Date) -> bool {
    let sizes = typed.monthly().zip(found.monthly());
    sizes.is_some_and(|(own, other)| apart(own, other) <= ALIKE) && is_on_its_days(typed, found, today)
}

/// The less, the likelier that they are one payment. None if they are not.
fn distance(typed: &Item, found: &Item, today: Date) -> Option<f64> {
    let distance = apart(typed.monthly()?, found.monthly()?);
    let is_on_its_days = is_on_its_days(typed, found, today);
    let is_same_kind = typed.category() == found.category() && typed.category() != Category::Other;
    let is_named = [&found.text, &found.name].iter().any(|it| text::is_named_in(&typed.name, it));
    let is_alike = text::share_a_word(&typed.name, &found.text) || is_same_kind;
    let (allowed, penalty) = match (is_alike, is_on_its_days) {
        _ if is_named => (NAMED, 0.0),
        (true, true) => (if is_same_kind { ALIKE } else { ALIKE / 2.0 }, 0.1),
        (true, false) => (ALIKE / 2.0, 0.2),
        // The bank's words say nothing against it, and its amount varies.
        (false, true) if found.category.is_none() && found.variability > 0.0 => (ALIKE / 4.0, 0.2),
        (false, true) => (SAME, 0.2),
        (false, false) => (SAME, 0.3),
    };
    (distance <= allowed).then_some(distance + penalty)
}

/// The bank's payment goes on until the typed one begins.
fn give_way(items: &mut [Item], typed: usize, found: usize, books: &Books) {
    let half_a_period = 6.0 * MONTH_DAYS / items[typed].recurrence.times_a_year().unwrap_or(12.0);
    let until = items[typed].first - (half_a_period as i32).max(1);
    let name = items[typed].name.clone();
    let lines = items[found].lines.clone();
    items[typed].lines.extend(lines);
    items[typed].sales_tax = items[typed].sales_tax.or(items[found].sales_tax);
    let found = &mut items[found];
    found.until = Some(found.until.map_or(until, |own| own.min(until)));
    found.gives_way = true;
    found.overdue = None;
    found.basis = format!("{}. {name} stands for it", found.basis);
    if found.dues(books.as_of + 1, until).is_empty() {
        found.state = ItemState::Replaced;
    }
}

fn point_out_difference(items: &mut [Item], typed: usize, found: usize, books: &Books) {
    let Some((own, banks)) = items[typed].monthly().zip(items[found].monthly()) else { return };
    let [own_words, banks_words] =
        [own, banks].map(|it| words::money(books.currency().round_f64(it.abs().round()), books.currency()));
    let name = &items[found].name;
    items[typed].question = (apart(own, banks) > DISAGREES)
        .then(|| format!("It is {own_words} a month, and the bank shows {banks_words} as {name}."));
}

/// A payment that is typed for one day replaces that one of the bank's series, and answers whether last year's like
/// will come again.
pub(crate) fn by_one_payment(items: &mut [Item], name: &str, amount: f64, on: Date) {
    for item in items.iter_mut().filter(|it| it.state == ItemState::OneOff) {
        let allowed = if text::share_a_word(name, &item.text) { NAMED } else { ALIKE };
        if (item.first + YEAR_DAYS - on).abs() <= ANNIVERSARY_DAYS
            && apart(amount, item.amount.to_f64()) <= allowed
        {
            item.question = None;
        }
    }
    let candidates = items.iter_mut().filter(|it| is_found(it)).filter_map(|item| {
        let due =
            item.dues(on - NEAR_DAYS, on + NEAR_DAYS).into_iter().min_by_key(|due| (*due - on).abs())?;
        let allowed = match text::is_named_in(name, &item.text) {
            true => NAMED,
            false if text::share_a_word(name, &item.text) => ALIKE,
            false => SAME,
        };
        let usual = item.amount.to_f64() * item.drift.get(&due.month()).unwrap_or(&1.0);
        Some((apart(amount, usual), item, due)).filter(|it| it.0 <= allowed)
    });
    if let Some((_, item, due)) = candidates.min_by(|a, b| a.0.total_cmp(&b.0)) {
        item.skipped.push(due);
    }
}
