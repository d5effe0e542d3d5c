//! Sets a document's payments against its instalments.

use wco_ledger::{Date, Document, FindingCode, Id, Level, Money, Payment, PaymentKind, words};

use super::payments::Matched;
use super::{Draft, Standing, name};
use crate::log::{Kind, Log};

const DISAGREEMENT: Kind = Kind {
    level: Level::Warning,
    code: FindingCode::PaymentsDisagree,
    what: "The payments of these documents disagree with their open_amount, paid_on or status",
    advice: "The payments are used; check that none is missing or repeated.",
};
const OVERPAID: Kind = Kind {
    level: Level::Warning,
    code: FindingCode::Overpaid,
    what: "The payments of these documents come to more than their amount",
    advice: "The excess counts as a credit; check that no payment is repeated.",
};
const WRONG_SIGN: Kind = Kind {
    level: Level::Warning,
    code: FindingCode::PaymentSign,
    what: "The payments of these documents add to what is open",
    advice: "Give a payment the sign of its document, on either side.",
};

/// `rows` are one document's instalments and `payments` its payments, both the earliest first.
pub fn apply(draft: &mut Draft<'_>, mut rows: Vec<usize>, payments: &[Matched], as_of: Date, log: &mut Log) {
    rows.retain(|row| draft.details[*row].standing == Standing::Counts);
    let Some(&first) = rows.first() else { return };
    let documents = &mut draft.ledger.documents;
    let owed: Money = rows.iter().map(|row| documents[*row].amount).sum();
    for row in &rows {
        let document = &mut documents[*row];
        (document.open, document.paid_on) = (document.amount, None);
    }
    let mut instalments = Instalments { documents, rows: &rows, at: 0, is_credit: owed.is_negative() };
    for payment in payments.iter().filter(|payment| payment.date <= as_of) {
        let Matched { date, converted: amount, kind, origin, .. } = *payment;
        let document = Id::at(instalments.pay(payment));
        draft.ledger.payments.push(Payment { document, date, amount, kind, origin });
    }
    for row in &rows {
        let document = &mut documents[*row];
        document.paid_on = document.paid_on.filter(|_| document.open.is_zero());
    }

    let open: Money = rows.iter().map(|row| documents[*row].open).sum();
    // The ledger may have been exported on the books' date, or after any of the later payments.
    let later = payments.iter().filter(|payment| payment.date > as_of).scan(open, |open, payment| {
        *open -= payment.amount;
        Some(*open)
    });
    let stated: Option<Money> = rows.iter().map(|row| draft.details[*row].stated_open).sum();
    let document = &documents[first];
    let mut note = |kind, subject: &dyn Fn() -> String| {
        log.note(kind, &draft.files[document.origin.file.index()], document.origin.line, subject)
    };
    if let Some(stated) = stated.filter(|stated| !later.chain([open]).any(|open| open == *stated)) {
        let money = |amount| words::exact_money(amount, document.currency);
        note(&DISAGREEMENT, &|| {
            format!("{} has {} open, not {}", name(document), money(open), money(stated))
        });
    } else if !open.is_zero() && open.is_negative() != owed.is_negative() {
        note(&OVERPAID, &|| name(document));
    } else if open.abs() > owed.abs() {
        note(&WRONG_SIGN, &|| name(document));
    }
}

struct Instalments<'a> {
    documents: &'a mut [Document],
    /// Not empty.
    rows: &'a [usize],
    /// The one that the last payment reached.
    at: usize,
    is_credit: bool,
}

impl Instalments<'_> {
    /// Settles the earliest first, and reverses the latest first. Returns the earliest row that it touched.
    fn pay(&mut self, payment: &Matched) -> usize {
        let is_credit = self.is_credit;
        let owed = |amount: Money| if is_credit { -amount } else { amount };
        let mut left = owed(payment.amount);
        let mut earliest = None;
        while !left.is_zero() {
            let document = &mut self.documents[self.rows[self.at]];
            let part = match left.is_positive() {
                true if self.at + 1 < self.rows.len() => left.min(owed(document.open).max(Money::ZERO)),
                false if self.at > 0 => left.max(owed(document.open - document.amount).min(Money::ZERO)),
                _ => left,
            };
            if !part.is_zero() {
                document.open -= owed(part);
                left -= part;
                earliest = Some(self.at.min(earliest.unwrap_or(self.at)));
                if payment.kind == PaymentKind::Cash && part.is_positive() {
                    document.paid_on = Some(payment.date);
                } else if document.open == document.amount {
                    document.paid_on = None;
                }
            }
            self.at = self.at + usize::from(left.is_positive()) - usize::from(left.is_negative());
        }
        self.rows[earliest.unwrap_or(self.at)]
    }
}
