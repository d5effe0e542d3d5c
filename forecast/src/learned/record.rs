//! The evidence: each amount that was owed, and how it ended, if it has.

use wco_ledger::{Books, Date, Document, DocumentId, Id, Ledger, PartyId, Side};
use wco_report::HistoryLevel;

use super::features::WEEKS_OF_HISTORY;
use super::{Settlements, Weeks, inferred};

/// Fewer dated payments than this, or a shorter span of them, is too little to learn from.
pub(crate) const LEAST_PAYMENTS: usize = 50;
const LEAST_DAYS: i32 = 42;
/// Where more settlements than this have no date, those that have one are no fair sample.
const MOST_UNDATED_SHARE: f64 = 0.5;

/// An amount owed, with all that a method may know of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Claim {
    /// None for a party that the ledger does not know.
    pub party: Option<PartyId>,
    pub issued: Date,
    pub due: Date,
    pub amount: f64,
    /// A bill that offers a discount.
    pub has_offer: bool,
}

/// One amount of a ledger's history, and how it ended. It repeats the fields of a [`Claim`], since holding one
/// would make a large ledger's record a fifth larger.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Observation {
    pub party: PartyId,
    pub issued: Date,
    pub due: Date,
    pub amount: f64,
    pub has_offer: bool,
    /// The first day on which it could have been seen to be paid.
    pub watched_from: Date,
    /// None while it is open. An open one is evidence too, or lateness would be understated.
    pub ended: Option<Date>,
    /// False if it is open, or was credited or written off.
    pub is_paid: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Record {
    pub level: HistoryLevel,
    /// In the order of their parties.
    pub observations: Vec<Observation>,
    /// Of the first payment. Before it an export may hold only what never was paid.
    pub first_day: Date,
    pub last_day: Date,
}

/// Whether earlier books could tell the forecast anything.
pub fn lacks_history(books: &Books) -> bool {
    // Counting is enough for most ledgers, and spares a large one a second record.
    let is_thin = |ledger: &Ledger| {
        let mut dated = ledger.documents.iter().filter(|document| document.paid_on.is_some());
        dated.nth(ledger.documents.len() / 2 + LEAST_PAYMENTS).is_none()
    };
    let lacks = |side| {
        books
            .ledger(side)
            .is_some_and(|ledger| is_thin(ledger) && Record::stated(ledger, side, books.as_of).is_none())
    };
    Side::BOTH.into_iter().any(lacks)
}

impl Record {
    /// The ledger's own history, else what earlier books imply; none if both are too thin.
    pub fn of(books: &Books, side: Side) -> Option<Record> {
        let ledger = books.ledger(side)?;
        let implied = || {
            Record::checked(HistoryLevel::Inferred, inferred::observations(books, ledger, side), books.as_of)
        };
        Record::stated(ledger, side, books.as_of).or_else(implied)
    }

    fn stated(ledger: &Ledger, side: Side, as_of: Date) -> Option<Record> {
        let settlements = Settlements::of(ledger);
        let mut observations = Vec::with_capacity(ledger.documents.len());
        let mut undated = 0;
        for (at, document) in ledger.documents.iter().enumerate().filter(|(_, it)| it.amount.is_positive()) {
            let mut add = |amount, ended: Option<Date>, is_paid| {
                let ended = ended.map(|day| day.max(document.issued));
                observations.push(Observation {
                    ended,
                    is_paid,
                    ..Observation::open(ledger, side, document, amount)
                });
            };
            settlements.each(DocumentId::at(at), |settled| match settled.date {
                Some(date) => add(settled.amount.to_f64(), Some(date), settled.is_cash),
                None => undated += 1,
            });
            // What a person has held or disputed is timed by another rule, and says nothing of the rest.
            if document.open.is_positive() && !document.hold && !document.disputed {
                add(document.open.to_f64(), None, false);
            }
        }
        let dated = observations.iter().filter(|seen| seen.is_paid).count() as f64;
        let is_fair = f64::from(undated) <= MOST_UNDATED_SHARE * (f64::from(undated) + dated);
        Record::checked(HistoryLevel::History, observations, as_of).filter(|_| is_fair)
    }

    fn checked(level: HistoryLevel, mut observations: Vec<Observation>, as_of: Date) -> Option<Record> {
        let first_day = observations.iter().filter_map(Observation::paid_on).min()?;
        observations.sort_by_key(|seen| seen.party);
        let record = Record { level, observations, first_day, last_day: as_of };
        (record.payments() >= LEAST_PAYMENTS && as_of - first_day >= LEAST_DAYS).then_some(record)
    }

    /// Those recent enough to learn from.
    pub fn payments(&self) -> usize {
        self.observations
            .iter()
            .filter_map(Observation::paid_on)
            .filter(|&day| self.last_day - day < 7 * WEEKS_OF_HISTORY)
            .count()
    }

    pub fn by_party(&self) -> impl Iterator<Item = &[Observation]> {
        self.observations.chunk_by(|a, b| a.party == b.party)
    }

    /// An open amount counts for no more than the largest that was ever paid. Otherwise one large, stale
    /// invoice, missed in every replayed week, would choose the method for all the rest.
    pub fn capped_at_largest_payment(mut self) -> Record {
        let largest =
            self.observations.iter().filter(|seen| seen.is_paid).map(|seen| seen.amount).fold(0.0, f64::max);
        self.observations.iter_mut().for_each(|seen| seen.amount = seen.amount.min(largest));
        self
    }

    /// One more than the highest party's number.
    pub fn parties(&self) -> usize {
        self.observations.last().map_or(0, |seen| seen.party.index() + 1)
    }
}

impl Observation {
    pub(super) fn open(ledger: &Ledger, side: Side, document: &Document, amount: f64) -> Observation {
        let Claim { issued, due, has_offer, .. } = Claim::of(ledger, side, document, amount);
        Observation {
            party: document.party,
            issued,
            due,
            amount,
            has_offer,
            watched_from: issued,
            ended: None,
            is_paid: false,
        }
    }

    pub fn claim(&self) -> Claim {
        let Observation { party, issued, due, amount, has_offer, .. } = *self;
        Claim { party: Some(party), issued, due, amount, has_offer }
    }

    pub fn paid_on(&self) -> Option<Date> {
        self.ended.filter(|_| self.is_paid)
    }

    /// At the close of that day.
    pub fn was_open(&self, on: Date) -> bool {
        self.issued <= on && self.watched_from <= on + 1 && self.ended.is_none_or(|ended| ended > on)
    }
}

impl Claim {
    pub fn of(ledger: &Ledger, side: Side, document: &Document, amount: f64) -> Claim {
        let has_offer = side == Side::Payable && ledger.discounts(document).next().is_some();
        Claim { party: Some(document.party), issued: document.issued, due: document.due, amount, has_offer }
    }

    /// In days.
    pub fn terms(&self) -> i32 {
        self.due - self.issued
    }

    pub fn earliest_payment(&self) -> Date {
        if self.has_offer { self.due.max(self.issued) } else { self.issued }
    }

    /// Paying early is how a discount is taken, and the base forecast takes none, so such a bill waits
    /// until it is due. `chances` start at the week `from`.
    pub(super) fn defer_to_due_date(&self, chances: &mut [f64], weeks: &Weeks, from: i32) {
        if self.has_offer {
            let due = usize::try_from(weeks.of(self.due) - from).unwrap_or(0);
            let early: f64 = chances.iter_mut().take(due).map(std::mem::take).sum();
            chances.iter_mut().skip(due).take(1).for_each(|chance| *chance += early);
        }
    }
}
