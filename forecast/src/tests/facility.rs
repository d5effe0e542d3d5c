use wco_ledger::{Currency, Money, Side};

use super::engine;
use crate::facility_position;

/// Alder owes 100, of which 30 is too old. Birch owes 200 and is owed 20, as BIRCH. Cedar owes 100.
const INVOICES: &str = "invoice,customer,issued,due,amount\n1,Alder,2025-12-30,2026-03-30,30\n\
    2,Alder,2026-03-20,2026-04-20,70\n3,Birch,2026-03-20,2026-04-20,200\n4,Cedar,2025-12-31,2026-01-30,100";
const BILLS: &str = "invoice,supplier,issued,due,amount\n1,BIRCH,2026-03-20,2026-04-20,20";

#[test]
fn the_borrowing_base_and_what_is_left_of_it() {
    // Settings and stock; then eligible receivables, the base and availability.
    let cases = [
        ("limit = 1000\ncross_age = 0.25", Some(100), [Some(280.0), Some(288.0), Some(38.0)]),
        ("limit = 260\ncross_age = 0.25", Some(100), [Some(280.0), Some(288.0), Some(10.0)]),
        ("limit = 1000\ncross_age = 0.30", Some(0), [Some(280.0), Some(238.0), Some(-12.0)]),
        ("limit = 1000\ncross_age = 0.31", Some(100), [Some(350.0), Some(347.5), Some(97.5)]),
        // Birch's 180 is held to half of 280.
        (
            "limit = 1000\ncross_age = 0.25\nconcentration = 0.5",
            Some(100),
            [Some(240.0), Some(254.0), Some(4.0)],
        ),
        ("limit = 1000\ncross_age = 0.25", None, [Some(280.0), None, None]),
    ];
    for (terms, stock, expected) in cases {
        let settings = format!(
            "[facility]\ndrawn = 250\nreceivables_advance = 0.85\ninventory_advance = 0.5\n\
             ineligible_after_days = 90\n{terms}"
        );
        let engine = engine(&settings, &[("receivables", INVOICES), ("payables", BILLS)]);
        let stock = stock.map(|value: i32| Currency::USD.round(value.into()));
        let position = facility_position(&engine.books, engine.outlook(Side::Payable), stock).unwrap();
        let found = [position.eligible_receivables, position.borrowing_base, position.availability];
        assert_eq!(found.map(|amount| amount.map(Money::to_f64)), expected, "{terms}");
    }
}
