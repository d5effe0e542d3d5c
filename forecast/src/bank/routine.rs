//! Finds the lines that recur on a calendar. One text may hold several, or one among many that do not.

use std::collections::BTreeMap;

use foldhash::HashMap;
use wco_ledger::{Calendar, Category, Date, Recurrence};

use super::calendar::{Fit, Search, usual_gap};
use super::{Bank, BankLine, Kind, vocabulary};
use crate::YEAR_DAYS;

/// A calendar must explain this share of a text's days, and have a payment on this share of its own.
const MOST_DAYS: f64 = 0.75;
/// Amounts further apart than this ratio, with none between, are of two payments.
pub(super) const APART: f64 = 1.15;
/// Payroll and bills for services change by less than this from one to the next. A payment run changes by more.
pub(super) const STEADY: f64 = 0.09;
/// Wages change by less than this, even as the seasons turn.
const SEASONAL: f64 = 0.15;
/// In a text with more lines than this, two or three may fall on a calendar by chance.
pub(super) const FEW_LINES: usize = 8;
const MOST_IN_ONE_TEXT: usize = 4;

#[derive(Clone, Debug)]
pub(crate) struct Routine {
    /// Its text, or the name that a rule gives it.
    pub key: String,
    pub is_named: bool,
    pub is_receipt: bool,
    pub account: usize,
    pub recurrence: Recurrence,
    pub moves_back: bool,
    /// Nearly all of its payments were on the very day.
    pub is_punctual: bool,
    /// Each by the day on which it was due, and not signed. There are at least two.
    pub payments: Vec<(Date, f64)>,
    /// Places among the bank's lines.
    pub lines: Vec<usize>,
}

/// Lines of one account, direction and text, by their places.
pub(super) struct Group {
    pub key: String,
    pub is_named: bool,
    pub lines: Vec<usize>,
}

impl Routine {
    /// The median change from one payment to the next, as a share.
    pub fn variability(&self) -> f64 {
        median(self.payments.windows(2).map(|pair| (pair[1].1 / pair[0].1).ln().abs()))
    }

    /// Its amount changes seldom or never.
    pub(super) fn is_fixed(&self) -> bool {
        self.payments.windows(2).filter(|pair| pair[0].1 != pair[1].1).count() * 5 < self.payments.len()
    }
}

pub(crate) fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    let middle = |at: usize| values.get(at / 2).copied().unwrap_or_default();
    f64::midpoint(middle(values.len()), middle(values.len().saturating_sub(1)))
}

impl Bank {
    /// Of the lines that are not yet sorted. Where a text is seen only once or twice, its rare words are taken for
    /// references, and it joins any others that differ only in those.
    pub(super) fn groups(&self) -> Vec<Group> {
        let key = |line: &BankLine| match &line.kind {
            Kind::Other => Some((line.account, line.amount.is_positive(), false, line.key.clone())),
            Kind::Item(name) => Some((line.account, line.amount.is_positive(), true, name.clone())),
            Kind::Trade(_) | Kind::Routine | Kind::Financing | Kind::Transfer | Kind::OneOff => None,
        };
        let mut groups = BTreeMap::<_, Vec<usize>>::new();
        let mut uses = HashMap::<&str, usize>::default();
        for (at, line) in self.lines.iter().enumerate() {
            key(line).into_iter().for_each(|key| groups.entry(key).or_default().push(at));
            line.key.split(' ').for_each(|word| *uses.entry(word).or_default() += 1);
        }
        let mut rare = BTreeMap::<_, Vec<_>>::new();
        for (full, _) in groups.iter().filter(|(key, lines)| !key.2 && lines.len() <= 2) {
            let common: Vec<_> = full.3.split(' ').filter(|word| uses.get(word) > Some(&2)).collect();
            rare.entry((full.0, full.1, false, common.join(" "))).or_default().push(full.clone());
        }
        let is_one_text = |key: &str| !super::text::telling_words(key).is_empty();
        for (common, alike) in rare.into_iter().filter(|(key, alike)| alike.len() > 2 && is_one_text(&key.3))
        {
            let lines: Vec<_> = alike.iter().filter_map(|key| groups.remove(key)).flatten().collect();
            groups.entry(common).or_default().extend(lines);
        }
        let group = |((_, _, is_named, key), mut lines): ((usize, bool, bool, String), Vec<usize>)| {
            lines.sort_unstable();
            Group { key, is_named, lines }
        };
        groups.into_iter().map(group).collect()
    }

    pub(super) fn routines_in(&self, group: &Group, calendar: &Calendar) -> Vec<Routine> {
        let finder = Finder { bank: self, group, calendar };
        let whole = finder.routine(&group.lines, 2, MOST_DAYS);
        if whole.as_ref().is_some_and(|it| it.variability() <= STEADY) {
            return Vec::from_iter(whole);
        }
        let mut parts = Vec::new();
        for mut alike in self.by_amount(&group.lines, APART) {
            let least = if group.lines.len() <= FEW_LINES { 2 } else { 4 };
            // Only a steady amount can be told from the rest of its text.
            for _ in 0..MOST_IN_ONE_TEXT {
                let found = finder.routine(&alike, least, 1.0 / MOST_IN_ONE_TEXT as f64);
                let Some(part) = found.filter(|it| it.variability() <= STEADY) else { break };
                alike.retain(|at| !part.lines.contains(at));
                parts.push(part);
            }
            let same = self.by_amount(&alike, 1.0).into_iter();
            parts.extend(same.filter_map(|same| finder.routine(&same, 3, MOST_DAYS)));
        }
        finder.join_parts(&mut parts);
        let count = |all: &[Routine]| all.iter().map(|it| it.lines.len()).sum::<usize>();
        let is_one_day =
            |it: &Routine| matches!(&it.recurrence, Recurrence::Months { days, .. } if days.len() == 1);
        match whole {
            Some(whole) if is_one_day(&whole) || count(&parts) * 10 < whole.lines.len() * 9 => vec![whole],
            _ => parts,
        }
    }

    /// Divided wherever the next amount is more than `ratio` times the last. Each part is in date order.
    fn by_amount(&self, lines: &[usize], ratio: f64) -> Vec<Vec<usize>> {
        let mut sorted = lines.to_vec();
        sorted.sort_by_key(|&at| self.lines[at].amount.abs());
        let parts = sorted.chunk_by(|&a, &b| self.lines[b].size() <= self.lines[a].size() * ratio);
        let in_order = |part: &[usize]| {
            let mut part = part.to_vec();
            part.sort_unstable();
            part
        };
        parts.filter(|part| part.len() > 1).map(in_order).collect()
    }
}

struct Finder<'a> {
    bank: &'a Bank,
    group: &'a Group,
    calendar: &'a Calendar,
}

impl Finder<'_> {
    /// Wages that follow the seasons pass through many sizes, and so are found in pieces. Without the text's other
    /// payments, they are one.
    fn join_parts(&self, parts: &mut Vec<Routine>) {
        let Some(last) = self.bank.lines.last().map(|it| it.date) else { return };
        let days = |it: &Routine| it.recurrence.days(last - YEAR_DAYS, last);
        for calendar in parts.iter().map(days).collect::<Vec<_>>() {
            let (own, others): (Vec<_>, Vec<_>) = parts.iter().partition(|it| days(it) == calendar);
            let is_left = |at: &&usize| others.iter().all(|it| !it.lines.contains(at));
            let left: Vec<_> = self.group.lines.iter().filter(is_left).copied().collect();
            let found: usize = own.iter().map(|it| it.payments.len()).sum();
            let is_better = |it: &Routine| it.variability() <= SEASONAL && it.payments.len() > found;
            if let Some(joined) = self.routine(&left, 4, MOST_DAYS).filter(is_better) {
                parts.retain(|it| days(it) != calendar);
                parts.push(joined);
            }
        }
    }

    /// With at least so many payments, on at least that share of these lines' days.
    fn routine(&self, lines: &[usize], least: usize, share: f64) -> Option<Routine> {
        let all = &self.bank.lines;
        let by_day: Vec<_> = lines.chunk_by(|&a, &b| all[a].date == all[b].date).collect();
        let days: Vec<_> = by_day.iter().map(|day| all[day[0]].date).collect();
        let first = &all[*lines.first().filter(|_| days.len() >= least)?];
        let category = Category::of(vocabulary::category(&self.group.key));
        let search = Search {
            days: &days,
            calendar: self.calendar,
            coverage: &self.bank.coverage[first.account],
            likely_moves_back: category == Category::Payroll,
        };
        let fit = search.best().filter(|it| it.hits.len() >= least)?;
        let total = |at: usize| by_day[at].iter().map(|&line| all[line].size()).sum();
        let routine = Routine {
            key: self.group.key.clone(),
            is_named: self.group.is_named,
            is_receipt: first.amount.is_positive(),
            account: first.account,
            recurrence: fit.recurrence.clone(),
            moves_back: fit.moves_back,
            is_punctual: fit.exact * 5 >= fit.hits.len() * 4,
            payments: fit.hits.iter().map(|&(due, at)| (due, total(at))).collect(),
            lines: fit.hits.iter().flat_map(|&(_, at)| by_day[at]).copied().collect(),
        };
        let explained = fit.hits.len() as f64 / days.len() as f64;
        // Among other lines, some are near any day.
        let is_apart = explained >= MOST_DAYS || fit.exact * 10 >= fit.hits.len() * 9;
        let is_worded = category != Category::Other || self.group.is_named;
        (explained >= share && is_apart && is_beyond_chance(&fit, &routine, is_worded)).then_some(routine)
    }
}

fn is_beyond_chance(fit: &Fit, routine: &Routine, is_worded: bool) -> bool {
    let count = fit.hits.len();
    let is_regular = count as f64 >= MOST_DAYS * (count + fit.misses) as f64;
    let change = routine.variability();
    match &fit.recurrence {
        Recurrence::Months { days, .. } if days.len() == 1 && count == 2 => {
            let is_usual = usual_gap(fit).is_some_and(|gap| [1, 3, 6, 12].contains(&gap));
            // To expect a receipt wrongly would flatter.
            match routine.is_receipt {
                true => is_usual && change == 0.0,
                false => is_worded || change == 0.0 || (is_usual && change < 0.5 && fit.exact > 0),
            }
        }
        Recurrence::Months { days, .. } if days.len() == 1 => {
            is_regular || (fit.exact == count && (is_worded || change <= STEADY))
        }
        Recurrence::Months { .. } | Recurrence::Weeks { .. } => is_regular && count >= 3,
        Recurrence::Once { .. } | Recurrence::Spread => false,
    }
}
