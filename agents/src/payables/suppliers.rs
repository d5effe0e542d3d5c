//! Suppliers by spend and criticality.

use rust_decimal::dec;
use wco_forecast::Outlook;
use wco_ledger::{Adjusting, Books, Id, Ledger, Money, PartyId, SupplierMark, words};
use wco_report::{Segment, Supplier};

/// Words in the names of those who set their own terms.
const UTILITIES_AND_TAX_OFFICES: &str = "electric, electricity, power, energy, edison, utility, utilities, gas, water, \
    sewer, telecom, telephone, tax, taxes, taxation, revenue, irs, hmrc, treasury, treasurer, comptroller, customs, \
    city of, county, council, finanzamt, hauptzollamt, stadtwerke, strom, energie, énergie, urssaf, impôts";

/// In the order of the suppliers' ids. A person's word outranks the bills' and the name's. A supplier of inventory is
/// no utility, whatever it is called.
pub(super) fn marks(books: &Books, ledger: &Ledger, outlook: &Outlook) -> Vec<SupplierMark> {
    let usual = |(party, profile): (PartyId, &wco_forecast::Profile)| {
        let name = ledger.parties.name(party);
        let supplies_items = books.stock.as_ref().is_some_and(|stock| stock.suppliers.find(name).is_some());
        if profile.critical {
            SupplierMark::Critical
        } else if !supplies_items && words::holds_one_of(name, UTILITIES_AND_TAX_OFFICES) {
            SupplierMark::NotNegotiable
        } else {
            SupplierMark::Negotiable
        }
    };
    let mut marks: Vec<_> = outlook.parties().map(usual).collect();
    for adjustment in &books.adjustments {
        if let (Adjusting::Mark { mark }, Some(party)) =
            (&adjustment.change, ledger.parties.find(&adjustment.name))
        {
            marks[party.index()] = *mark;
        }
    }
    marks
}

/// The largest spend first. A supplier is large while those before it hold under 80% of spend.
pub(super) fn ranked(ledger: &Ledger, outlook: &Outlook, marks: &[SupplierMark]) -> Vec<(PartyId, Supplier)> {
    let mut active: Vec<_> =
        outlook.parties().filter(|(_, it)| it.billed.is_positive() || !it.balance.is_zero()).collect();
    active.sort_by_key(|(_, profile)| -profile.billed);
    let total: Money = active.iter().map(|(_, profile)| profile.billed).sum();
    let tenths = |days: Option<f64>| days.map(|days| words::round(days, 1));
    let mut before = Money::ZERO;
    let mut suppliers = Vec::with_capacity(active.len());
    for (party, profile) in active {
        let mark = marks[party.index()];
        let segment = match (before.decimal() < total * dec!(0.8), mark == SupplierMark::Critical) {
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
            mark,
        };
        suppliers.push((party, supplier));
    }
    suppliers
}
