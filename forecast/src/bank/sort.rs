//! The order in which a line's kind is decided.

use std::collections::{BTreeMap, VecDeque};

use foldhash::HashMap;
use wco_ledger::{BankRule, Books, Calendar, Category, Date, Side, Sort};

use super::clues::NEAR_DAYS;
use super::routine::{Group, STEADY};
use super::{Bank, BankLine, Clues, Kind, Routine, fits, vocabulary};
use crate::history::one_off_ceiling;
use crate::{DAYS, YEAR_DAYS};

/// Repayments are in multiples of this. Customers seldom pay round sums, so for a draw a tenth of it will do.
const ROUND: i64 = 1_000;
/// A one-off is at least this share of what is paid out in 13 weeks.
const LARGE: f64 = 0.01;
/// Lines of a size that comes more often than this in a year are a rate, whoever they are paid to.
const RARE_IN_A_YEAR: f64 = 5.0;

/// A text's lines, and those among them that recur.
pub(super) struct Found {
    pub group: Group,
    pub routines: Vec<Routine>,
    pub is_financing: bool,
}

impl Bank {
    pub fn sort(&mut self, books: &Books, rules: &[BankRule], clues: &mut Clues) {
        self.lines.iter_mut().for_each(|line| line.is_certain = by_rule(line, rules));
        let mut leads = Vec::new();
        for line in self.lines.iter_mut().filter(|it| !it.is_certain) {
            if let Some((kind, place)) = clues.party_in(line) {
                clues.take_amount(line, Some(&kind));
                leads.push((
                    kind.clone(),
                    line.words.split_whitespace().take(place).collect::<Vec<_>>().join(" "),
                ));
                line.kind = kind;
            }
        }
        self.pair_transfers(books);
        if self.has_history() {
            let mut found = self.find(&books.settings.calendar);
            Side::BOTH.into_iter().for_each(|side| self.fit_to_ledger(books, side, &mut found, &leads));
            self.settle(found);
        }
        for line in self.lines.iter_mut().filter(|it| it.kind == Kind::Other) {
            let found = clues.take_amount(line, None).or_else(|| clues.take_item(line).map(Kind::Item));
            line.kind = found.unwrap_or(Kind::Other);
        }
        if self.has_history() {
            self.mark_one_offs();
        }
    }

    /// What was outside the ledgers up to that day, sorted again from those lines alone.
    pub fn outside_ledgers_until(&self, day: Date, books: &Books) -> Bank {
        let is_outside = |line: &&BankLine| match line.kind {
            Kind::Routine | Kind::Item(_) | Kind::OneOff | Kind::Other => true,
            Kind::Trade(side) => books.ledger(side).is_none(),
            Kind::Financing | Kind::Transfer => false,
        };
        let lines = self.lines.iter().take_while(|it| it.date <= day).filter(is_outside);
        let mut bank = Bank {
            lines: lines.map(|it| BankLine { kind: Kind::Other, ..it.clone() }).collect(),
            coverage: self.coverage.iter().map(|it| it.until(day)).collect(),
            routines: Vec::new(),
        };
        let found = bank.find(&books.settings.calendar);
        bank.settle(found);
        bank.mark_one_offs_over(self.least_one_off());
        bank
    }

    fn find(&self, calendar: &Calendar) -> Vec<Found> {
        let found = |group: Group| {
            let routines = self.routines_in(&group, calendar);
            Found { is_financing: self.is_financing(&group, &routines), group, routines }
        };
        let mut found: Vec<_> = self.groups().into_iter().map(found).collect();
        self.follow_renamed(&mut found, calendar);
        found
    }

    /// A revolver moves in round sums that differ and keep to no calendar. A term loan's instalments keep to both.
    fn is_financing(&self, group: &Group, routines: &[Routine]) -> bool {
        let on_calendar = routines.iter().map(|it| it.lines.len()).sum::<usize>();
        let is_whole = on_calendar * 4 >= group.lines.len() * 3;
        let is_fixed = is_whole && routines.iter().all(Routine::is_fixed);
        let is_regular =
            is_whole && routines.iter().all(|it| it.payments.len() > 3 && it.is_punctual && !it.is_receipt);
        let is_instalment =
            is_fixed && routines.iter().all(|it| it.payments.len() > 2 && it.is_punctual && !it.is_receipt);
        let is_round = |at: &&usize| {
            let held = self.lines[**at].held;
            (held % rust_decimal::Decimal::from(if held.is_sign_positive() { ROUND / 10 } else { ROUND }))
                .is_zero()
        };
        let are_round = group.lines.iter().filter(is_round).count() * 5 >= group.lines.len() * 4;
        match Category::of(vocabulary::category(&group.key)) {
            _ if group.is_named => false,
            // Odd sums that leave on a calendar fund another account's payments, such as its payroll.
            _ if vocabulary::is_financing(&group.key) => !(is_instalment || (is_regular && !are_round)),
            _ if vocabulary::is_own_account(&group.key) => {
                !(is_regular && routines.iter().all(|it| it.variability() <= STEADY))
            }
            Category::Payroll | Category::Tax => false,
            _ => are_round && group.lines.len() > 1 && !is_fixed && !is_regular,
        }
    }

    fn settle(&mut self, found: Vec<Found>) {
        for Found { group, routines, is_financing } in found {
            if is_financing {
                let kind =
                    if vocabulary::is_own_account(&group.key) { Kind::Transfer } else { Kind::Financing };
                group.lines.iter().for_each(|&at| self.lines[at].kind = kind.clone());
                continue;
            }
            routines.iter().flat_map(|it| &it.lines).for_each(|&at| self.lines[at].kind = Kind::Routine);
            self.routines.extend(routines);
        }
    }

    /// Equal and opposite lines on two accounts, unless one names a customer or supplier. A rule may name either.
    fn pair_transfers(&mut self, books: &Books) {
        // By account, the oldest first, so that one account's many lines of an amount are never searched.
        let mut waiting = HashMap::<_, BTreeMap<usize, VecDeque<usize>>>::default();
        let lines = &mut self.lines;
        for at in (0..lines.len())
            .filter(|&at| matches!(lines[at].kind, Kind::Other | Kind::Transfer))
            .collect::<Vec<_>>()
        {
            let BankLine { account, held, date, .. } = lines[at];
            let currency = books.accounts[account].currency;
            let others = waiting.entry((currency, -held)).or_default();
            for queue in others.values_mut() {
                queue.drain(..queue.partition_point(|&other| date - lines[other].date > NEAR_DAYS));
            }
            let queues = others.iter_mut().filter(|(other, queue)| **other != account && !queue.is_empty());
            match queues
                .min_by_key(|(_, queue)| queue.front().copied())
                .and_then(|(_, queue)| queue.pop_front())
            {
                Some(found) => [at, found]
                    .into_iter()
                    .for_each(|it| (lines[it].kind, lines[it].is_certain) = (Kind::Transfer, true)),
                None => {
                    waiting.entry((currency, held)).or_default().entry(account).or_default().push_back(at)
                }
            }
        }
    }

    fn least_one_off(&self) -> f64 {
        let payments = self.lines.iter().filter(|it| it.is_operating() && it.amount.is_negative());
        let days = f64::from(self.main_coverage().days().max(1));
        LARGE * payments.map(BankLine::size).sum::<f64>() * DAYS as f64 / days
    }

    fn mark_one_offs(&mut self) {
        let least = self.least_one_off();
        for side in Side::BOTH {
            let ceiling = one_off_ceiling(self.trade(side).map(BankLine::size)).max(least);
            let unusual =
                self.lines.iter_mut().filter(|it| it.kind == Kind::Trade(side) && it.size() > ceiling);
            unusual.for_each(|it| it.kind = Kind::OneOff);
        }
        self.mark_one_offs_over(least);
    }

    fn mark_one_offs_over(&mut self, least: f64) {
        let days = self.coverage.iter().map(|it| it.days()).max().unwrap_or_default();
        let rare = (RARE_IN_A_YEAR * f64::from(days) / f64::from(YEAR_DAYS)).max(2.0);
        for is_receipt in [true, false] {
            let is_own = |it: &BankLine| it.kind == Kind::Other && it.amount.is_positive() == is_receipt;
            let mut sizes: Vec<_> = self.lines.iter().filter(|it| is_own(it)).map(BankLine::size).collect();
            sizes.sort_by(|a, b| b.total_cmp(a));
            let is_rare = |size: f64| sizes.partition_point(|&other| other >= size / 2.0) as f64 <= rare;
            let large =
                self.lines.iter_mut().filter(|it| is_own(it) && it.size() >= least && is_rare(it.size()));
            large.for_each(|it| it.kind = Kind::OneOff);
        }
    }
}

/// Of two rules that fit, the later wins.
fn by_rule(line: &mut BankLine, rules: &[BankRule]) -> bool {
    let Some(rule) = rules.iter().rfind(|rule| fits(rule, &line.words)) else { return false };
    line.kind = match rule.to {
        Sort::Customers => Kind::Trade(Side::Receivable),
        Sort::Suppliers => Kind::Trade(Side::Payable),
        Sort::Scheduled => Kind::Item(rule.target().to_owned()),
        Sort::Facility => Kind::Financing,
        Sort::Transfer => Kind::Transfer,
    };
    true
}
