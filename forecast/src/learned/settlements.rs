//! When each part of a document was settled, as far as the ledger says.

use wco_ledger::{Date, DocumentId, Ledger, Money, Payment, PaymentKind};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Settlement {
    /// None if the ledger shows only that it is no longer open.
    pub date: Option<Date>,
    pub amount: Money,
    /// Not a credit or a write-off.
    pub is_cash: bool,
}

pub(crate) struct Settlements<'a> {
    ledger: &'a Ledger,
    /// By document, then by date.
    payments: Vec<&'a Payment>,
}

impl<'a> Settlements<'a> {
    pub fn of(ledger: &'a Ledger) -> Settlements<'a> {
        let mut payments: Vec<_> =
            ledger.payments.iter().filter(|payment| payment.amount.is_positive()).collect();
        payments.sort_by_key(|payment| (payment.document, payment.date));
        Settlements { ledger, payments }
    }

    /// They add up to what is no longer open. A payment that ran on into a later instalment is cut at
    /// this one, and that instalment takes the day on which it was closed.
    pub fn each(&self, id: DocumentId, mut visit: impl FnMut(Settlement)) {
        let document = self.ledger.document(id);
        let mut left =
            if document.open.is_positive() { document.amount - document.open } else { document.amount };
        let from = self.payments.partition_point(|payment| payment.document < id);
        for payment in self.payments[from..].iter().take_while(|payment| payment.document == id) {
            let amount = payment.amount.min(left);
            if amount.is_positive() {
                visit(Settlement {
                    date: Some(payment.date),
                    amount,
                    is_cash: payment.kind == PaymentKind::Cash,
                });
                left -= amount;
            }
        }
        if left.is_positive() {
            visit(Settlement { date: document.paid_on, amount: left, is_cash: true });
        }
    }
}
