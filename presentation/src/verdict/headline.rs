//! The first sentence on the first page.

use wco_ledger::{Money, words};
use wco_report::Report;

use super::{bad_case, gaps};

/// A covenant in breach comes before anything that is said of cash.
pub(super) fn of(report: &Report) -> String {
    let breaches = report.liquidity.iter().flat_map(|it| &it.covenants).filter_map(|it| it.breach);
    match breaches.map(|it| it.week).min() {
        Some(0) => format!("A covenant is in breach. {}", cash(report)),
        Some(week) => format!("A covenant is breached in week {week}. {}", cash(report)),
        None => cash(report),
    }
}

fn cash(report: &Report) -> String {
    let Report { forecast, roadmap, .. } = report;
    if forecast.lowest.is_none() {
        return "Without bank balances, these books cannot say whether cash is enough.".to_owned();
    }
    let Some(first) = forecast.risk_weeks.first() else {
        if forecast.overrides_unread {
            return "The store failed, so this run lacks your overrides and cannot say whether cash is enough.".to_owned();
        }
        if !report.is_checked() {
            return "The costs are unchecked, so these books cannot say whether cash is enough.".to_owned();
        }
        if !forecast.doubts.is_empty() {
            return "These books cannot say that cash is enough.".to_owned();
        }
        if let Some(gap) = forecast.reconciliation.unexplained.filter(|it| it.is_positive()) {
            let gap = words::money(gap, report.currency);
            return format!(
                "The forecast has {gap} more cash than the files explain, so it cannot say that cash is enough."
            );
        }
        if report.incomplete {
            return "Rows were left out, so these books cannot say whether cash is enough.".to_owned();
        }
        let floor = if forecast.minimum_cash.is_zero() { "zero" } else { "the minimum" };
        let caveat = match (bad_case(report), gaps(report)) {
            (Some(_), _) => ", but with little room",
            (None, Some(_)) => ", but the forecast is partial",
            (None, None) => "",
        };
        return format!("Cash is forecast to stay above {floor} for all 13 weeks{caveat}.");
    };
    let revolver = report.liquidity.as_ref().filter(|it| it.terms.is_some());
    let overdrawn = match revolver {
        Some(it) => {
            (1..).zip(&it.weeks[1..]).find(|(_, week)| week.lowest_cash.is_negative()).map(|(week, _)| week)
        }
        None => forecast.risk_weeks.iter().find(|risk| risk.lowest.cash.is_negative()).map(|risk| risk.week),
    };
    let is_covered =
        revolver.is_some_and(|it| it.weeks[1..].iter().all(|week| week.lowest_cash >= forecast.minimum_cash));
    let trouble = match overdrawn {
        _ if is_covered => format!("Cash needs the revolver from week {}", first.week),
        _ if forecast.opening_cash.is_some_and(Money::is_negative) => "Cash is already overdrawn".to_owned(),
        Some(week) => format!("Cash runs out in week {week}"),
        None if first.week == 1 && first.carried_over => "Cash is already under the minimum".to_owned(),
        None => format!("Cash falls under the minimum in week {}", first.week),
    };
    match (roadmap.steps.is_empty(), roadmap.risk_weeks.is_empty()) {
        (true, _) => format!("{trouble}."),
        (false, true) if forecast.may_flatter() => format!("{trouble}, and it may be worse than this shows."),
        (false, true) if roadmap.lowest_p10.is_some_and(|low| low.cash < forecast.minimum_cash) => {
            format!("{trouble} unless we act. The roadmap closes the gap, but not in a bad case.")
        }
        (false, true) => format!("{trouble} unless we act. The roadmap closes the gap."),
        (false, false) => format!("{trouble}, and the roadmap alone does not close the gap."),
    }
}
