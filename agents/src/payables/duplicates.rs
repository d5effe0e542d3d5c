//! Bills that may have been entered twice.

use foldhash::{HashMap, HashMapExt};
use wco_forecast::YEAR_DAYS;
use wco_ledger::{Books, Date, Document, DocumentId, Id, Ledger};
use wco_report::DuplicateBill;

/// A copy is looked for among this many earlier bills of the same supplier and amount.
const BILLS_COMPARED: usize = 12;
const COPY_WITHIN_DAYS: i32 = 90;
const SAME_DELIVERY_DAYS: i32 = 3;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair {
    pub first: DocumentId,
    pub copy: DocumentId,
    pub reason: &'static str,
}

/// Among the last year's bills and any still open. The largest first.
pub(super) fn find(ledger: &Ledger, as_of: Date) -> Vec<Pair> {
    let is_relevant = |bill: &Document| {
        bill.amount.is_positive() && (as_of - bill.issued < YEAR_DAYS || bill.open.is_positive())
    };
    let all = ledger.documents.iter().enumerate().map(|(at, bill)| (DocumentId::at(at), bill));
    let mut bills: Vec<_> = all.filter(|(_, bill)| is_relevant(bill)).collect();
    // Most bills are like no other, and counting them is quicker than sorting them.
    let key = |bill: &Document| (bill.party, bill.amount.to_f64().to_bits());
    let mut counts = HashMap::with_capacity(bills.len());
    bills.iter().for_each(|(_, bill)| *counts.entry(key(bill)).or_insert(0_u32) += 1);
    bills.retain(|(_, bill)| counts[&key(bill)] > 1);
    bills.sort_unstable_by_key(|&(id, bill)| (bill.party, bill.amount, bill.issued, id));

    let mut pairs = Vec::new();
    for alike in bills.chunk_by(|(_, a), (_, b)| (a.party, a.amount) == (b.party, b.amount)) {
        for (at, &(copy, later)) in alike.iter().enumerate() {
            let mut earlier = alike[..at].iter().rev().take(BILLS_COMPARED);
            pairs.extend(earlier.find_map(|&(first, bill)| {
                Some(Pair { first, copy, reason: reason(bill, later, alike.len())? })
            }));
        }
    }
    pairs.sort_by_key(|pair| -ledger.document(pair.copy).amount);
    pairs
}

/// `alike` counts the supplier's bills of this amount: three or more is a standing order or a set price.
fn reason(first: &Document, later: &Document, alike: usize) -> Option<&'static str> {
    let apart = later.issued - first.issued;
    let are_instalments =
        !first.number.is_empty() && first.number == later.number && apart == 0 && first.due != later.due;
    if are_instalments || apart > COPY_WITHIN_DAYS {
        None
    } else if same_number(&first.number, &later.number) {
        Some("Same amount, and nearly the same number")
    } else {
        (apart <= SAME_DELIVERY_DAYS && alike == 2).then_some("Same amount, within three days")
    }
}

/// Alike but for case, punctuation and leading zeros, or but for a mark that one has and the other lacks:
/// a prefix of letters, or a suffix such as `A` or `-1`.
fn same_number(a: &str, b: &str) -> bool {
    let (a, b) = (parts(a), parts(b));
    let (short, long) = if a.len() <= b.len() { (&a, &b) } else { (&b, &a) };
    let is_word = |part: &String| part.chars().all(char::is_alphabetic);
    let is_marked = long.len() == short.len() + 1
        && (long.starts_with(short) || (long.ends_with(short) && is_word(&long[0])));
    !short.iter().all(is_word) && (short == long || is_marked)
}

/// `inv-00123A` is `INV`, `123`, `A`.
fn parts(number: &str) -> Vec<String> {
    let letters: Vec<char> = number.to_uppercase().chars().collect();
    let runs =
        letters.chunk_by(|a, b| (a.is_numeric(), a.is_alphabetic()) == (b.is_numeric(), b.is_alphabetic()));
    let runs = runs.filter(|run| run[0].is_alphanumeric());
    runs.map(|run| run.iter().skip_while(|&&digit| digit == '0').collect()).collect()
}

impl Pair {
    pub fn record(&self, books: &Books, ledger: &Ledger) -> DuplicateBill {
        let bills = [self.first, self.copy].map(|id| ledger.document(id));
        DuplicateBill {
            supplier: ledger.parties.name(bills[0].party).to_owned(),
            amount: bills[0].amount,
            invoices: bills.map(|bill| bill.number.to_string()),
            places: bills.map(|bill| books.place(bill.origin)),
            both_paid: bills.iter().all(|bill| bill.open.is_zero()),
            reason: self.reason.to_owned(),
        }
    }
}
