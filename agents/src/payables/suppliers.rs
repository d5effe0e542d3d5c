//! Suppliers by spend and criticality.

use rust_decimal::dec;
use wco_forecast::Outlook;
use wco_ledger::{Ledger, Money, PartyId, words};
use wco_report::{Segment, Supplier};

/// The largest spend first. A supplier is large while those before it hold under 80% of spend.
pub(super) fn ranked(ledger: &Ledger, outlook: &Outlook) -> Vec<(PartyId, Supplier)> {
    let mut active: Vec<_> =
        outlook.parties().filter(|(_, it)| it.billed.is_positive() || !it.balance.is_zero()).collect();
    active.sort_by_key(|(_, profile)| -profile.billed);
    let total: Money = active.iter().map(|(_, profile)| profile.billed).sum();
    let tenths = |days: Option<f64>| days.map(|days| words::round(days, 1));
    let mut before = Money::ZERO;
    let mut suppliers = Vec::with_capacity(active.len());
    for (party, profile) in active {
        let segment = match (before.decimal() < total * dec!(0.8), profile.critical) {
            (true, true) => Segment::Strategic,
            (true, false) => Segment::Leverage,
            (false, true) => Segment::Bottleneck,
            (false, false) => Segment::Routine,
        };
        before += profile.billed;
        let supplier = Supplier {
            name: ledger.parties.name(party).to_owned(),
            balance: profile.balance,
            spend: profile.billed,
            share: if total.is_zero() {
                0.0
            } else {
                words::round(profile.billed.to_f64() / total.to_f64(), 4)
            },
            terms_days: tenths(profile.terms.get()),
            days_late: tenths(profile.late.get()),
            segment,
        };
        suppliers.push((party, supplier));
    }
    suppliers
}
