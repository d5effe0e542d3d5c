//! The days on which an invoice that is not yet issued would be paid.

use std::collections::BTreeMap;

use rayon::prelude::*;
use wco_ledger::{Date, Id, PartyId};

use super::Stream;
use crate::learned::{Claim, Learned};
use crate::{DAYS, Horizon, Profile};

/// A stream with this share of the business has a pattern of its own. Smaller ones share one with their like.
const OWN_SHARE: f64 = 0.005;
/// Each issue day is timed on one recent invoice for each such share of the business, up to a few.
const SHARE_FOR_A_DRAW: f64 = 0.02;
const MOST_DRAWS: usize = 8;
/// A smaller chance joins the next, which keeps patterns short.
const LEAST_CHANCE: f64 = 0.001;

/// Days, each with the share of the invoice that is paid on it, in order.
type Chances = Vec<(i32, f64)>;

#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    /// For an invoice of each of the forecast's days. Empty if the day makes no difference.
    by_issue_day: Vec<Chances>,
    /// For an invoice of any later day.
    pub usual: Chances,
    pub mean: f64,
    pub last: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PatternId(usize);

#[derive(Clone, Debug, Default)]
pub(crate) struct Patterns(Vec<Pattern>);

impl Patterns {
    pub fn add(&mut self, pattern: Pattern) -> PatternId {
        self.0.push(pattern);
        PatternId(self.0.len() - 1)
    }

    pub fn get(&self, id: PatternId) -> &Pattern {
        &self.0[id.0]
    }
}

impl Pattern {
    pub fn fixed(chances: Chances) -> Pattern {
        Pattern::new(Vec::new(), chances)
    }

    fn new(by_issue_day: Vec<Chances>, usual: Chances) -> Pattern {
        let paid: f64 = usual.iter().map(|(_, share)| share).sum();
        let days: f64 = usual.iter().map(|&(day, share)| f64::from(day) * share).sum();
        let last = by_issue_day.iter().chain([&usual]).filter_map(|it| Some(it.last()?.0)).max().unwrap_or(0);
        Pattern { by_issue_day, usual, mean: if paid > 0.0 { days / paid } else { 0.0 }, last }
    }

    pub fn issued_on(&self, day: usize) -> &[(i32, f64)] {
        self.by_issue_day.get(day).unwrap_or(&self.usual)
    }

    /// In days past due, from these recent invoices as if each were issued again.
    fn learned(learned: &Learned, invoices: &[&Claim], share: f64, as_of: Date) -> Pattern {
        let mut total = 0.0;
        let mut running = Vec::with_capacity(invoices.len());
        for invoice in invoices {
            total += invoice.amount;
            running.push(total);
        }
        let draws = ((share / SHARE_FOR_A_DRAW).ceil() as usize).clamp(1, MOST_DRAWS);
        let issued_on = |(day, issued): (usize, Date)| {
            let drawn = (0..draws).filter_map(|draw| {
                let amount = total * evenly_spread(day * draws + draw);
                invoices.get(running.partition_point(|&so_far| so_far <= amount)).or(invoices.last())
            });
            mean_of(drawn.map(|invoice| {
                let due = issued + terms(invoice);
                let paid = learned.payment_days(&Claim { issued, due, ..**invoice });
                paid.into_iter().map(move |(date, chance)| (date - due, chance))
            }))
        };
        let by_issue_day: Vec<_> =
            (as_of + 1).through(as_of + DAYS as i32).enumerate().map(issued_on).collect();
        let usual = mean_of(by_issue_day.iter().map(|chances| chances.iter().copied()));
        Pattern::new(by_issue_day, usual)
    }
}

/// The streams that share a pattern.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Own { party: Option<PartyId>, terms: i32 },
    Pooled { terms_band: i32, weeks_late: Option<i32>, has_offer: bool },
}

/// Each party's share of recent business on each of its terms, paid as the ledger's history says.
pub(super) fn learned(learned: &Learned, profiles: &[Profile], as_of: Date) -> (Vec<Stream>, Patterns) {
    let total: f64 = learned.recent().iter().map(|invoice| invoice.amount).sum();
    let mut invoices: Vec<_> = learned.recent().iter().collect();
    invoices.sort_by_key(|invoice| (invoice.party, terms(invoice)));

    let mut classes = BTreeMap::<Class, (Vec<&Claim>, Vec<Stream>)>::new();
    for alike in invoices.chunk_by(|a, b| a.party == b.party && terms(a) == terms(b)) {
        let party = alike[0].party.filter(|party| party.index() < profiles.len());
        let share = alike.iter().map(|it| it.amount).sum::<f64>() / total;
        let terms = terms(alike[0]);
        let class = if share >= OWN_SHARE {
            Class::Own { party, terms }
        } else {
            let late = party.and_then(|party| profiles[party.index()].usual_lateness());
            Class::Pooled {
                terms_band: ((terms + 7) / 15).min(6),
                weeks_late: late.map(|days| days.div_euclid(7).clamp(-4, 8)),
                has_offer: alike[0].has_offer,
            }
        };
        let (invoices, streams) = classes.entry(class).or_default();
        invoices.extend(alike);
        streams.push(Stream::new(party, share, terms, PatternId(0)));
    }
    let classes: Vec<_> = classes.into_values().collect();
    let pattern = |(invoices, streams): &(Vec<&Claim>, Vec<Stream>)| {
        Pattern::learned(learned, invoices, streams.iter().map(|stream| stream.share).sum(), as_of)
    };
    let patterns = Patterns(classes.par_iter().map(pattern).collect());
    let numbered = classes.into_iter().enumerate().flat_map(|(at, (_, streams))| {
        streams.into_iter().map(move |stream| Stream { pattern: PatternId(at), ..stream })
    });
    (numbered.collect(), patterns)
}

/// Moves business to the weekdays on which the ledger has been invoicing. Each week and month keeps its total.
pub(super) fn follow_weekdays(invoiced: &mut [f64], recent: &[Claim], horizon: &Horizon) {
    let mut by_day = [0.0; 7];
    for invoice in recent {
        by_day[horizon.day_of_week(invoice.issued)] += invoice.amount;
    }
    let days: Vec<_> = (0..invoiced.len()).collect();
    for span in days.chunk_by(|&a, &b| a / 7 == b / 7 && horizon.date(a).month() == horizon.date(b).month()) {
        let amount: f64 = span.iter().map(|&day| invoiced[day]).sum();
        let weight: f64 = span.iter().map(|&day| by_day[day % 7]).sum();
        if weight > 0.0 {
            span.iter().for_each(|&day| invoiced[day] = amount * by_day[day % 7] / weight);
        }
    }
}

fn terms(invoice: &Claim) -> i32 {
    invoice.terms().max(0)
}

/// A fraction under one. Consecutive numbers cover the range evenly, so a few draws stand for all.
fn evenly_spread(number: usize) -> f64 {
    const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;
    (0.5 + number as f64 * GOLDEN_RATIO).fract()
}

pub(super) fn mean_of(all: impl Iterator<Item = impl Iterator<Item = (i32, f64)>>) -> Chances {
    let mut count = 0.0;
    let mut chances: Chances = all.inspect(|_| count += 1.0).flatten().collect();
    chances.sort_by_key(|&(day, _)| day);
    let last_day = chances.last().map(|&(day, _)| day);
    let mut waiting = 0.0;
    let merged = chances.chunk_by(|a, b| a.0 == b.0).filter_map(|alike| {
        let day = alike[0].0;
        waiting += alike.iter().map(|(_, chance)| chance).sum::<f64>() / count;
        (waiting >= LEAST_CHANCE || Some(day) == last_day).then(|| (day, std::mem::take(&mut waiting)))
    });
    merged.collect()
}
