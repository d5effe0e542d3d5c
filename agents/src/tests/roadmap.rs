use wco_ledger::FindingCode;

use super::{BILLS, INVOICES, ITEMS, TRADING, habit, run};

#[test]
fn a_step_that_would_break_the_minimum_is_no_step() {
    // Restocking takes 3,000 out of 5,000.
    let items = [ITEMS, "Bolt,173,2,21,1800,300,"].concat();
    let tables = [("inventory", &*items), ("accounts", "account,balance\nMain,5000")];
    for (minimum, is_step, lowest) in [(2000, true, 2000.0), (2001, false, 5000.0), (9000, false, 5000.0)] {
        let run = run(&format!("minimum_cash = {minimum}"), &tables);
        let record = run.record();
        assert_eq!(run.entry("restock").unwrap().is_step, is_step, "{minimum}");
        assert_eq!(
            (record.steps.len(), record.lowest.unwrap().cash.to_f64()),
            (usize::from(is_step), lowest)
        );
        assert_eq!(run.entry("restock").unwrap().advice.held_back.is_some(), !is_step);
    }
}

#[test]
fn two_steps_on_one_supplier_count_no_day_twice() {
    // 1,500 a day moves from day 20: 60% of it to day 45, and the rest to day 30.
    let run = run("", &[TRADING, ("payables", &[BILLS, &habit("Oak", -10, ",,")].concat())]);
    let record = run.record();
    assert_eq!((record.steps.len(), record.cash_released.to_f64()), (2, 28500.0));
}

#[test]
fn a_critical_supplier_is_never_asked_to_wait() {
    let bills = [BILLS, &habit("Oak", -10, ",,yes"), "9,Oak,2026-03-21,2026-04-20,1500,,,yes"].concat();
    let run = run("", &[TRADING, ("payables", &bills), ("accounts", "account,balance\nMain,1000")]);
    assert!(run.record().steps.is_empty());
    assert!(run.entry("arrange_funding").is_some());
}

#[test]
fn a_ledger_gives_up_no_more_than_it_holds() {
    // Unchecked, 3,000 a day × 60% × 45 days is 81,000, and 1,500 a day × 50 days is 75,000.
    let invoices = [INVOICES, "1,Alder,2026-03-20,2026-06-18,10000,"].concat();
    let bills = [BILLS, "1,Oak,2026-03-10,,5000,,2/10 net 60,"].concat();
    let run = run("", &[TRADING, ("receivables", &invoices), ("payables", &bills)]);
    // A fifteenth of the bills is paid early, so a fifteenth of 10,950 is saved.
    let expected = [
        ("shorten_terms.cash", 10000.),
        ("shorten_terms.profit", 800.),
        ("standing_discounts.cash", -5000.),
        ("standing_discounts.discounts", 730.),
    ];
    for (name, figure) in expected {
        assert_eq!(run.figure(&format!("lever.{name}")), Some(figure), "{name}");
    }
    assert!(run.figure("lever.shorten_terms.cash_in_horizon").unwrap() <= 10000.0);
    assert!(
        run.has_finding(FindingCode::ReceivablesLookSmall) && run.has_finding(FindingCode::PayablesLookSmall)
    );
}

#[test]
fn shorter_terms_leave_what_is_overdue_to_be_chased() {
    let invoices =
        [INVOICES, "1,Alder,2026-03-20,2026-06-18,10000,\n2,Alder,2025-12-18,2026-03-18,30000,"].concat();
    let run = run("", &[TRADING, ("receivables", &invoices)]);
    let found = ["shorten_terms", "chase_overdue"].map(|key| run.figure(&format!("lever.{key}.cash")));
    assert_eq!(found, [Some(10000.0), Some(4637.5)]);
}
