use wco_ledger::{Bucket, FindingCode};

use super::{BILLS, INVOICES, amounts, days_ago, run};

#[test]
fn the_cycle_is_balances_over_a_mean_month() {
    let (invoices, bills) = (
        [INVOICES, "1,Alder,2026-03-20,2026-04-20,1200,"].concat(),
        [BILLS, "1,Oak,2026-03-20,2026-04-20,440,,,"].concat(),
    );
    let stock = "sku,on_hand,unit_cost\nBolt,250,2";
    let taxed = "sales_tax_rate = 0.2\npurchase_tax_rate = 0.1";
    // Settings and months; then DSO, DIO, DPO and CCC.
    let cases = [
        ("", "2026-03,600,300", [Some(60.0), Some(50.0), Some(44.0), Some(66.0)]),
        (taxed, "2026-03,600,300", [Some(50.0), Some(50.0), Some(40.0), Some(60.0)]),
        (
            "",
            "2025-12,9999,9999\n2026-01,500,200\n2026-02,600,300\n2026-03,700,400\n2026-04,9999,9999",
            [Some(60.0), Some(50.0), Some(44.0), Some(66.0)],
        ),
        // 51.43 + 21.43 − 18.86 is 54.0; the rounded parts would give 53.9.
        ("", "2026-03,700,700", [Some(51.4), Some(21.4), Some(18.9), Some(54.0)]),
        ("", "2026-03,0,300", [None, Some(50.0), Some(44.0), None]),
        ("", "2026-03,600,0", [Some(60.0), None, None, None]),
        ("", "2026-04,600,300", [None; 4]),
    ];
    for (settings, months, expected) in cases {
        let months = format!("month,revenue,cogs\n{months}");
        let tables = [
            ("receivables", &*invoices),
            ("payables", &bills),
            ("inventory", stock),
            ("financials", &months),
        ];
        let cycle = run(settings, &tables).analysis.cycle;
        assert_eq!([cycle.dso, cycle.dio, cycle.dpo, cycle.ccc], expected, "{settings} {months}");
    }
}

#[test]
fn aging_is_by_days_past_due() {
    let overdue = [0, 1, 30, 31, 60, 61, 90, 91].into_iter().zip([1, 2, 4, 8, 16, 32, 64, 128]);
    let rows =
        overdue.map(|(days, amount)| format!("{days},Alder,2025-12-01,{},{amount},\n", days_ago(days)));
    let invoices = INVOICES.to_owned() + &rows.collect::<String>();
    let section = run("", &[("receivables", &invoices)]).analysis.receivables.section;
    assert_eq!(
        amounts(Bucket::ALL.map(|bucket| section.aging.get(bucket))),
        [1., 6., 24., 96., 128.].map(Some)
    );
    assert_eq!(amounts([section.balance, section.overdue]), [Some(255.0), Some(254.0)]);
}

#[test]
fn months_that_cannot_be_right_are_findings() {
    let invoices = [INVOICES, "1,Alder,2026-03-20,2026-04-20,1200,"].concat();
    let codes = [FindingCode::NoRunRate, FindingCode::FinancialsStale, FindingCode::DaysLookWrong];
    let cases = [
        ("2025-12,99,1", None),
        ("2026-03,0,1", Some(codes[0])),
        ("2025-11,99,1", Some(codes[1])),
        ("2026-03,98,1", Some(codes[2])),
    ];
    for (month, expected) in cases {
        let run =
            run("", &[("receivables", &invoices), ("financials", &format!("month,revenue,cogs\n{month}"))]);
        assert_eq!(
            codes.map(|code| run.has_finding(code)),
            codes.map(|code| Some(code) == expected),
            "{month}"
        );
    }
}
