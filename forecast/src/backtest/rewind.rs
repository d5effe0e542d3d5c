//! The books as they stood on an earlier day.
//!
//! Promises, disputes, holds, orders and the plan are left out, since the books do not say when they were made.

use wco_ledger::{Books, Date, Document, DocumentId, Id, Ledger, Money, MonthKind, Names, Payment, Side};

use crate::learned::Settlements;

/// With one side's ledger alone.
pub(super) fn books(books: &Books, side: Side, ledger: Ledger, as_of: Date) -> Books {
    let closed =
        books.financials.iter().filter(|row| row.kind == MonthKind::Actual && row.month.last_day() <= as_of);
    let (receivables, payables) =
        if side == Side::Receivable { (Some(ledger), None) } else { (None, Some(ledger)) };
    Books {
        settings: books.settings.clone(),
        as_of,
        receivables,
        payables,
        stock: None,
        financials: closed.cloned().collect(),
        profit_and_loss: Vec::new(),
        balance_sheet: None,
        accounts: Vec::new(),
        statements: Vec::new(),
        schedule: Vec::new(),
        orders: Vec::new(),
        rates: Vec::new(),
        files: books.files.clone(),
        slots: Vec::new(),
        findings: Vec::new(),
        skipped_rows: 0,
        scenario: None,
        overrides: Vec::new(),
        edits: Vec::new(),
        rules: Vec::new(),
        schedule_entries: Vec::new(),
        adjustments: Vec::new(),
        revalued: Default::default(),
        intercompany: Default::default(),
        earlier: books.earlier.iter().filter(|snapshot| snapshot.as_of < as_of).cloned().collect(),
    }
}

/// Parties are numbered afresh, so that not even their order tells of later invoices.
pub(super) fn ledger(ledger: &Ledger, settlements: &Settlements<'_>, as_of: Date) -> Ledger {
    let mut documents = Vec::with_capacity(ledger.documents.len());
    let mut parties = Names::default();
    let mut party_ids = vec![None; ledger.parties.len()];
    let mut document_ids = vec![None; ledger.documents.len()];
    for (at, document) in ledger.documents.iter().enumerate().filter(|(_, it)| it.issued <= as_of) {
        let paid_on = document.paid_on.filter(|&day| day <= as_of);
        let mut amount = document.amount;
        let mut open = document.open;
        if document.amount.is_positive() {
            // What was settled on no known day cannot be scored, so it is left out of both sides.
            settlements.each(DocumentId::at(at), |it| {
                amount -= if it.date.is_none() { it.amount } else { Money::ZERO }
            });
            if amount.is_zero() {
                continue;
            }
            let mut later = Money::ZERO;
            settlements.each(DocumentId::at(at), |it| {
                later += if it.date > Some(as_of) { it.amount } else { Money::ZERO }
            });
            // An overpayment was not there before the payment.
            open = if later.is_zero() { open } else { open.max(Money::ZERO) + later };
        } else if document.paid_on > Some(as_of) {
            open = document.amount;
        }
        let party = *party_ids[document.party.index()]
            .get_or_insert_with(|| parties.intern(ledger.parties.name(document.party)));
        document_ids[at] = Some(DocumentId::at(documents.len()));
        documents.push(Document {
            party,
            amount,
            open,
            paid_on,
            promised_on: None,
            disputed: false,
            hold: false,
            hold_ends: None,
            ..document.clone()
        });
    }
    let known = ledger.payments.iter().filter(|payment| payment.date <= as_of);
    let payments = known.filter_map(|payment| {
        Some(Payment { document: document_ids[payment.document.index()]?, ..payment.clone() })
    });
    Ledger {
        documents,
        payments: payments.collect(),
        parties,
        entities: ledger.entities.clone(),
        terms: ledger.terms.clone(),
    }
}
