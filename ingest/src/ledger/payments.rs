//! Reads payments, and finds the document that each belongs to.

use std::ops::Range;

use compact_str::CompactString;
use rust_decimal::Decimal;
use wco_ledger::{Date, FindingCode, Id, Level, Money, Origin, PaymentKind, Side};

use super::{Draft, Index, Standing};
use crate::BadRow;
use crate::assemble::Context;
use crate::field::Field;
use crate::log::{Kind, Log};
use crate::sheet::{Sheet, TOO_LARGE};
use crate::text::shown;

const SIDES: &[(&str, Side)] =
    &[("receivable receivables ar", Side::Receivable), ("payable payables ap", Side::Payable)];
const KINDS: &[(&str, PaymentKind)] =
    &[("cash", PaymentKind::Cash), ("credit", PaymentKind::Credit), ("write_off", PaymentKind::WriteOff)];

static UNMATCHED_RECEIPT: Kind = unmatched(
    FindingCode::UnmatchedReceipt,
    "These payments match no receivable in the books and are left out",
);
static UNMATCHED_PAYMENT: Kind =
    unmatched(FindingCode::UnmatchedPayment, "These payments match no payable in the books and are left out");

const fn unmatched(code: FindingCode, what: &'static str) -> Kind {
    let advice = "Check the number and party, or enter unapplied cash as a negative row of the ledger.";
    Kind { level: Level::Warning, code, what, advice }
}

pub struct Payments {
    rows: Vec<Written>,
}

struct Written {
    side: Side,
    invoice: CompactString,
    /// May be empty, as may `entity`.
    party: CompactString,
    entity: CompactString,
    date: Date,
    amount: Decimal,
    kind: PaymentKind,
    origin: Origin,
}

pub struct Matched {
    /// Its document's rows in the index.
    pub instalments: Range<usize>,
    pub date: Date,
    /// In the document's currency.
    pub amount: Money,
    pub converted: Money,
    pub kind: PaymentKind,
    pub origin: Origin,
}

impl Payments {
    pub fn has(&self, side: Side) -> bool {
        self.rows.iter().any(|it| it.side == side)
    }

    pub fn read(sheet: Option<&Sheet<'_>>, log: &mut Log) -> Payments {
        let columns = [
            Field::Side,
            Field::Invoice,
            Field::Date,
            Field::Amount,
            Field::Party,
            Field::Entity,
            Field::Kind,
        ];
        let rows =
            Sheet::collect(sheet, columns, log, |row, [side, invoice, date, amount, party, entity, kind]| {
                let (side, invoice, date) = (row.choice(side, SIDES), row.text(invoice), row.date(date));
                let (amount, kind) = (row.amount(amount, None), row.choice(kind, KINDS));
                Some(Written {
                    side: side?,
                    invoice: invoice?.into(),
                    party: row.raw(party).into(),
                    entity: row.raw(entity).into(),
                    date: date?,
                    amount: amount?,
                    kind: kind.unwrap_or(PaymentKind::Cash),
                    origin: row.origin,
                })
            });
        Payments { rows }
    }

    pub fn amounts(&self) -> impl Iterator<Item = Decimal> {
        self.rows.iter().map(|it| it.amount)
    }

    pub(super) fn matched(
        &self,
        side: Side,
        draft: &Draft<'_>,
        index: &Index,
        context: &Context<'_>,
        log: &mut Log,
    ) -> Vec<Matched> {
        let mut matched = Vec::new();
        for payment in self.rows.iter().filter(|payment| payment.side == side) {
            let Written { date, kind, origin, .. } = *payment;
            let file = context.files[origin.file.index()].as_str();
            let mut reject = |column: Field, value: String, problem: String| {
                log.reject(BadRow {
                    file: file.into(),
                    line: origin.line,
                    column: column.name().into(),
                    value,
                    problem,
                });
            };
            match payment.candidates(draft, index, context.as_of) {
                [Some((_, one)), Some((_, other))] => {
                    let file = draft.file(&draft.ledger.documents[one]);
                    let [one, other] = [one, other].map(|row| draft.ledger.documents[row].origin.line);
                    let (one, other) = (one.min(other), one.max(other));
                    let problem = format!(
                        "could be the document on line {one} or line {other} of {file}; \
                         say which in a `party` or `entity` column"
                    );
                    reject(Field::Invoice, payment.invoice.to_string(), problem);
                }
                [Some((instalments, row)), _] if draft.details[row].standing == Standing::Counts => {
                    let currency = draft.ledger.documents[row].currency;
                    let amount = currency.round(payment.amount);
                    match context.rates.convert(amount.decimal(), currency) {
                        Some(converted) => {
                            matched.push(Matched { instalments, date, amount, converted, kind, origin })
                        }
                        None => reject(Field::Amount, amount.to_string(), TOO_LARGE.into()),
                    }
                }
                _ if date > context.as_of => {}
                _ => {
                    let kind = match side {
                        Side::Receivable => &UNMATCHED_RECEIPT,
                        Side::Payable => &UNMATCHED_PAYMENT,
                    };
                    log.note(kind, file, origin.line, || shown(&payment.invoice))
                }
            }
        }
        matched
    }
}

impl Written {
    /// The first two documents that this could belong to, each with one of its rows, a known one if any is.
    fn candidates(
        &self,
        draft: &Draft<'_>,
        index: &Index,
        as_of: Date,
    ) -> [Option<(Range<usize>, usize)>; 2] {
        let ledger = &draft.ledger;
        let party = ledger.parties.find(&self.party);
        if party.is_none() && !self.party.is_empty() {
            return [None, None];
        }
        let mut found = index.find(&ledger.documents, &self.invoice, party).filter_map(|instalments| {
            let rows = || index.documents(instalments.clone());
            let known = rows().find(|row| draft.details[*row].standing == Standing::Counts);
            let row = known.or(rows().next().filter(|_| self.date > as_of))?;
            let entity = ledger.documents[row].entity;
            let fits =
                self.entity.is_empty() || entity.is_none() || entity == ledger.entities.find(&self.entity);
            fits.then(|| (instalments.clone(), row))
        });
        [found.next(), found.next()]
    }
}
