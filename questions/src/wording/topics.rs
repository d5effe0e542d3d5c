//! What a question is about, where there is no model to say.

use std::sync::LazyLock;

use regex::Regex;

use super::Wording;
use super::unmet::is_unmet;
use crate::pattern;

/// A model chooses among these too. Code reads every name, amount and date.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Enough,
    Shortfall,
    Cash,
    Lowest,
    WhyLowest,
    Afford,
    Scheduled,
    Receipts,
    Payments,
    NetFlow,
    Position,
    MostOverdue,
    LargestCustomers,
    SlowestPayers,
    LargestSuppliers,
    LargestItems,
    ExcessItems,
    Receivables,
    OverdueReceivables,
    Payables,
    OverduePayables,
    Inventory,
    MinimumCash,
    Ratios,
    RatiosMoved,
    Covenants,
    Facility,
    Funding,
    Variance,
    Reconciliation,
    Plan,
    WhatIf,
    Transfers,
    Policy,
    /// An order to move money, which can only become a proposal.
    Transfer,
    Other,
}

use Topic::*;

/// Each one's key, what it means, and its wordings. The first that fits decides. `§` is a name, and `_` a day.
const TOPICS: [(Topic, &str, &str, &str); 36] = [
    (Transfer, "transfer", "an order to move, pay, draw or repay money; a question about doing so is not one",
     r"^(?:(?:please|can you|could you|i want to|i need to|i'd like to|we need to|let's|propose to),? )*(?:move|transfer|send|wire|sweep|pay|draw|repay|lend|borrow)\b"),
    (Other, "other", "anything else", r"\b(?:profit\w*|margins?|ebitda|share price|valuation|weather|poem|joke|headcount|hire|fire|lay off|exchange rate|revenue|turnover|net income|interest rates?)\b"),
    (WhatIf, "what_if", "what cash would do if a customer were late or lost, or sales or costs changed", r"\b(?:if|suppose|supposing|assuming|unless|without)\b"),
    (Policy, "policy", "what the treasury policy says", r"\b(?:polic(?:y|ies)|who (?:must|can|may) approve|approvers|transfer limit)\b"),
    (Transfers, "transfers", "how transfers at the treasury desk stand",
     r"\b(?:pending|queue|kill switch|w[0-9a-f]{15}|(?:the|my|our|any|which|what) (?:transfer|sweep|wire)s?|(?:go|gone|went) through|waiting for approval)\b"),
    (Covenants, "covenants", "whether the covenants hold", r"\b(?:covenants?|leverage|fixed.charge|complian\w+)\b"),
    (RatiosMoved, "ratios_moved", "why DSO, DIO, DPO or the cycle moved",
     r"\b(?:why|chang\w+|mov\w+|driv\w+|drove|worse\w*|improv\w+|trend\w*|ris\w+|rose|f[ae]ll\w*|up|down)\b.*\b(?:dso|dio|dpo|ccc|cycle)\b|\b(?:dso|dio|dpo|ccc|cycle)\b.*\b(?:chang\w+|mov\w+|worse\w*|improv\w+|trend\w*|ris\w+|rose|f[ae]ll\w*|up|down)\b"),
    (Variance, "variance", "how the last forecast did against what happened", r"\b(?:varian\w+|miss(?:ed)? (?:the|our) forecast|forecast (?:was |so )?(?:wrong|off|miss)|(?:against|vs\.?|versus|compared? (?:to|with)) (?:the |our )?forecast|actuals?|how accurate)\b"),
    (Reconciliation, "reconciliation", "the forecast by category beside the bank's history", r"\b(?:reconcil\w+|trust the forecast|forecast (?:complete|reliable)|costs? missing|missing (?:any )?costs?)\b"),
    (Plan, "plan", "the roadmap's steps and what they release", r"\b(?:roadmap|(?:the|our) plan|what (?:should|can|could) (?:we|i) do|recommend\w*|(?:free|freeing) (?:up )?(?:more )?cash|release\w*|how (?:do|can|could) (?:we|i) (?:fix|close|avoid|improve|shorten|cut|reduce)|next steps?|actions?)\b"),
    (Ratios, "ratios", "DSO, DIO, DPO or the cash conversion cycle", r"\b(?:dso|dio|dpo|ccc|(?:conversion|cash) cycle|the cycle|ratios|days (?:of )?(?:sales|inventory|payables?)|(?:debtor|creditor|inventory|stock) days|how (?:long|many days) (?:do|does it take) (?:our )?(?:customers|we) )"),
    (Funding, "funding", "how much funding is needed", r"\b(?:funding|financing|(?:need|have) to (?:borrow|raise|draw)|need a loan|how much (?:more )?(?:cash |money )?(?:do|will) we need)\b"),
    (Facility, "facility", "what is available on the revolver", r"\b(?:revolver|facility|credit line|line of credit|borrowing base|availability|can we borrow)\b"),
    (WhyLowest, "why_lowest", "why cash is low", r"\b(?:why|caus\w+|driv\w+|behind|reasons?|explain)\b.*\b(?:cash|money|low\w*|short\w*|dip|negative|overdrawn|trough|gap|drop|run out|tight)\b"),
    (Afford, "afford", "whether an amount, or a scheduled payment such as payroll, can be paid",
     r"\b(?:afford\w*|(?:can|could|able to|ok to|safe to|room to|enough (?:cash |money |funds )?to)(?: we| i)?(?: still)? (?:pay|make|meet|cover|spend|buy|fund|invest|repay|spare)|will we (?:make|meet|cover)|enough (?:cash |money |funds )?for|covered)\b"),
    (Lowest, "lowest", "the lowest cash and its day", r"\b(?:lowest|low.?point|trough|tightest|worst (?:day|week|point|cash)|bottom\w*|how low|headroom|(?:spare|excess|surplus|idle) (?:cash|money|funds)|(?:cash|_) +(?:forecast|outlook)|least cash|minimum (?:cash )?(?:point|position|balance))\b"),
    (Shortfall, "shortfall", "whether or when cash runs short", r"\b(?:run(?:s|ning)? (?:out|short|low)|short\w*|overdra\w+|negative|(?:below|under|breach\w*) (?:the |our )?(?:minimum|zero|floor)|at risk|risk weeks?|runway|how long .*last|(?:cash|liquidity) (?:problem|crunch|gap|squeeze)|in the red|in trouble)\b"),
    (Enough, "enough", "whether cash is enough", r"\b(?:enough|sufficient\w*|adequate|(?:are|is|be|we|cash) (?:we |cash )?(?:ok|okay|fine|safe|good|solvent|alright|all right)|(?:stay|remain|keep)s? (?:above|positive)|cash (?:last|hold)|surviv\w+|make it|get through|^(?:can|will) we get +_)\b"),
    (MinimumCash, "minimum_cash", "the minimum cash in the settings", r"\bwhat(?: is|'s) (?:our|the) minimum(?: cash)?\W*$"),
    (SlowestPayers, "slowest_payers", "the customers that pay latest", r"\b(?:slow(?:est)? pay\w*|pays? (?:us )?(?:the )?(?:slowest|latest)|worst payers?|slowest customers?)\b"),
    (OverduePayables, "overdue_payables", "what is overdue to suppliers", r"\b(?:bills?|payables?|suppliers?|vendors?|ap|creditors?|we owe)\b.*\b(?:overdue|late|past due)\b|\b(?:overdue|late|past due)\b.*\b(?:bills?|payables?|suppliers?|vendors?|ap|creditors?)\b"),
    (MostOverdue, "most_overdue", "the customers with the most overdue", r"\b(?:who\w*|which|top|list|biggest|largest|most|worst)\b.*\b(?:overdue|late\w*|behind|past due|chase|arrears|delinquent|call)\b"),
    (LargestSuppliers, "largest_suppliers", "the suppliers that are owed most", r"\bwhom? do we owe\b|\b(?:top|biggest|largest|main)\b.*\b(?:suppliers?|vendors?|creditors?)\b|\bwhich (?:\w+ ){0,2}(?:suppliers?|vendors?|creditors?)\b.*\b(?:owed?|biggest|largest)\b"),
    (LargestCustomers, "largest_customers", "the customers that owe most", r"\bwho owes\b|\b(?:top|biggest|largest|main)\b.*\b(?:customers?|clients?|debtors?|receivables?)\b|\bwhich (?:\w+ ){0,2}(?:customers?|clients?|debtors?|receivables?)\b.*\b(?:owes?|outstanding|biggest|largest)\b"),
    (ExcessItems, "excess_items", "excess, slow and dead inventory", r"\b(?:excess|overstock\w*|dead|obsolete|slow.moving)\b"),
    (LargestItems, "largest_items", "the items with the most value", r"\b(?:top|biggest|largest|most valuable)\b.*\b(?:items?|skus?|inventory|stock)\b|\bwhich\b.*\b(?:items?|skus?|inventory|stock)\b.*\b(?:most|biggest|largest)\b"),
    (OverdueReceivables, "overdue_receivables", "what customers have overdue", r"\b(?:overdue|past due|arrears)\b"),
    (Receipts, "receipts", "the cash that comes in over some days", r"\b(?:receipts?|inflows?|collect\w*|com(?:es?|ing) in|receive|get in|bring in|(?:due|payments?|expect\w*) from|customer payments?|pay us\b.*_|invoices\b.*\bdue\b.*_)\b"),
    (Payments, "payments", "the cash that goes out over some days, and the largest payments", r"\b(?:payments?|outflows?|outgoings|go(?:es|ing)? out|pay(?:ing)? out|spend\w*|(?:will|do|must) we (?:have to |need to )?pay|due\b.*_)"),
    (NetFlow, "net_flow", "the net cash flow over some days", r"\b(?:net (?:cash|flow)|cash ?flow|burn\w*)\b"),
    (Payables, "payables", "what is owed to suppliers", r"\b(?:payables?|ap|creditors|we owe)\b"),
    (Receivables, "receivables", "what customers owe", r"\b(?:receivables?|ar|debtors|owed?|owes|outstanding)\b"),
    (Inventory, "inventory", "the value of inventory", r"\b(?:inventory|stock)\b"),
    (Cash, "cash", "cash, or one account's balance, today or on a day",
     r"\b(?:how much|what|what's|show|tell|give|where)\b.*\b(?:cash|money|balance|in the bank|funds|have left|position)\b|^\W*(?:\w+ )?(?:cash|balance)(?: balance| position)?(?: (?:on|at|in|for|by|the|now))* *_?\W*$"),
    (Position, "position", "one customer, supplier, item, invoice or bill that the question names", r"\b(?:invoice|bill)\b.*\d"),
    (Scheduled, "scheduled", "when a scheduled payment such as payroll or rent is due, and how much", r"$^"),
];

static WORDINGS: LazyLock<Vec<Regex>> = LazyLock::new(|| TOPICS.iter().map(|it| pattern(&format!("(?i){}", it.3))).collect());

impl Topic {
    /// Each one's key and meaning.
    pub fn all() -> impl Iterator<Item = (&'static str, &'static str)> {
        TOPICS.iter().map(|it| (it.1, it.2))
    }

    pub fn of_key(key: &str) -> Topic {
        TOPICS.iter().find(|it| it.1 == key).map_or(Other, |it| it.0)
    }
}

pub fn topic_by_rules(wording: &Wording) -> Topic {
    Some(nearest(wording)).filter(|&topic| !is_unmet(topic, &wording.rest)).unwrap_or(Other)
}

fn nearest(wording: &Wording) -> Topic {
    let text = wording.rest.trim();
    let fits = TOPICS.iter().zip(WORDINGS.iter()).filter(|(_, it)| it.is_match(text)).map(|(it, _)| it.0);
    // A change in sales may be called one in revenue.
    let fits: Vec<_> = fits.collect();
    let first = fits.iter().copied().find(|&it| it != Other || !fits.contains(&WhatIf));
    let names = &wording.names;
    let is_named = !names.subjects.is_empty() || !names.documents.is_empty();
    match first {
        Some(Afford) if wording.asks_for_the_room() => Lowest,
        Some(topic @ (Transfer | Other | WhatIf | Policy | Transfers | Afford)) => topic,
        _ if wording.has_threshold() && !is_named && matches!(first, None | Some(Enough | Shortfall | Cash)) => Lowest,
        None | Some(Enough) if wording.is_negated() && !is_named => Shortfall,
        Some(Shortfall) if !is_named => Shortfall,
        Some(Enough) if wording.has_amount() || names.payment.is_some() => Afford,
        _ if is_named => Position,
        Some(topic @ (WhyLowest | Covenants | Funding | Facility | Plan | Variance)) => topic,
        _ if wording.account.is_some() && fits.contains(&Cash) => Cash,
        _ if names.payment.is_some() => Scheduled,
        first => first.unwrap_or(Other),
    }
}
