//! What each accepted step has released since its baseline, with volume, rates and write-offs taken out.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use wco_forecast::{DAYS, RunRate};
use wco_ledger::{Books, Date, Money, Side};
use wco_report::{Agent, Realised, Recommendation, Step, StepResult};

use crate::revalued;
use crate::settlements::Settlements;

/// A step that a person accepted, with the books of its run.
pub struct Commitment<'a> {
    pub advice: &'a Recommendation,
    /// None if it was accepted from outside the roadmap.
    pub step: Option<&'a Step>,
    pub books: &'a Books,
}

/// A customer or supplier by its side, or else a stock item; in lower case.
type Subject = (Option<Side>, String);

/// One subject's balance at the baseline and now.
#[derive(Clone, Copy, Default)]
struct Balance {
    then: Money,
    /// `then`, at today's exchange rates or unit costs.
    revalued: Money,
    written_off: Money,
    now: Money,
}

/// A party or item that two steps share is divided between them as their planned cash on it is.
pub fn results(commitments: &[Commitment<'_>], now: &Books) -> Vec<StepResult> {
    let stakes: Vec<_> = commitments.iter().map(stakes).collect();
    let mut totals = BTreeMap::<&Subject, Decimal>::new();
    stakes.iter().flatten().for_each(|(subject, stake)| *totals.entry(subject).or_default() += stake);
    let mut balances = BTreeMap::new();
    let result = |(it, stakes): (&Commitment<'_>, &BTreeMap<Subject, Decimal>)| {
        let mut sums = [Decimal::ZERO; 4];
        let mut is_measured = false;
        for (subject, stake) in stakes {
            let all = balances
                .entry((it.books.as_of, subject.0))
                .or_insert_with(|| balances_of(it.books, now, subject.0));
            let Some(balance) = all.as_ref().map(|all| all.get(&subject.1).copied().unwrap_or_default())
            else {
                continue;
            };
            let share = stake.checked_div(totals[subject]).unwrap_or(Decimal::ONE);
            let parts = movement(balance, growth(it.books, now, subject.0), subject.0 == Some(Side::Payable));
            sums.iter_mut().zip(parts).for_each(|(sum, part)| *sum += part * share);
            is_measured = true;
        }
        let [movement, volume, rates, write_offs] = sums.map(|it| now.currency().round(it));
        StepResult {
            recommendation: it.advice.id.clone(),
            key: it.advice.key.clone(),
            title: it.advice.title.clone(),
            baseline: it.books.as_of,
            planned: it.advice.cash_released,
            planned_to_date: now.currency().round(planned_by(it, now.as_of)),
            outcome: is_measured.then_some(Realised {
                movement,
                volume,
                rates,
                write_offs,
                realised: movement - volume - rates - write_offs,
            }),
        }
    };
    commitments.iter().zip(&stakes).map(result).collect()
}

/// The movement as cash, and its parts from volume, rates and write-offs. Receivables of 1,000 that fall to 700, while
/// sales fall by a tenth and 50 is written off, have released 300 − 100 − 50 = 150.
fn movement(it: Balance, growth: Decimal, is_payable: bool) -> [Decimal; 4] {
    let parts = [
        (it.then - it.now).decimal(),
        it.revalued * -growth,
        (it.then - it.revalued).decimal(),
        it.written_off.decimal(),
    ];
    parts.map(|part| if is_payable { -part } else { part })
}

/// Of monthly revenue for customers, and else of monthly cost of goods sold. Zero if either is not known.
fn growth(then: &Books, now: &Books, side: Option<Side>) -> Decimal {
    let [then, now] = [then, now]
        .map(RunRate::of)
        .map(|it| if side == Some(Side::Receivable) { it.revenue } else { it.cogs });
    let ratio =
        now.zip(then).and_then(|(now, then)| now.checked_div(then)).filter(|it| it.is_sign_positive());
    ratio.map_or(Decimal::ZERO, |it| it.min(1000.into()) - Decimal::ONE)
}

fn stakes(it: &Commitment<'_>) -> BTreeMap<Subject, Decimal> {
    let (list, mut stakes) = (&it.advice.worklist, BTreeMap::new());
    let total: Money = list.items.iter().map(|item| item.amount.abs()).sum();
    for item in &list.items {
        let subject = match it.advice.agent {
            Agent::Receivables => (Some(Side::Receivable), item.name.to_lowercase()),
            Agent::Payables | Agent::CashFlow => (Some(Side::Payable), item.name.to_lowercase()),
            Agent::Inventory => (None, item.sku.as_ref().unwrap_or(&item.name).to_lowercase()),
        };
        *stakes.entry(subject).or_default() +=
            it.advice.cash_released.abs() * item.amount.abs().share_of(total).unwrap_or_default();
    }
    stakes
}

/// None unless both books have the table.
fn balances_of(then: &Books, now: &Books, side: Option<Side>) -> Option<BTreeMap<String, Balance>> {
    let mut all = BTreeMap::<String, Balance>::new();
    let Some(side) = side else {
        let items = &now.stock.as_ref()?.items;
        let costs: BTreeMap<_, _> = items.iter().map(|it| (&it.sku, it.unit_cost)).collect();
        let value = |quantity: Decimal, cost: Decimal| {
            now.currency()
                .round(quantity.saturating_mul(cost).clamp((-Money::LIMIT).into(), Money::LIMIT.into()))
        };
        items.iter().for_each(|it| {
            all.entry(it.sku.to_lowercase().into()).or_default().now += value(it.on_hand, it.unit_cost)
        });
        for it in &then.stock.as_ref()?.items {
            let balance = all.entry(it.sku.to_lowercase().into()).or_default();
            balance.then += value(it.on_hand, it.unit_cost);
            balance.revalued += value(it.on_hand, costs.get(&it.sku).copied().unwrap_or(it.unit_cost));
        }
        return Some(all);
    };
    let (mut settled, old, new) =
        (Settlements::of(&[then, now], side)?, then.ledger(side)?, now.ledger(side)?);
    for (_, it) in new.open() {
        let party = settled.party(new, it.party);
        all.entry(settled.parties.name(party).to_lowercase()).or_default().now += it.open;
    }
    for (_, it) in old.open() {
        let balance = all.entry(old.parties.name(it.party).to_lowercase()).or_default();
        (balance.then, balance.revalued) =
            (balance.then + it.open, balance.revalued + revalued(it.open, it.currency, then, now));
    }
    for (key, it) in settled.documents.iter().filter(|(_, it)| it.lost.is_positive()) {
        all.entry(settled.parties.name(key.party).to_lowercase()).or_default().written_off += it.lost;
    }
    Some(all)
}

/// By the step's own weeks, and after those in a straight line to its whole cash.
fn planned_by(it: &Commitment<'_>, day: Date) -> Decimal {
    let (days, whole, from) = (day - it.books.as_of, it.advice.cash_released.decimal(), it.books.as_of);
    let part = |gone: i32, of: i32| Decimal::from(gone.clamp(0, of.max(1))) / Decimal::from(of.max(1));
    let Some(step) = it.step else {
        return whole * part(day - it.advice.start, it.advice.complete - it.advice.start);
    };
    let so_far: Decimal = step
        .weekly_cash
        .iter()
        .zip((0..).step_by(7))
        .map(|(&cash, start)| cash * part(days - start, 7))
        .sum();
    so_far + (whole - so_far) * part(days - DAYS as i32, it.advice.complete - from - DAYS as i32)
}
