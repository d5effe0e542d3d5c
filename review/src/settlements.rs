//! What became of each document from one day's books to the next: cash, or something else.

use std::collections::BTreeMap;

use foldhash::HashMap;
use wco_ledger::{Books, Date, Document, Id, Ledger, Money, Names, PartyId, PaymentKind, Side};

use crate::revalued;

/// A document, with all its instalments, by what lasts from export to export.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key<'a> {
    /// In [`Settlements::parties`].
    pub party: PartyId,
    entity: Option<PartyId>,
    pub number: &'a str,
    /// Only without a number.
    issued: Option<Date>,
    is_credit: bool,
}

/// Amounts are as the ledger has them, so a bill's payment is positive.
#[derive(Clone, Debug, Default)]
pub struct Settlement {
    /// At the first date, and at the last.
    pub opening: Money,
    pub closing: Money,
    /// Issued in between.
    pub invoiced: Money,
    pub cash: Vec<(Date, Money)>,
    /// Credited, written off or cancelled.
    pub lost: Money,
    /// Paid by the first date, and posted only since.
    pub posted_late: Money,
    /// What exchange rates took off it.
    pub revalued: Money,
    /// Some of its cash is known only from its open amount having fallen.
    pub is_inferred: bool,
}

impl Settlement {
    pub fn paid(&self) -> Money {
        self.cash.iter().map(|&(_, amount)| amount).sum()
    }
}

pub struct Settlements<'a> {
    pub parties: Names<PartyId>,
    /// None unless the ledger names entities at every date.
    entities: Option<Names<PartyId>>,
    /// Each later name of a party, and its first.
    renamed: HashMap<PartyId, PartyId>,
    pub documents: BTreeMap<Key<'a>, Settlement>,
    /// Each party's credits that are new and not yet applied.
    pub new_credits: HashMap<PartyId, Money>,
}

/// One document at both ends of one step.
#[derive(Default)]
struct Step {
    before: Money,
    /// `before`, at the later books' rates.
    carried: Money,
    invoiced: Money,
    after: Money,
    is_listed: bool,
    paid_on: Option<Date>,
    /// Cash dated by the earlier day that only the later books have.
    backdated: Money,
    payments: Vec<(Date, Money, PaymentKind)>,
}

impl<'a> Settlements<'a> {
    /// `series` is the oldest first. None unless its first and last books have that ledger.
    pub fn of(series: &[&'a Books], side: Side) -> Option<Settlements<'a>> {
        series.first()?.ledger(side).and(series.last()?.ledger(side))?;
        let ledgers: Vec<_> = series.iter().filter_map(|&books| Some((books, books.ledger(side)?))).collect();
        let entities = ledgers.iter().all(|(_, it)| !it.entities.is_empty()).then(Names::default);
        let mut all = Settlements {
            parties: Names::default(),
            entities,
            renamed: HashMap::default(),
            documents: BTreeMap::new(),
            new_credits: HashMap::default(),
        };
        for (at, pair) in ledgers.windows(2).enumerate() {
            all.find_renamed(pair[0].1, pair[1].1);
            let steps = all.steps(pair[0], pair[1]);
            all.settle(&steps, [pair[0].0.as_of, pair[1].0.as_of], at == 0);
        }
        for (key, it) in all.documents.iter().filter(|(key, it)| key.is_credit && it.opening.is_zero()) {
            *all.new_credits.entry(key.party).or_default() -= it.closing;
        }
        Some(all)
    }

    /// By its first name.
    pub fn party(&mut self, ledger: &Ledger, party: PartyId) -> PartyId {
        let named = self.parties.intern(ledger.parties.name(party));
        self.renamed.get(&named).copied().unwrap_or(named)
    }

    /// A name that has gone and one that has come are one party if they share a document's number, date and amount.
    fn find_renamed(&mut self, old: &Ledger, new: &Ledger) {
        let only_in = |own: &Ledger, other: &Ledger| -> Vec<bool> {
            own.parties.iter().map(|(_, name)| other.parties.find(name).is_none()).collect()
        };
        let (has_gone, has_come) = (only_in(old, new), only_in(new, old));
        let gone =
            old.open().map(|(_, it)| it).filter(|it| has_gone[it.party.index()] && !it.number.is_empty());
        let gone: HashMap<_, _> =
            gone.map(|it| ((it.number.as_str(), it.issued, it.amount), it.party)).collect();
        for it in new.documents.iter().filter(|it| has_come[it.party.index()]) {
            if let Some(&before) = gone.get(&(it.number.as_str(), it.issued, it.amount)) {
                let (first, later) =
                    (self.party(old, before), self.parties.intern(new.parties.name(it.party)));
                self.renamed.insert(later, first);
            }
        }
    }

    pub fn key(&mut self, ledger: &Ledger, document: &'a Document) -> Key<'a> {
        let entity = self
            .entities
            .as_mut()
            .zip(document.entity)
            .map(|(all, own)| all.intern(ledger.entities.name(own)));
        Key {
            party: self.party(ledger, document.party),
            entity,
            number: &document.number,
            issued: document.number.is_empty().then_some(document.issued),
            is_credit: document.amount.is_negative(),
        }
    }

    fn steps(
        &mut self,
        (then, old): (&Books, &'a Ledger),
        (now, new): (&Books, &'a Ledger),
    ) -> BTreeMap<Key<'a>, Step> {
        let mut steps = BTreeMap::<_, Step>::new();
        for (_, document) in old.open() {
            let step = steps.entry(self.key(old, document)).or_default();
            step.before += document.open;
            step.carried += revalued(document.open, document.currency, then, now);
        }
        for payment in new.payments.iter().filter(|it| it.date > then.as_of) {
            let step = steps.entry(self.key(new, new.document(payment.document))).or_default();
            step.payments.push((payment.date, payment.amount, payment.kind));
        }
        for (ledger, is_later) in [(old, false), (new, true)] {
            for payment in
                ledger.payments.iter().filter(|it| it.date <= then.as_of && it.kind == PaymentKind::Cash)
            {
                if let Some(step) =
                    steps.get_mut(&self.key(ledger, &ledger.documents[payment.document.index()]))
                {
                    step.backdated += if is_later { payment.amount } else { -payment.amount };
                }
            }
        }
        for document in &new.documents {
            let (key, is_new) = (self.key(new, document), document.issued > then.as_of);
            if is_new
                || !document.open.is_zero()
                || document.paid_on > Some(then.as_of)
                || steps.contains_key(&key)
            {
                let step = steps.entry(key).or_default();
                let was_entered_late =
                    step.before.is_zero() && step.payments.is_empty() && document.paid_on > Some(then.as_of);
                step.invoiced += if (is_new && step.before.is_zero()) || was_entered_late {
                    document.amount
                } else {
                    Money::ZERO
                };
                (step.after, step.is_listed) = (step.after + document.open, true);
                step.paid_on = step.paid_on.max(document.paid_on);
            }
        }
        steps
    }

    fn settle(&mut self, steps: &BTreeMap<Key<'a>, Step>, [from, to]: [Date; 2], is_first: bool) {
        let closed = || steps.values().filter(|it| !it.before.is_zero() && it.after.is_zero());
        // A ledger that keeps what is settled drops only what is void. An aging report drops both.
        let listed = closed().filter(|it| it.is_listed).count();
        let keeps_settled = listed > 0 && listed >= closed().filter(|it| !it.is_listed).count();
        let mut applied: HashMap<PartyId, Money> = HashMap::default();
        for (key, step) in steps
            .iter()
            .filter(|(key, it)| key.is_credit && it.payments.iter().all(|it| it.2 != PaymentKind::Cash))
        {
            *applied.entry(key.party).or_default() += (step.after - step.carried).max(Money::ZERO);
        }
        for (key, step) in steps {
            let mut cash: Vec<_> =
                step.payments.iter().filter(|it| it.2 == PaymentKind::Cash).map(|it| (it.0, it.1)).collect();
            let fall = step.carried + step.invoiced - step.after - cash.iter().map(|it| it.1).sum();
            let is_void = !step.is_listed && keeps_settled;
            let is_cash = step.payments.is_empty() && !is_void && step.paid_on.is_none_or(|day| day > from);
            let it = self.documents.entry(*key).or_default();
            // A credit that was already there takes the place of as much cash, and was no surprise.
            let credit = applied.entry(key.party).or_default();
            let used = if key.is_credit { Money::ZERO } else { (*credit).min(fall.max(Money::ZERO)) };
            *credit -= used;
            let was_paid = step.payments.is_empty()
                && step.backdated.is_zero()
                && step.paid_on.is_some_and(|day| day <= from);
            let late = if was_paid { fall } else { step.backdated }
                .min(fall - used)
                .min(step.carried)
                .max(Money::ZERO);
            it.posted_late += late;
            match fall - used - late {
                _ if key.is_credit => {}
                fall if is_cash && fall.is_positive() => {
                    cash.push((step.paid_on.unwrap_or(to), fall));
                    it.is_inferred |= step.paid_on.is_none();
                }
                // It was not in the earlier books, so it has not grown.
                fall if fall.is_negative() && step.before.is_zero() => it.invoiced -= fall,
                fall => it.lost += fall,
            }
            it.opening += if is_first { step.before } else { Money::ZERO };
            (it.closing, it.invoiced) = (step.after, it.invoiced + step.invoiced);
            it.revalued += step.before - step.carried;
            it.cash.extend(cash);
        }
    }
}
