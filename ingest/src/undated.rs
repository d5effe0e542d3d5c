//! What cannot follow when books are read at another date than their own.

use foldhash::HashSet;
use wco_ledger::{Account, Books, Date, Finding, FindingCode, Ledger, Side, words};

use crate::source::FRESH_DAYS;

/// `own` is the other date, which the books themselves give.
pub fn finding(books: &Books, own: Date) -> Option<Finding> {
    let (read_at, written_at) = (words::date(books.as_of), words::date(own));
    let settled = Side::BOTH.into_iter().filter(|&side| books.ledger(side).is_some_and(has_undated_payments));
    let mut undated: Vec<_> =
        settled.map(|side| format!("open amounts in {}", side.table().name())).collect();
    let others = [
        ("cash balances", books.accounts.iter().any(|it| !has_statement(books, it))),
        ("stock on hand", books.stock.is_some()),
        ("open orders", !books.orders.is_empty()),
        ("facility drawings", books.settings.facility.is_some()),
    ];
    undated.extend(others.into_iter().filter(|(_, is_given)| *is_given).map(|(name, _)| name.to_owned()));

    let mut message = format!("The books are dated {written_at} but read as of {read_at}.");
    if !undated.is_empty() {
        let list = words::list(&undated);
        message += &format!(" These carry no date, and stay as they were on {written_at}: {list}.");
    }
    if books.as_of > own {
        message += " Invoices, bills and payments in between may be missing.";
    }
    message += &format!(" For figures to rely on, export the books as of {read_at}.");
    let is_mixed = books.as_of > own || !undated.is_empty();
    is_mixed.then(|| Finding::warning(FindingCode::AsOfDiffers, message))
}

/// `typed_on` is the day of the accounts table. Only a statement shows cash on any other.
pub fn cash_of_another_day(books: &Books, typed_on: Date) -> Option<Finding> {
    books.accounts.iter().find(|it| !it.restricted && !has_statement(books, it))?;
    let message = format!(
        "The cash balances are of {}, and the forecast starts from {}. Give that day's balances, or the bank's statements.",
        words::date(typed_on),
        words::date(books.as_of)
    );
    ((books.as_of - typed_on).abs() > FRESH_DAYS).then(|| Finding::error(FindingCode::AsOfDiffers, message))
}

fn has_statement(books: &Books, account: &Account) -> bool {
    books.statements.iter().any(|it| it.is_of(account))
}

/// Whether some document is paid, or partly so, and nothing says when.
fn has_undated_payments(ledger: &Ledger) -> bool {
    let paid = ledger.payments.iter().map(|payment| ledger.document(payment.document));
    let closed = ledger.documents.iter().filter(|document| document.paid_on.is_some());
    // One date can serve several instalments, which share a party and number.
    let dated: HashSet<_> =
        paid.chain(closed).filter(|it| !it.number.is_empty()).map(|it| (it.party, &it.number)).collect();
    ledger
        .documents
        .iter()
        .any(|it| it.open != it.amount && it.paid_on.is_none() && !dated.contains(&(it.party, &it.number)))
}
