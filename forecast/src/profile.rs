//! What a ledger shows of each party: what it owes, its terms and how it pays.

use wco_ledger::{Date, Document, Id, Ledger, Money, Share};

use crate::Stop;

/// Habits and shares of business are taken over this many days.
pub const YEAR_DAYS: i32 = 365;
/// A trend sets this many days against the rest of the year.
pub const RECENT_DAYS: i32 = 90;
/// Fewer payments than this are not a habit.
const LEAST_PAYMENTS: usize = 3;

/// A mean of days, weighted by amount.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mean {
    sum: f64,
    weight: f64,
    pub count: usize,
}

impl Mean {
    pub fn add(&mut self, days: i32, weight: f64) {
        self.sum += f64::from(days) * weight;
        self.weight += weight;
        self.count += 1;
    }

    pub fn get(&self) -> Option<f64> {
        (self.weight > 0.0).then(|| self.sum / self.weight)
    }

    /// The mean, if it rests on enough payments to call a habit.
    pub fn habit(&self) -> Option<f64> {
        self.get().filter(|_| self.count >= LEAST_PAYMENTS)
    }
}

/// A standing early-payment discount.
#[derive(Clone, Copy, Debug)]
pub struct Offer {
    pub rate: Share,
    /// From the invoice date to the discount's deadline, and to the due date.
    pub days: i32,
    pub net_days: i32,
}

#[derive(Clone, Debug, Default)]
pub struct Profile {
    /// Net of credits.
    pub balance: Money,
    /// Invoices past due, before credits.
    pub overdue: Money,
    /// Credits past their date, so not above zero.
    pub overdue_credits: Money,
    pub days_overdue: Mean,
    /// Issued in the last year, with anything older that is still open.
    pub billed: Money,
    pub terms: Mean,
    /// Days from due to paid: over the last year, its last 90 days, and the rest of it.
    pub late: Mean,
    pub late_recently: Mean,
    pub late_earlier: Mean,
    /// How many of the last year's payments came after the due date.
    pub paid_late: usize,
    /// How late it must be paying to be as far behind as it is. See [`read_arrears`].
    pub late_by_arrears: Option<i32>,
    /// As `late`, with each open invoice that is already later than that taken as paid today.
    pub late_so_far: Mean,
    /// For a customer that has stopped paying.
    pub stop: Option<Stop>,
    /// From shipping to invoicing, over the last year.
    pub days_to_invoice: Mean,
    /// As its bills say.
    pub critical: bool,
    /// What its latest document offers.
    pub offer: Option<Offer>,
}

/// One profile for each party, in the order of their ids.
pub fn profiles(ledger: &Ledger, as_of: Date) -> Vec<Profile> {
    let mut profiles = vec![Profile::default(); ledger.parties.len()];
    let mut latest: Vec<Option<&Document>> = vec![None; profiles.len()];
    for document in &ledger.documents {
        profiles[document.party.index()].observe(document, as_of);
        let latest = &mut latest[document.party.index()];
        if is_current_business(document, as_of) && latest.is_none_or(|other| other.issued <= document.issued)
        {
            *latest = Some(document);
        }
    }
    for (profile, latest) in profiles.iter_mut().zip(latest) {
        profile.late_so_far = profile.late;
        profile.offer = latest.and_then(|document| {
            let discount = ledger.discounts(document).next()?;
            let days = discount.deadline - document.issued;
            Some(Offer { rate: discount.rate, days, net_days: document.terms_days() })
        });
    }
    for (_, document) in ledger.open().filter(|(_, it)| it.open.is_positive() && !it.disputed && !it.hold) {
        let profile = &mut profiles[document.party.index()];
        let days = as_of - document.due;
        if profile.late.get().is_some_and(|late| f64::from(days) > late.max(0.0)) {
            profile.late_so_far.add(days, document.open.to_f64());
        }
    }
    profiles
}

/// Without payments to go by, a customer that is behind today is taken to stay as far behind. Otherwise the forecast
/// would collect all arrears and never let new ones arise.
///
/// Days late = its arrears ÷ a day's sales to it, and at most the age of its oldest. 30,000 at 1,000 a day is 30 days.
pub(crate) fn read_arrears(profiles: &mut [Profile], ledger: &Ledger, daily_sales: f64, as_of: Date) {
    /// Payment runs explain less than this, and the collection rates allow for those. More is a bad debt, not a habit.
    const TELLING_DAYS: std::ops::RangeInclusive<i32> = 15..=90;
    let mut arrears = vec![(0.0, 0); profiles.len()];
    for (_, invoice) in ledger.open().filter(|(_, it)| it.open.is_positive() && !it.disputed) {
        let (amount, oldest) = &mut arrears[invoice.party.index()];
        if (1..=*TELLING_DAYS.end()).contains(&(as_of - invoice.due)) {
            *amount += invoice.open.to_f64();
            *oldest = (as_of - invoice.due).max(*oldest);
        }
    }
    let billed: f64 = profiles.iter().map(|profile| profile.billed.to_f64()).sum();
    for (profile, (amount, oldest)) in profiles.iter_mut().zip(arrears) {
        let days = amount.min(profile.balance.to_f64()) / (daily_sales * profile.billed.to_f64() / billed);
        profile.late_by_arrears =
            Some((days.round() as i32).min(oldest)).filter(|days| TELLING_DAYS.contains(days));
    }
}

/// An invoice that says something of today's business.
pub(crate) fn is_current_business(document: &Document, as_of: Date) -> bool {
    document.amount.is_positive() && (as_of - document.issued < YEAR_DAYS || document.open.is_positive())
}

impl Profile {
    fn observe(&mut self, document: &Document, as_of: Date) {
        self.critical |= document.critical;
        if !document.open.is_zero() {
            self.balance += document.open;
            if document.open.is_positive() && document.due < as_of {
                self.overdue += document.open;
                self.days_overdue.add(as_of - document.due, document.open.to_f64());
            } else if document.due < as_of {
                self.overdue_credits += document.open;
            }
        }
        let is_current = is_current_business(document, as_of);
        let paid_on =
            document.paid_on.filter(|&day| as_of - day < YEAR_DAYS && document.amount.is_positive());
        if !is_current && paid_on.is_none() {
            return;
        }
        let weight = document.amount.to_f64();
        if is_current {
            self.billed += document.amount;
            self.terms.add(document.terms_days(), weight);
            document
                .days_to_invoice
                .into_iter()
                .for_each(|days| self.days_to_invoice.add(days.into(), weight));
        }
        if let Some(paid_on) = paid_on {
            let late = paid_on - document.due;
            self.late.add(late, weight);
            self.paid_late += usize::from(late > 0);
            let period =
                if as_of - paid_on < RECENT_DAYS { &mut self.late_recently } else { &mut self.late_earlier };
            period.add(late, weight);
        }
    }

    /// Days late to expect of its next payments: the recent habit if there is one, else the year's.
    pub fn usual_lateness(&self) -> Option<i32> {
        self.late_recently.habit().or(self.late.habit()).map(|days| days.round() as i32)
    }
}
