//! Each kind of change, on books that can be followed by hand. They close on Tuesday 31 March 2026.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wco_ledger::{Line, SourceFile};

use crate::{Analysis, suppose};

/// Everyone pays when due. Trade is 1,000 of sales and 500 of purchases on each of April's 30 days, and
/// then stops, so that all of it is settled within the 13 weeks.
const BOOKS: [(&str, &str); 7] = [
    (
        "company.toml",
        "name = 'Example Mfg'\ncurrency = 'USD'\nas_of = 2026-03-31\n[collection]\ncurrent = [1, 1, 1, 1]",
    ),
    (
        "receivables.csv",
        "invoice,customer,issued,due,amount,currency\n1,Alder,2026-03-25,2026-04-08,6000,USD\n2,Birch,2026-03-25,2026-04-08,1600,EUR",
    ),
    ("payables.csv", "invoice,supplier,issued,due,amount\nB,Cedar,2026-03-25,2026-04-08,4000"),
    (
        "financials.csv",
        "month,revenue,cogs,purchases\n2026-03,30000,15000,15000\n2026-04,30000,15000,15000\n2026-05,0,0,0\n2026-06,0,0,0",
    ),
    (
        "inventory.csv",
        "sku,on_hand,unit_cost,lead_time_days,monthly_demand,monthly_demand_sd\nBOLT,1200,10,30,1000,100",
    ),
    ("rates.csv", "date,currency,rate\n2026-03-31,EUR,1.25"),
    ("accounts.csv", "account,balance\nMain,1000"),
];

fn supposing(changes: &str) -> Result<Analysis, String> {
    let books = wco_ingest::parse_text(&BOOKS).unwrap();
    let file = SourceFile { name: "case.toml".into(), bytes: changes.into() };
    let scenario = wco_ingest::parse_scenario(&file, &books).map_err(|error| error.to_string())?;
    Ok(Analysis::of(Arc::new(suppose(books, scenario))))
}

fn one(change: &str) -> String {
    format!("[[change]]\n{}\n", change.replace(", ", "\n"))
}

fn totals(analysis: &Analysis) -> [f64; 5] {
    Line::ALL.map(|line| analysis.engine.line(line).total().to_f64().round())
}

#[test]
fn each_kind_moves_the_lines_that_it_should() {
    let base = [8000.0, 30000.0, -4000.0, -15000.0, 0.0];
    for (change, moved) in [
        ("kind = 'delay_receipts', days = 21", [0; 5]),
        ("kind = 'delay_receipts', customer = 'alder', days = 120", [-6000, -22500, 0, 0, 0]),
        ("kind = 'customer_default', customer = 'Birch', recovery = 0.4", [-1200, -7500, 0, 0, 0]),
        ("kind = 'customer_terms', customer = 'Birch', to_days = 120", [0, -7500, 0, 0, 0]),
        ("kind = 'supplier_terms', from_days = 14, to_days = 120", [0, 0, 0, 15000, 0]),
        ("kind = 'sales', percent = -10", [0, -3000, 0, 0, 0]),
        ("kind = 'sales', customer = 'Alder', percent = 20", [0, 4500, 0, 0, 0]),
        ("kind = 'costs', percent = 8", [0, 0, 0, -1200, 0]),
        // Safety stock is 1.645 × 100 = 165 units. It doubles with four times the lead time, to 329.
        ("kind = 'lead_time', sku = 'BOLT', days = 90", [0, 0, 0, -1640, 0]),
        // 1.282 × 100 = 129.
        ("kind = 'service_level', level = 0.9", [0, 0, 0, 360, 0]),
        ("kind = 'exchange_rate', currency = 'EUR', rate = 1.00", [-400, -1500, 0, 0, 0]),
        ("kind = 'one_off', name = 'Fine', amount = -750.25, date = 2026-05-04", [0, 0, 0, 0, -750]),
    ] {
        let expected: [f64; 5] = std::array::from_fn(|line| base[line] + f64::from(moved[line]));
        assert_eq!(totals(&supposing(&one(change)).unwrap()), expected, "{change}");
    }
}

#[test]
fn an_outcome_gives_the_low_point_the_first_breach_and_the_settled_cycle() {
    let outcome = supposing(&one("kind = 'delay_receipts', days = 7")).unwrap().outcome();
    // The bill of 4,000 is paid on 8 April, and nothing comes before the 15th.
    assert_eq!(outcome.first_breach.unwrap().to_string(), "2026-04-08");
    assert_eq!(outcome.lowest.unwrap().cash.to_f64(), -3000.0);
    // DSO 8 + DIO 24 − DPO 8, and a mean day's 30,000 ÷ 91 of sales waits seven days more.
    assert_eq!((outcome.name.as_str(), outcome.ccc), ("case", Some(26.3)));
}

#[test]
fn a_built_in_case_is_the_same_as_writing_it_out() {
    let downside = Analysis::of(Arc::new(wco_ingest::parse_text(&BOOKS).unwrap())).downside();
    let written = [
        "kind = 'delay_receipts', customer = 'Alder', days = 30",
        "kind = 'customer_default', customer = 'Alder'",
        "kind = 'delay_receipts', days = 7",
        "kind = 'sales', percent = -15",
        "kind = 'costs', percent = 10",
    ];
    assert_eq!(downside.len(), written.len());
    for (case, change) in downside.into_iter().zip(written) {
        let name = format!("name = '{}'\n", case.name);
        assert_eq!(case, supposing(&(name + &one(change))).unwrap().outcome());
    }
}

#[test]
fn a_fault_names_its_line_and_what_to_write() {
    for (change, message) in [
        (
            "kind = 'delay_receipts', customer = 'Burch', days = 3",
            "case.toml line 1: `Burch` is no customer; the nearest first, there are `Birch` and",
        ),
        (
            "kind = 'late_receipts', days = 3",
            "`late_receipts` is no kind; the nearest first, there are `delay_receipts`",
        ),
        (
            "kind = 'sales', percentage = 3",
            "`percentage` is no key for this kind; the nearest first, there are `percent`",
        ),
        ("kind = 'sales'", "add the key `percent`"),
        ("kind = 'sales', percent = -150", "from -100 to 1000"),
        ("kind = 'delay_receipts', days = -3", "from 0 to 365 days, not -3"),
        ("kind = 'delay_receipts', days = 400", "from 0 to 365 days"),
        ("kind = 'customer_terms', from_days = 60, to_days = 30", "on 60 days; the nearest are 14"),
        ("kind = 'one_off', name = 'Fine', amount = 1, date = 2027-05-01", "in the 13 weeks"),
        ("kind = 'lead_time', sku = 'BOLTS', days = 3", "`BOLT`"),
        ("kind = 'service_level', level = 1", "under 1"),
        ("kind = 'exchange_rate', currency = 'GBP', rate = 1", "no rate for GBP"),
        ("kind = 'exchange_rate', currency = 'EUR', rate = 125", "the USD that one EUR buys"),
        ("kind = 'one_off', name = 'Fine', amount = 1, date = 2026-03-31", "after the books' date"),
    ] {
        let error = supposing(&one(change)).unwrap_err();
        assert!(error.contains(message), "{change}: {error}");
    }
    assert!(supposing("").unwrap_err().contains("has 0 changes"));
    assert!(
        supposing(&one("kind = 'sales', percent = 900").repeat(3))
            .unwrap_err()
            .starts_with("case.toml line 7:")
    );
}

#[test]
fn the_cycle_does_not_depend_on_the_order_of_changes() {
    let changes = [one("kind = 'delay_receipts', days = 30"), one("kind = 'sales', percent = -50")];
    let cycle =
        |order: [usize; 2]| supposing(&order.map(|at| changes[at].as_str()).concat()).unwrap().cycle.ccc;
    assert_eq!([cycle([0, 1]), cycle([1, 0])], [Some(33.9); 2]);
}

fn timing_change() -> impl Strategy<Value = String> {
    let customer = prop::sample::select(&["", ", customer = 'Alder'", ", customer = 'Birch'"][..]);
    (customer, 0..3, 0..12).prop_map(|(customer, kind, days)| match kind {
        0 => one(&format!("kind = 'delay_receipts', days = {days}{customer}")),
        1 => one(&format!("kind = 'customer_terms', to_days = {}{customer}", 2 * days)),
        _ => one(&format!("kind = 'supplier_terms', to_days = {}", 4 * days)),
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn changes_of_timing_create_no_cash(changes in prop::collection::vec(timing_change(), 1..4)) {
        prop_assert_eq!(totals(&supposing(&changes.concat()).unwrap()), [8000.0, 30000.0, -4000.0, -15000.0, 0.0]);
    }
}
