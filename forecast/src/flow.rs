//! Expected cash on one day, and the ways in which an edit reshapes a list of it.

use wco_ledger::{Currency, Date, Money, Share};

/// In is positive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flow {
    pub date: Date,
    pub amount: Money,
}

pub(crate) fn total<'a>(flows: impl IntoIterator<Item = &'a Flow>) -> Money {
    flows.into_iter().map(|flow| flow.amount).sum()
}

/// Takes `factor` of each amount in turn. It rounds the running total, so that the parts add up to the rounded whole.
fn parts(factor: f64, currency: Currency) -> impl FnMut(Money) -> Money {
    let mut whole = Money::ZERO;
    let mut taken = Money::ZERO;
    move |amount| {
        whole += amount;
        let total = if factor == 1.0 { whole } else { currency.round_f64(whole.to_f64() * factor) };
        total - std::mem::replace(&mut taken, total)
    }
}

pub(crate) fn scaled(flows: &[Flow], factor: f64, currency: Currency) -> Vec<Flow> {
    let mut part = parts(factor, currency);
    tidy(flows.iter().map(|flow| Flow { amount: part(flow.amount), ..*flow }).collect())
}

/// Moves `share` of each flow to the day that `to` gives for its own. None if that changes nothing.
pub(crate) fn moved(
    flows: &[Flow],
    share: Share,
    currency: Currency,
    to: impl Fn(Date) -> Date,
) -> Option<Vec<Flow>> {
    flows.iter().find(|flow| to(flow.date) != flow.date)?;
    let mut part = parts(share.to_f64(), currency);
    let mut all = Vec::with_capacity(2 * flows.len());
    for &flow in flows {
        let date = to(flow.date);
        let amount = if date == flow.date { Money::ZERO } else { part(flow.amount) };
        all.extend([Flow { amount: flow.amount - amount, ..flow }, Flow { date, amount }]);
    }
    Some(tidy(all))
}

/// In date order, with each day once and none empty.
pub(crate) fn tidy(mut flows: Vec<Flow>) -> Vec<Flow> {
    flows.retain(|flow| !flow.amount.is_zero());
    flows.sort_by_key(|flow| flow.date);
    flows.dedup_by(|later, kept| {
        let is_same_day = later.date == kept.date;
        kept.amount += if is_same_day { later.amount } else { Money::ZERO };
        is_same_day
    });
    flows.shrink_to_fit();
    flows
}
