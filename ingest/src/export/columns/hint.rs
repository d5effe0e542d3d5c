//! What the heading of a column of numbers suggests that it holds.

use crate::export::header::without_unit;
use crate::export::words::{has_word, is_bucket, words_of};
use crate::sheet::dates::is_month_name;

const NO_AMOUNT: &str = "day days age aging ageing quantity percent pct rate limit id number code reference terms foreign \
    fcy fc opening phone zip count running cumulative";
/// Beside a word for an amount, these only say when or of what.
const MAYBE_NO_AMOUNT: &str = "date year month week period item line account";
const OVERDUE: &str = "overdue past late";
const OPEN: &str = "outstanding open remaining remainder balance unpaid owed owing owes due residual pending left unsettled \
    uncleared unallocated unapplied uncollected uninvoiced unbilled receivable payable collect pay rest offen offener saldo \
    solde restant pendiente openstaand";
const PAID: &str = "paid received settled applied collected payment payments receipt receipts allocated cleared bezahlt gezahlt";
const TAKEN_OFF: &str = "credit credits credited written writeoff withheld withholding retention retainage advance deposit prepaid";
const TAX: &str = "tax taxes vat gst hst cgst sgst igst mwst ust tva iva btw";
const WITH_TAX: &str = "incl inc including inclusive gross grand brutto ttc";
/// A sum beside the document's own, whether it is open or paid.
const EXTRA: &str =
    "discount interest commission fee fees penalty freight shipping rounding cost cogs margin profit";
/// Parts of an amount, and other views of it.
const ASIDE: &str = "net netto untaxed subtotal sub excl ex excluding taxable rounded adjustment price unit base home local lcy \
    functional reporting currency";
const AMOUNT: &str = "amount value total sum betrag montant importe";
/// They change nothing about what is open or paid.
const NEUTRAL: &str = "at as of on to be not yet still so far the net current report invoice bill document";

#[derive(Clone, Copy, PartialEq)]
pub enum Hint {
    Open,
    Paid,
    TakenOff,
    Tax,
    WithTax,
    Bucket,
    Aside,
    Amount,
    Nothing,
}

pub fn hint(heading: &str) -> Hint {
    let says = |list| has_word(heading, list);
    let is_money = says(AMOUNT) || says("balance outstanding") || heading.to_lowercase().contains("to date");
    match () {
        () if is_bucket(heading) && !says("due days day month months") => Hint::Bucket,
        () if is_bucket(heading) && (says("not") || heading.contains(|it: char| it.is_ascii_digit())) => {
            Hint::Bucket
        }
        () if says(NO_AMOUNT) => Hint::Aside,
        () if says(OVERDUE) && is_money && !says(EXTRA) => Hint::Bucket,
        () if says(OVERDUE) => Hint::Aside,
        () if says(MAYBE_NO_AMOUNT) && !(is_money && (says(OPEN) || says(PAID))) => Hint::Aside,
        () if says(TAX) && says("net excl ex excluding before") && !says(WITH_TAX) => Hint::Aside,
        () if says(TAX) && !says(WITH_TAX) => Hint::Tax,
        () if says(EXTRA) && !says("after less incl including with") => Hint::Aside,
        () if says(OPEN) || (says(PAID) && says("not be")) => Hint::Open,
        () if says(PAID) => Hint::Paid,
        () if says(TAKEN_OFF) => Hint::TakenOff,
        () if says(WITH_TAX) => Hint::WithTax,
        () if says(ASIDE) => Hint::Aside,
        () if says(AMOUNT) => Hint::Amount,
        () => Hint::Nothing,
    }
}

pub fn says_what_is_open(heading: &str) -> bool {
    matches!(hint(heading), Hint::Open | Hint::Paid)
}

/// Whether it says open or paid and nothing more. `Retention outstanding` is only a part of what is open.
pub fn is_plain(heading: &str) -> bool {
    let lists = [OPEN, PAID, AMOUNT, NEUTRAL, MAYBE_NO_AMOUNT];
    let is_known = |word: &String| {
        word.bytes().all(|it| it.is_ascii_digit())
            || is_month_name(word)
            || lists.iter().any(|list| has_word(word, list))
    };
    words_of(without_unit(heading).0).iter().all(is_known)
}
