//! What the books lead one to look for at the bank: names, and amounts on days.

use std::collections::BTreeMap;
use std::ops::Bound;

use foldhash::HashMap;
use wco_ledger::{Books, Date, Money, Side};

use super::{BankLine, Kind, text, vocabulary};

/// A shorter name could be found in any text.
const SHORTEST_NAME: usize = 4;
const SHORTEST_PART: usize = 6;
const MOST_WORDS: usize = 8;
const LEGAL_FORMS: &str = "the ab ag as bv co company corp corporation gmbh inc incorporated kg limited llc llp ltd nv oy plc \
    pte pty pvt sa sarl sas spa srl";
/// A payment and its record may be booked this far apart.
pub(super) const NEAR_DAYS: i32 = 4;
/// An item's amount may be an estimate, so a line on its day may be this far from it.
const TOLERANCE: f64 = 0.05;

type CountByDay = BTreeMap<Date, usize>;

#[derive(Default)]
pub struct Clues {
    /// By their letters alone.
    parties: BTreeMap<String, Vec<Kind>>,
    /// How many payments of each kind are on each day, so that many of one amount cost no more to search than one.
    exact: HashMap<Money, Vec<(Kind, CountByDay)>>,
    items: Vec<ItemClue>,
}

struct ItemClue {
    name: String,
    /// Each explains one line.
    payments: Vec<(Date, Money)>,
    largest: f64,
}

impl Clues {
    /// With the ledgers' parties and the group's own entities.
    pub fn of(books: &Books) -> Clues {
        let mut clues = Clues::default();
        for side in Side::BOTH {
            for (_, name) in books.ledger(side).into_iter().flat_map(|it| it.parties.iter()) {
                clues.party(
                    name,
                    if books.intercompany.has(name) { Kind::Transfer } else { Kind::Trade(side) },
                );
            }
        }
        clues
    }

    pub fn party(&mut self, name: &str, kind: Kind) {
        let words = text::plain(name);
        let letters: String =
            words.split(' ').filter(|it| !LEGAL_FORMS.split(' ').any(|form| form == *it)).collect();
        if letters.chars().count() >= SHORTEST_NAME && letters.contains(char::is_alphabetic) {
            let kinds = self.parties.entry(letters).or_default();
            kinds.extend((!kinds.contains(&kind)).then_some(kind));
        }
    }

    pub fn amount(&mut self, date: Date, amount: Money, kind: Kind) {
        let kinds = self.exact.entry(amount).or_default();
        match kinds.iter_mut().find(|it| it.0 == kind) {
            Some((_, days)) => *days.entry(date).or_default() += 1,
            None => kinds.push((kind, BTreeMap::from([(date, 1)]))),
        }
    }

    pub fn item(&mut self, name: &str, payments: Vec<(Date, Money)>) {
        let largest = payments.iter().map(|it| it.1.to_f64().abs()).fold(0.0, f64::max);
        self.items.push(ItemClue { name: name.to_owned(), payments, largest });
    }

    pub fn has_item(&self, name: &str) -> bool {
        self.items.iter().any(|it| it.name.to_lowercase() == name.to_lowercase())
    }

    /// With the place of the name's first word. A bank may cut a name short. One that is both a customer's and a
    /// supplier's goes by the line's sign.
    pub(super) fn party_in(&self, line: &BankLine) -> Option<(Kind, usize)> {
        let likely = Kind::Trade(if line.amount.is_positive() { Side::Receivable } else { Side::Payable });
        let words: Vec<_> = line.words.split_whitespace().collect();
        let is_last = |end: usize| words[end..].iter().all(|it| !it.starts_with(char::is_alphabetic));
        let mut best: Option<(usize, Kind, usize)> = None;
        for start in 0..words.len() {
            for end in start + 1..=words.len().min(start + MOST_WORDS) {
                let letters = words[start..end].concat();
                let from = (Bound::Included(letters.as_str()), Bound::Unbounded);
                let mut alike =
                    self.parties.range::<str, _>(from).take_while(|(name, _)| name.starts_with(&letters));
                let Some((name, kinds)) = alike.next() else { break };
                let is_cut = letters.len() >= SHORTEST_PART && (end - start > 1 || is_last(end));
                let is_likely = |kinds: &Vec<Kind>| kinds.contains(&likely);
                let kind = match *name == letters {
                    true => kinds.iter().find(|it| **it == likely).or(kinds.first()),
                    false => (is_cut
                        && (is_likely(kinds) || alike.take(MOST_WORDS).any(|it| is_likely(it.1))))
                    .then_some(&likely),
                };
                if let Some(kind) =
                    kind.filter(|_| best.as_ref().is_none_or(|(most, ..)| letters.len() > *most))
                {
                    best = Some((letters.len(), kind.clone(), start));
                }
            }
        }
        best.map(|(_, kind, start)| (kind, start))
    }

    /// Each amount explains one line: the nearest in time, and of two the earlier.
    pub(super) fn take_amount(&mut self, line: &BankLine, only: Option<&Kind>) -> Option<Kind> {
        let kinds =
            self.exact.get_mut(&line.amount)?.iter_mut().filter(|it| only.is_none_or(|kind| it.0 == *kind));
        let distance = |day: &Date| (*day - line.date).abs();
        let nearest = kinds.filter_map(|it| {
            let beside = [it.1.range(..line.date).next_back(), it.1.range(line.date..).next()];
            Some((beside.into_iter().flatten().map(|(day, _)| *day).min_by_key(distance)?, it))
        });
        let (day, (kind, days)) = nearest.min_by_key(|(day, _)| distance(day))?;
        let left = days.remove(&day).filter(|count| *count > 1);
        days.extend(left.map(|count| (day, count - 1)));
        Some(kind.clone())
    }

    /// By its name, unless the line is far larger than it; else by its amount, exactly or nearly and on its day.
    pub fn take_item(&mut self, line: &BankLine) -> Option<String> {
        let is_named = |it: &ItemClue| {
            // A bonus that is paid as wages is none of the wages.
            let is_extra = || {
                vocabulary::is_paid_now_and_then(&line.text) && !vocabulary::is_paid_now_and_then(&it.name)
            };
            line.size() <= 2.0 * it.largest && text::is_named_in(&it.name, &line.text) && !is_extra()
        };
        let named = (0..self.items.len()).filter(|&at| is_named(&self.items[at]));
        let named = named.max_by_key(|&at| self.items[at].name.len());
        let payments = self.items.iter().enumerate().filter(|(at, _)| named.is_none_or(|named| named == *at));
        let payments = payments.flat_map(|(at, it)| it.payments.iter().enumerate().map(move |it| (at, it)));
        let fitting = payments.filter(|(_, (_, (date, amount)))| {
            let is_near = (*amount - line.amount).to_f64().abs() <= TOLERANCE * amount.to_f64().abs();
            let days = (*date - line.date).abs();
            (is_near && days <= NEAR_DAYS) || (*amount == line.amount && days <= 4 * NEAR_DAYS)
        });
        let nearest = fitting.min_by_key(|(_, (_, (date, amount)))| {
            ((*amount - line.amount).abs(), (*date - line.date).abs())
        });
        let nearest = nearest.map(|(at, (payment, _))| (at, payment));
        nearest.into_iter().for_each(|(at, payment)| _ = self.items[at].payments.swap_remove(payment));
        named.or(nearest.map(|it| it.0)).map(|at| self.items[at].name.clone())
    }
}
