//! Words that ask for something other than a topic's answer gives. With one, a near topic is declined.

use std::sync::LazyLock;

use regex::Regex;

use super::Topic::{self, *};
use crate::pattern;

const FORECAST: &[Topic] = &[Enough, Shortfall, Cash, Lowest, WhyLowest, Afford, Scheduled, Receipts, Payments, NetFlow];
const FLOWS: &[Topic] = &[Receipts, Payments, NetFlow];
const TOTALS: &[Topic] = &[Receivables, OverdueReceivables, Payables, OverduePayables, Inventory];
const RANKINGS: &[Topic] = &[MostOverdue, LargestCustomers, LargestSuppliers, LargestItems];
const EXCEPT: &str = r"exclud\w+|except|apart from|other than|not counting|ignoring";

const UNMET: [(&[Topic], &str); 14] = [
    (FORECAST, EXCEPT),
    (TOTALS, EXCEPT),
    (RANKINGS, EXCEPT),
    // The forecast holds nothing of the past.
    (&[Scheduled, Receipts, Payments, NetFlow, Lowest, Shortfall],
     r"did|was|were|so far|to date|have we (?:paid|spent|collected|received)|(?:the|our) (?:last|previous) (?:payroll|payday|rent|tax|vat|dividend)"),
    (&[Position], r"how much (?:did|have|has)\b.*\b(?:pay|paid|buy|bought|sell|sold|spend|spent)"),
    (&[Enough, Shortfall, Lowest], r"(?:enough|sufficient|(?:short|out|low) (?:of|on)|lowest) (?:stock|inventory|parts|staff|people)|(?:which|what|any) (?:items?|skus?|parts|products?)"),
    (&[Cash], r"highest|peak|maximum|average|restricted|chang\w+|(?:go|goes|going) (?:up|down)|generat\w+|lose|losing|should|euros|pounds|currenc\w+"),
    (&[WhyLowest], r"high|higher|up|ris\w+|jump\w*|increas\w+|improv\w+|better"),
    (&[Scheduled], r"(?:cash|balance|left)\b.*\b(?:after|before)|(?:after|before)\b.*\b(?:cash|balance|left)|lowest"),
    (FLOWS, r"terms|discounts?|should|average|daily|weekly|monthly|(?:a|per|each|every) (?:day|week|month)"),
    (TOTALS, r"why|which|who|whom|how many|percent\w*|share|proportion|should|(?:re)?order|up|down|chang\w+|turn\w*|not (?:yet )?(?:over)?due"),
    (RANKINGS, r"by (?:sales|spend\w*|volume|purchases)|least|smallest|not|never"),
    (&[LargestCustomers, LargestSuppliers], r"buys?|spend|sell|discounts?|terms|risk\w*"),
    (&[LargestItems], r"sell\w*|(?:re)?order\w*|fastest"),
];

static WORDINGS: LazyLock<Vec<Regex>> =
    LazyLock::new(|| UNMET.iter().map(|it| pattern(&format!(r"(?i)\b(?:{})\b", it.1))).collect());

pub(super) fn is_unmet(topic: Topic, text: &str) -> bool {
    // Cash that is "tied up" in a ledger is its total, and has not gone up.
    let text = text.to_lowercase().replace("tied up", "held").replace("locked up", "held");
    UNMET.iter().zip(WORDINGS.iter()).any(|((topics, _), words)| topics.contains(&topic) && words.is_match(&text))
}
