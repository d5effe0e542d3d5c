//! What kind of request a text is, where there is no model to say.

use std::sync::LazyLock;

use regex::Regex;
use wco_agents::pattern;
use wco_report::treasury::Intent;

use super::reading::Reading;

static ORDER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^(?:(?:please|can you|could you|i want to|i need to|i'd like to|we need to|let's|propose to),? )*(?:move|transfer|send|wire|sweep|pay|draw|repay|lend|borrow)\b",
    )
});
static STATUS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\b(?:status|pending|waiting|queue|approved|kill switch|W[0-9A-F]{15}|(?:the|my|our|any|which|what) (?:transfer|sweep|wire|draw)s?|(?:go|gone|went) through)\b",
    )
});
static PAYMENT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\b(?:invoices?|bills?|paid|owes?|overdue)\b"));
static ABILITY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)\b(?:can we|will we be|afford|enough|short|shortfall|polic(?:y|ies)|limits?)\b")
});
static CASH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\b(?:payroll|wages|salaries|cash|money|funds?|liquidity|balances?|cover|minimum|floors?|revolver|facility|tax|overdra\w+|accounts?|banks?|approv\w+|afford|short|shortfall|polic(?:y|ies)|limits?|pay|spend)\b",
    )
});

pub(super) fn by_rules(text: &str, reading: &Reading) -> Intent {
    let names_payment = !reading.documents.is_empty() || !reading.parties.is_empty();
    match () {
        () if ORDER.is_match(text) => Intent::ExplicitTransfer,
        () if ABILITY.is_match(text) && CASH.is_match(text) => Intent::ShortfallAnalysis,
        () if names_payment => Intent::PaymentInquiry,
        () if STATUS.is_match(text) => Intent::Status,
        () if PAYMENT.is_match(text) && reading.accounts.is_empty() => Intent::PaymentInquiry,
        () if CASH.is_match(text) || !reading.accounts.is_empty() => Intent::ShortfallAnalysis,
        () => Intent::OffTopic,
    }
}
