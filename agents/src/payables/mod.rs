//! The payables agent: which discounts to take, which bills can wait, and which may have come twice.

mod discounts;
mod duplicates;
mod payment;
mod suppliers;

use std::sync::Arc;

use foldhash::HashSet;
use wco_forecast::{Engine, Evidence, Outlook, RunRate};
use wco_ledger::{
    Books, DocumentId, Fact, Finding, FindingCode, Id, PartyId, Side, SupplierMark, Value, words,
};
use wco_report::{Forecast, Payables};

pub(crate) use discounts::annual_return;
pub(crate) use payment::{BillPayment, Classes};

use crate::aging::Aged;

#[derive(Clone, Debug)]
pub struct Study {
    pub(crate) outlook: Arc<Outlook>,
    pub(crate) section: Payables,
    /// In the order of the section's suppliers.
    pub(crate) ranked: Vec<PartyId>,
    pub(crate) facts: Vec<Fact>,
    /// The discounts that beat the cost of capital, and those of them marked `take`, but none on a possible copy.
    pub(crate) worthwhile: Vec<BillPayment>,
    pub(crate) taken: Vec<BillPayment>,
    pub(crate) duplicates: Vec<duplicates::Pair>,
    copies: HashSet<DocumentId>,
    marks: Vec<SupplierMark>,
    /// Why future purchases look wrong, in which case no lever counts on them.
    pub(crate) implausible: Option<Finding>,
}

#[tracing::instrument(name = "payables.analyse", skip_all)]
pub fn analyse(books: &Books, evidence: &Arc<Evidence>) -> Study {
    let outlook = Arc::new(Outlook::of(books, evidence, Side::Payable));
    let implausible = implausible(books, &outlook);
    let mut study = Study {
        outlook,
        section: Payables::default(),
        ranked: Vec::new(),
        facts: Vec::new(),
        worthwhile: Vec::new(),
        taken: Vec::new(),
        duplicates: Vec::new(),
        copies: HashSet::default(),
        marks: Vec::new(),
        implausible,
    };
    let Some(ledger) = &books.payables else { return study };

    let aged = Aged::of(books, ledger, Side::Payable);
    let on_purchases =
        RunRate::days(aged.balance, books.settings.purchase_tax_rate, RunRate::of(books).purchases);
    study.marks = suppliers::marks(books, ledger, &study.outlook);
    (study.ranked, study.section.suppliers) =
        suppliers::ranked(ledger, &study.outlook, &study.marks).into_iter().unzip();
    study.duplicates = duplicates::find(ledger, books.as_of);
    study.copies = study.duplicates.iter().map(|pair| pair.copy).collect();
    study.section = Payables {
        balance: Some(aged.balance),
        overdue: Some(aged.overdue()),
        aging: aged.aging,
        dpo_on_purchases: on_purchases.map(|days| words::round(days, 1)),
        duplicates: study.duplicates.iter().map(|pair| pair.record(books, ledger)).collect(),
        ..study.section
    };
    study.facts = aged.facts;
    study.facts.extend(on_purchases.map(|days| {
        let method = "Payables net of tax ÷ monthly purchases × 30";
        Fact::new("payables.dpo_on_purchases", "DPO on purchases", Value::days(days), method)
            .from_facts(["payables.balance", "monthly.purchases"])
    }));
    study
}

/// Nobody buys three times what they sell for long.
fn implausible(books: &Books, outlook: &Outlook) -> Option<Finding> {
    let rate = RunRate::of(books);
    let currency = books.currency();
    let sold = currency.round(rate.revenue?.max(rate.cogs?));
    let bought = outlook.daily_volume() * 30.0 / (1.0 + books.settings.purchase_tax_rate.to_f64());
    let message = format!(
        "Purchases run at {} a month against sales of {}, which looks wrong. Check the payables and the monthly figures. \
         The forecast rests on it; the roadmap counts no cash from future bills.",
        words::money(currency.round_f64(bought.round()), currency),
        words::money(currency.round(rate.revenue?), currency),
    );
    (sold.is_positive() && bought > 3.0 * sold.to_f64())
        .then(|| Finding::error(FindingCode::PurchasesLookWrong, message))
}

impl Study {
    pub(crate) fn mark(&self, supplier: PartyId) -> SupplierMark {
        self.marks.get(supplier.index()).copied().unwrap_or_default()
    }

    /// Such a bill is to be checked, so no other lever moves it.
    pub(crate) fn may_be_a_copy(&self, bill: DocumentId) -> bool {
        self.copies.contains(&bill)
    }

    /// Which discounts can be afforded depends on the forecast, so it comes after it.
    pub(crate) fn decide_discounts(&mut self, engine: &Engine, forecast: &Forecast) {
        if let Some(ledger) = &engine.books.payables {
            let (choices, mut payments) = discounts::decide(engine, ledger, forecast);
            payments.retain(|(payment, _)| !self.may_be_a_copy(payment.bill));
            self.worthwhile = payments.iter().map(|&(payment, _)| payment).collect();
            self.taken =
                payments.into_iter().filter_map(|(payment, is_taken)| is_taken.then_some(payment)).collect();
            self.section.discounts = choices;
            self.facts.extend(discounts::facts(&self.section.discounts));
        }
    }
}
