//! From the last forecast's closing cash to this one's, over the days that they share.

use wco_forecast::DAYS;
use wco_ledger::{Date, Line, Money};
use wco_report::{Bridge, BridgeStep, ExpectedFlows, Variance};

/// Old closing + the variance so far + each line's change in the shared days = new closing on the same day.
pub fn bridge(variance: &Variance, old: &[ExpectedFlows], new: &[ExpectedFlows]) -> Option<Bridge> {
    let (opening, today, shared_until) =
        (variance.opening_cash?, variance.closing_cash?, variance.from + DAYS as i32);
    let sum = |all: &[ExpectedFlows], lines: &[Line], days: &dyn Fn(Date) -> bool| -> Money {
        let flows = all.iter().filter(|it| lines.contains(&it.line)).flat_map(|it| &it.flows);
        flows.filter(|it| days(it.0)).map(|it| it.1).sum()
    };
    let is_shared = |day: Date| variance.to < day && day <= shared_until;
    let change = |lines: &[Line]| sum(new, lines, &is_shared) - sum(old, lines, &is_shared);
    let steps = [
        ("Timing variance so far", variance.total().timing),
        ("Permanent variance so far", variance.total().permanent),
        ("Change in receipts to come", change(&[Line::OpenReceivables, Line::FutureSales])),
        ("Change in supplier payments to come", change(&[Line::OpenPayables, Line::FuturePurchases])),
        ("Change in scheduled items to come", change(&[Line::Scheduled])),
    ];
    let (new_closing, added_days) =
        (today + sum(new, &Line::ALL, &is_shared), sum(new, &Line::ALL, &|day| day > shared_until));
    Some(Bridge {
        shared_until,
        old_closing: opening + sum(old, &Line::ALL, &|_| true),
        steps: steps.map(|(label, amount)| BridgeStep { label: label.to_owned(), amount }).into(),
        new_closing,
        added_days,
        final_closing: new_closing + added_days,
    })
}
