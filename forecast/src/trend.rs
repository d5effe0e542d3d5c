//! The cycle at past month ends, from the ledgers' own history.

use rust_decimal::Decimal;
use wco_ledger::{Books, Date, Id, Ledger, Money, MonthFigures, PartyId, Side};
use wco_report::MonthCycle;

use crate::RunRate;

const MONTHS: i32 = 12;
/// An export that starts on some day lacks the older documents that were still open soon after it.
const RUN_IN_DAYS: i32 = 75;

/// What was owed at the close of each day, by one party or by all. `days` are in order. None for a day that the ledger does not reach,
/// and for all if it does not date its settlements.
pub fn balances_at(ledger: &Ledger, party: Option<PartyId>, days: &[Date]) -> Vec<Option<Money>> {
    let mut dated = foldhash::HashMap::<_, Money>::default();
    // What each day's balance adds to that of the day before.
    let mut changes = vec![Money::ZERO; days.len() + 1];
    let is_meant = |own| party.is_none_or(|party| party == own);
    let place = |date: Date| days.partition_point(|&day| day < date);
    let mut add = |from: Date, until: Option<Date>, amount: Money| {
        if !amount.is_zero() {
            changes[place(from)] += amount;
            changes[until.map_or(days.len(), |it| place(it.max(from)))] -= amount;
        }
    };
    for payment in &ledger.payments {
        let document = ledger.document(payment.document);
        *dated.entry(payment.document.index()).or_default() += payment.amount;
        if is_meant(document.party) {
            add(document.issued, Some(payment.date), payment.amount);
        }
    }
    let (mut settled, mut undated, mut first) = (Money::ZERO, Money::ZERO, None::<Date>);
    for (at, document) in ledger.documents.iter().enumerate() {
        let dated = dated.get(&at).copied().unwrap_or_default();
        let rest = (document.amount - document.open - dated).max(Money::ZERO);
        settled += rest + dated;
        undated += if document.paid_on.is_none() { rest } else { Money::ZERO };
        if document.open.is_zero() && document.amount.is_positive() {
            first = Some(first.map_or(document.issued, |day| day.min(document.issued)));
        }
        if is_meant(document.party) {
            add(document.issued, None, document.open);
            document.paid_on.into_iter().for_each(|day| add(document.issued, Some(day), rest));
        }
    }
    let reach = first.filter(|_| undated.to_f64() <= 0.05 * settled.to_f64()).map(|day| day + RUN_IN_DAYS);
    let mut balance = Money::ZERO;
    let close = |(&day, change)| {
        balance += change;
        reach.filter(|&it| it <= day).map(|_| balance)
    };
    days.iter().zip(changes).map(close).collect()
}

/// The oldest first. A part that the books cannot give is none.
pub fn trend(books: &Books, inventory: Option<Money>) -> Vec<MonthCycle> {
    let last = books.as_of.month() + -1;
    let ends: Vec<_> = (0..MONTHS).rev().map(|back| (last + -back).last_day()).collect();
    let [owed, owing] = Side::BOTH.map(|side| {
        books.ledger(side).map_or(vec![None; ends.len()], |ledger| balances_at(ledger, None, &ends))
    });
    let point = |(at, &end): (usize, &Date)| {
        let months: Vec<_> =
            books.actual_months().filter(|it| (0..3).contains(&(end.month() - it.month))).collect();
        let mean = |figure: fn(&MonthFigures) -> Money| {
            months.iter().copied().map(figure).sum::<Money>().decimal().checked_div(months.len().into())
        };
        let rate = RunRate {
            revenue: mean(|it| it.revenue),
            cogs: mean(|it| it.cogs),
            purchases: None,
            months: months.len(),
        };
        MonthCycle {
            end,
            cycle: rate.cycle(books, [owed[at], inventory_at(books, inventory, end), owing[at]]),
        }
    };
    ends.iter().enumerate().map(point).collect()
}

/// Today's inventory, less the purchases and plus the cost of goods sold since. That holds only where purchases are
/// all of that cost, as they are not where it includes wages.
fn inventory_at(books: &Books, today: Option<Money>, end: Date) -> Option<Money> {
    let year = || books.actual_months().take(MONTHS.unsigned_abs() as usize);
    let bought = year().map(|it| it.purchases).sum::<Option<Money>>()?;
    bought
        .share_of(year().map(|it| it.cogs).sum())
        .filter(|it| (it - Decimal::ONE).abs() <= rust_decimal::dec!(0.05))?;
    let since: Vec<_> = year().filter(|it| it.month.last_day() > end).collect();
    let is_whole = books.as_of.month() - end.month() - (since.len() as i32) <= 1;
    let added = since.iter().map(|it| Some(it.purchases? - it.cogs)).sum::<Option<Money>>()?;
    Some(today? - added).filter(|it| is_whole && it.is_positive())
}
