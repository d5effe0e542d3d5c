//! Puts an account's rows in the order in which the bank booked them, as its running balance shows.

use foldhash::{HashMap, HashSet};
use rust_decimal::Decimal;
use wco_ledger::Movement;

#[derive(Clone)]
pub struct Booked {
    pub movement: Movement,
    pub fee: Decimal,
    /// After it, if the file gives one.
    pub balance: Option<Decimal>,
}

/// The oldest first, with any fees that the balance shows to have been taken on top.
pub fn in_order(rows: Vec<Booked>) -> Vec<Booked> {
    let with_fee = |it: &Booked| {
        let movement = Movement { amount: it.movement.amount - it.fee.abs(), ..it.movement.clone() };
        Booked { movement, ..*it }
    };
    let charged =
        rows.iter().any(|it| !it.fee.is_zero()).then(|| best_order(rows.iter().map(with_fee).collect()));
    let plain = best_order(rows);
    charged.filter(|it| breaks(it).count() < breaks(&plain).count()).unwrap_or(plain)
}

/// What the balance before the first row would be, by each row that states one.
pub fn openings(rows: &[Booked]) -> impl Iterator<Item = (usize, Decimal)> {
    let by_row = rows.iter().enumerate().scan(Decimal::ZERO, |sum, (at, it)| {
        *sum += it.movement.amount;
        Some(it.balance.map(|balance| (at, balance - *sum)))
    });
    by_row.flatten()
}

/// The rows whose balance does not follow from the one before.
pub fn breaks(rows: &[Booked]) -> impl Iterator<Item = usize> {
    let pairs = openings(rows).zip(openings(rows).skip(1));
    pairs.filter(|((_, before), (_, after))| before != after).map(|(_, (at, _))| at)
}

/// Banks list the newest first as often as last, and may sort days one way and each day's rows another.
fn best_order(mut rows: Vec<Booked>) -> Vec<Booked> {
    let [first, last] = [rows.first(), rows.last()].map(|row| row.map(|it| it.movement.date));
    if first > last {
        rows.reverse();
    }
    if breaks(&rows).next().is_none() {
        return rows;
    }
    let by_day = |mut rows: Vec<Booked>| {
        rows.sort_by_key(|it| it.movement.date);
        rows
    };
    let sorted = by_day(rows.clone());
    let backward = by_day(rows.iter().rev().cloned().collect());
    let chained = chained(&sorted);
    [rows, sorted, backward, chained].into_iter().min_by_key(|rows| breaks(rows).count()).unwrap_or_default()
}

/// Within each day, every row after the one whose balance it starts from.
fn chained(sorted: &[Booked]) -> Vec<Booked> {
    let before = |it: &Booked| it.balance.map(|balance| balance - it.movement.amount);
    let mut rows = Vec::<Booked>::new();
    for day in sorted.chunk_by(|one, other| one.movement.date == other.movement.date) {
        let mut waiting = HashMap::<_, Vec<_>>::default();
        day.iter().rev().for_each(|it| waiting.entry(before(it)).or_default().push(it));
        let reached: HashSet<_> = day.iter().map(|it| it.balance).collect();
        let heads = day.iter().map(before).filter(|start| !reached.contains(start));
        for mut balance in
            rows.last().map(|it| it.balance).into_iter().chain(heads).chain(day.iter().map(before))
        {
            while let Some(next) = waiting.get_mut(&balance).and_then(Vec::pop) {
                balance = next.balance;
                rows.push(next.clone());
            }
        }
    }
    rows
}
