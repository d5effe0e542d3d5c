//! Future business by day, run until nothing more changes.
//!
//! Within the 13 weeks, each day has its own volume and cash moves on business days. After them, every day is
//! a mean day. So the difference that an edit makes comes to rest at one figure.

use foldhash::HashMap;
use wco_ledger::{Currency, Money, Side};

use super::stream::{Deduction, Stream};
use super::{Business, Buying};
use crate::{DAYS, Horizon, LONGEST_DAYS};

/// An amount for each day from the first, for ever.
#[derive(Clone, Debug, Default)]
pub(crate) struct Steady {
    pub days: Vec<f64>,
    /// On each day after those.
    pub thereafter: f64,
}

/// Amounts include tax, and are not signed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Estimate {
    pub invoiced: Steady,
    /// The part of that which edits add to inventory. Purchases avoided are negative.
    pub bought: Steady,
    /// Invoices settled, before the two deductions that follow.
    pub settled: Steady,
    pub discounts: Steady,
    pub lost_margin: Steady,
}

impl Steady {
    pub fn on(&self, day: usize) -> f64 {
        self.days.get(day).copied().unwrap_or(self.thereafter)
    }

    pub fn scale(&mut self, factor: f64) {
        self.days.iter_mut().chain([&mut self.thereafter]).for_each(|amount| *amount *= factor);
    }

    fn add(&mut self, other: &Steady, factor: f64) {
        self.days.resize(self.days.len().max(other.days.len()), self.thereafter);
        self.days.iter_mut().enumerate().for_each(|(day, amount)| *amount += factor * other.on(day));
        self.thereafter += factor * other.thereafter;
    }

    /// The total up to each day, for ever.
    pub fn to_date(&self, currency: Currency) -> impl Iterator<Item = Money> {
        let mut total = 0.0;
        (0..).map(move |day| {
            total += self.on(day);
            currency.round_f64(total)
        })
    }
}

impl Estimate {
    /// `horizon` is that side's own, so that suppliers are paid in their runs.
    pub fn of(business: &Business, side: Side, horizon: &Horizon) -> Estimate {
        let bought = business.buying.resolve(&business.invoiced);
        let mut estimate = Estimate { invoiced: business.invoiced.clone(), ..Estimate::default() };
        estimate.invoiced.add(&bought, 1.0);
        estimate.bought = bought;

        let streams = merged(&business.streams);
        let last_change = streams.iter().map(|it| it.until.unwrap_or(it.from)).max().unwrap_or(0);
        let longest_wait = streams.iter().map(|it| it.timing.days(business.patterns.get(it.pattern).last));
        let days =
            last_change.max(estimate.invoiced.days.len()) + longest_wait.max().unwrap_or(0) + WAIT_FOR_A_RUN;

        let mut deductions: Vec<Deduction> = Vec::new();
        for stream in &streams {
            deductions.extend(Some(stream.deduction).filter(|it| !deductions.contains(it)));
        }
        for deduction in deductions {
            let alike: Vec<_> = streams.iter().filter(|it| it.deduction == deduction).collect();
            let mut paid = payments(business, &alike, &estimate.invoiced, days.min(LONGEST_DAYS));
            // Waiting for the next business day or run would miss a supplier's deadline.
            let is_deadline = side == Side::Payable && matches!(deduction, Deduction::Discount(_));
            // Times that were learned hold the wait for a run already.
            if is_deadline || !business.is_learned {
                move_to_later_runs(&mut paid, horizon.waits_for_a_run(), is_deadline);
            }
            move_to_paying_days(&mut paid.days, horizon, is_deadline);
            estimate.settled.add(&paid, 1.0);
            match deduction {
                Deduction::None => {}
                Deduction::Discount(rate) => estimate.discounts.add(&paid, rate.to_f64()),
                Deduction::LostMargin(margin) => estimate.lost_margin.add(&paid, margin.to_f64()),
            }
        }
        estimate
    }

    /// What is left of the settled invoices after deductions.
    pub fn cash(&self) -> Steady {
        let mut cash = self.settled.clone();
        cash.add(&self.discounts, -1.0);
        cash.add(&self.lost_margin, -1.0);
        cash
    }
}

/// A payment that is due in the last of the 13 weeks may be made up to this many days after them.
const WAIT_FOR_A_RUN: usize = 14;

/// Streams that differ only in their party are paid as one.
fn merged(streams: &[Stream]) -> Vec<Stream> {
    let mut merged: Vec<Stream> = Vec::new();
    let mut places = HashMap::default();
    for stream in streams.iter().filter(|stream| stream.share > 0.0) {
        let key = (stream.pattern, stream.timing, stream.deduction, stream.from, stream.until);
        let place = *places.entry(key).or_insert_with(|| {
            merged.push(Stream { share: 0.0, ..*stream });
            merged.len() - 1
        });
        merged[place].share += stream.share;
    }
    merged
}

/// By the day on which each falls, business day or not.
fn payments(business: &Business, streams: &[&Stream], invoiced: &Steady, days: usize) -> Steady {
    let mut paid = Steady { days: vec![0.0; days], thereafter: 0.0 };
    let mut pay = |day: usize, amount: f64| paid.days.get_mut(day).into_iter().for_each(|it| *it += amount);
    // Past the 13 weeks the invoice day makes no difference, so streams over the same days are added up first.
    let mut later = std::collections::BTreeMap::<(usize, Option<usize>), Vec<f64>>::new();
    for stream in streams {
        let pattern = business.patterns.get(stream.pattern);
        for issued in stream.from..stream.until.unwrap_or(DAYS).min(DAYS) {
            let amount = invoiced.on(issued) * stream.share;
            for &(day, chance) in pattern.issued_on(issued).iter().filter(|_| amount != 0.0) {
                pay(issued + stream.timing.days(day), amount * chance);
            }
        }
        let by_wait = later.entry((stream.from.max(DAYS), stream.until)).or_default();
        for &(day, chance) in &pattern.usual {
            let wait = stream.timing.days(day).min(days);
            by_wait.resize(by_wait.len().max(wait + 1), 0.0);
            by_wait[wait] += stream.share * chance;
        }
    }
    let mut lasting_share = 0.0;
    for ((from, until), by_wait) in later {
        for (wait, share) in by_wait.into_iter().enumerate().filter(|&(_, share)| share > 0.0) {
            (from..until.unwrap_or(days)).for_each(|issued| pay(issued + wait, invoiced.on(issued) * share));
            lasting_share += if until.is_none() { share } else { 0.0 };
        }
    }
    Steady { thereafter: invoiced.thereafter * lasting_share, ..paid }
}

fn move_to_paying_days(paid: &mut [f64], horizon: &Horizon, is_deadline: bool) {
    let due: Vec<_> = paid.iter_mut().take(DAYS).map(std::mem::take).collect();
    for (day, amount) in due.into_iter().enumerate() {
        let date = horizon.date(day);
        let in_time = horizon.last_paying_day(date).filter(|_| is_deadline);
        paid[horizon.offset(in_time.unwrap_or(horizon.settle(date))).min(paid.len() - 1)] += amount;
    }
}

/// Past the 13 weeks a payment is as likely to fall on any weekday, so it is shared among the possible waits.
fn move_to_later_runs(paid: &mut Steady, waits: &[usize], is_deadline: bool) {
    if waits.is_empty() {
        return;
    }
    let due = paid.clone();
    paid.days.iter_mut().skip(DAYS).for_each(|amount| *amount = 0.0);
    for day in DAYS..due.days.len() + 7 {
        for &wait in waits {
            let run = if is_deadline { (day - wait).max(DAYS) } else { day + wait };
            paid.days.get_mut(run).into_iter().for_each(|it| *it += due.on(day) / waits.len() as f64);
        }
    }
}

impl Buying {
    /// The change to each day's purchases. No more is avoided than would have been bought.
    fn resolve(&self, usual: &Steady) -> Steady {
        let mut change = Vec::new();
        let [mut more, mut less, mut to_avoid] = [0.0; 3];
        let last_edit = self.more.len().max(self.less.len());
        for day in (0..LONGEST_DAYS).take_while(|&day| day < last_edit || day <= self.last_day) {
            more += self.more.get(day).unwrap_or(&0.0);
            less += self.less.get(day).unwrap_or(&0.0);
            to_avoid += less;
            let avoided = to_avoid.min(usual.on(day)).max(0.0);
            to_avoid -= avoided;
            change.push(more - avoided);
            if day >= last_edit && to_avoid < 1e-6 {
                break;
            }
        }
        Steady { days: change, thereafter: 0.0 }
    }
}
