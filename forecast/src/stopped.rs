//! Customers that have stopped paying, whatever their habit was.

use rust_decimal::dec;
use wco_ledger::{Date, Id, Ledger, Money, PaymentKind};

use crate::Profile;

/// With no cash for this long, and an invoice this much later than its habit, a customer is no longer just slow.
const SILENT_DAYS: i32 = 60;
/// Where no payment is dated, its oldest invoice must be this far overdue.
const UNDATED_DAYS: i32 = 90;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stop {
    /// Since its last payment or, if none is dated, since its oldest invoice fell due.
    pub days: i32,
    /// Of its oldest invoice.
    pub days_overdue: i32,
}

/// Of the invoices that are neither disputed nor promised.
#[derive(Clone, Copy, Default)]
struct Arrears {
    last_paid: Option<Date>,
    oldest: i32,
    overdue: Money,
    long_overdue: Money,
    long_count: usize,
}

pub(crate) fn mark(profiles: &mut [Profile], ledger: &Ledger, as_of: Date) {
    let mut all = vec![Arrears::default(); profiles.len()];
    for invoice in ledger.documents.iter().filter(|it| it.amount.is_positive()) {
        let own = &mut all[invoice.party.index()];
        own.last_paid = own.last_paid.max(invoice.paid_on);
        let days = as_of - invoice.due;
        if invoice.open.is_positive() && days > 0 && !invoice.disputed && invoice.promised_on <= Some(as_of) {
            own.oldest = own.oldest.max(days);
            own.overdue += invoice.open;
            if days > SILENT_DAYS {
                own.long_overdue += invoice.open;
                own.long_count += 1;
            }
        }
    }
    for payment in ledger.payments.iter().filter(|it| it.kind == PaymentKind::Cash) {
        let own = &mut all[ledger.document(payment.document).party.index()];
        own.last_paid = own.last_paid.max(Some(payment.date));
    }
    // A trifle that nobody has cleared up is not worth the first place on every list.
    let least = profiles.iter().map(|it| it.balance.max(Money::ZERO)).sum::<Money>() * dec!(0.001);
    for (profile, arrears) in profiles.iter_mut().zip(all) {
        let is_material = arrears.overdue.min(profile.balance).decimal() > least;
        profile.stop = arrears.stop(profile, as_of).filter(|_| is_material);
    }
}

impl Arrears {
    fn stop(self, profile: &Profile, as_of: Date) -> Option<Stop> {
        let days_overdue = self.oldest;
        let Some(last_paid) = self.last_paid else {
            let is_mostly = |part: Money, share| part.decimal() >= profile.balance * share;
            let has_stopped = days_overdue > UNDATED_DAYS
                && self.long_count >= 2
                && is_mostly(self.long_overdue, dec!(0.25))
                && is_mostly(self.overdue, dec!(0.5));
            return has_stopped.then_some(Stop { days: days_overdue, days_overdue });
        };
        let habit = profile.usual_lateness().unwrap_or(0).max(0);
        let days = as_of - last_paid;
        (days >= SILENT_DAYS && days_overdue - habit >= SILENT_DAYS).then_some(Stop { days, days_overdue })
    }
}
