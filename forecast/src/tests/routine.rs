use wco_ledger::{FindingCode, Line};

use super::{dated, engine, has_finding};

#[test]
fn suppliers_are_paid_in_the_next_run() {
    let bills = "invoice,supplier,issued,due,amount\n1,Cedar,2026-02-01,2026-03-01,10\n2,Cedar,2026-03-01,2026-04-09,20\n\
                 3,Cedar,2026-03-01,2026-06-15,40";
    for (runs, expected) in [
        ("[]", "04-01 -10, 04-09 -20, 06-15 -40"),
        ("['thursday']", "04-02 -10, 04-09 -20, 06-18 -40"),
        // Friday 19 June is a holiday.
        ("['Friday']", "04-03 -10, 04-10 -20, 06-22 -40"),
    ] {
        assert_eq!(
            dated(&engine(&format!("payment_runs = {runs}"), &[("payables", bills)]), Line::OpenPayables),
            expected
        );
    }
    let planned = engine(
        "payment_runs = ['thursday']",
        &[("financials", "month,revenue,cogs,purchases\n2026-03,0,0,3000")],
    );
    let days = planned.future_flows(wco_ledger::Side::Payable).remove(0).flows;
    assert!(!days.is_empty() && days.iter().all(|it| it.0.weekday() == jiff::civil::Weekday::Thursday));
}

#[test]
fn tax_collected_less_tax_paid_is_remitted_after_each_period() {
    let months = "month,revenue,cogs,purchases\n2026-01,1000,0,500\n2026-02,1000,0,500\n2026-03,2000,0,500\n\
                  2026-04,3000,0,1000\n2026-05,100,0,1100\n2026-06,0,0,0";
    let cases = [
        ("period = 'quarterly'\ndays_to_pay = 37", "05-07 -500"),
        ("period = 'quarterly'\ndays_to_pay = 37\nowed = 480", "05-07 -480"),
        ("period = 'quarterly'\ndays_to_pay = 10\nends_in_month = 1", "05-11 -800"),
        ("period = 'monthly'\ndays_to_pay = 20", "04-20 -300, 05-20 -400, 06-22 200"),
    ];
    for (calendar, expected) in cases {
        let engine = engine(
            &format!("sales_tax_rate = 0.2\npurchase_tax_rate = 0.2\n[tax]\n{calendar}"),
            &[("financials", months)],
        );
        assert_eq!(dated(&engine, Line::Scheduled), expected, "{calendar}");
    }
    let scheduled = [("schedule", "name,amount,date,category\nVAT,-1,2026-05-07,tax")];
    assert!(has_finding(
        &engine("[tax]\nperiod = 'monthly'\ndays_to_pay = 7", &scheduled),
        FindingCode::TaxPaidTwice
    ));
}
