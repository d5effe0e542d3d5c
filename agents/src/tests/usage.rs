use wco_ledger::{Date, FindingCode, Id, ItemId};
use wco_report::StockStatus::{Dead, Healthy, Slow, Unknown};

use super::{ITEMS, Run, days_ago, run};

/// Bolt costs 10 and has a lead time of 30 days. Gear makes the file a year long.
fn used(on_hand: u32, rows: impl IntoIterator<Item = (Date, i32)>) -> Run {
    let rows: String = rows.into_iter().map(|(date, quantity)| format!("Bolt,{date},{quantity}\n")).collect();
    let items = format!("{ITEMS}Bolt,{on_hand},10,30,,,\nGear,0,1,30,,,");
    run("", &[("inventory", &items), ("usage", &format!("sku,date,quantity\n{rows}Gear,2025-01-01,1"))])
}

/// 100 on this day of each of `count` months, the last of them `ago` months before March.
fn monthly(day: i32, count: i32, ago: i32) -> Vec<(Date, i32)> {
    (ago..ago + count).map(|back| ((days_ago(0).month() + -back).day(day), 100)).collect()
}

fn every(days: i32, count: i32, ago: i32, quantity: i32) -> Vec<(Date, i32)> {
    (0..count).map(|back| (days_ago(ago + back * days), quantity)).collect()
}

#[test]
fn steady_use_needs_no_safety_stock_however_often_it_is_totalled() {
    let cases = [
        (monthly(31, 2, 0), 100),
        (monthly(31, 3, 0), 100),
        (monthly(31, 12, 0), 100),
        (monthly(31, 30, 0), 100),
        (monthly(1, 3, 0), 100),
        (monthly(1, 12, 0), 100),
        (monthly(15, 12, 0), 100),
        // March is not exported yet.
        (monthly(31, 12, 1), 100),
        (monthly(1, 12, 1), 100),
        (every(7, 13, 0, 70), 300),
        (every(7, 60, 8, 70), 300),
        (every(14, 10, 3, 140), 300),
        (every(1, 30, 0, 10), 300),
        (every(1, 400, 0, 10), 300),
    ];
    for (rows, demand) in cases {
        let run = used(100, rows.clone());
        let item = &run.analysis.inventory.section.items[0];
        let found = (item.monthly_demand, item.safety_stock, item.reorder_point);
        assert_eq!(found, (Some(demand as f64), Some(0), Some(demand)), "{rows:?}");
        assert!(!run.has_finding(FindingCode::UsageStale), "{rows:?}");
    }
}

#[test]
fn a_month_without_a_row_had_no_use() {
    // 100, 0 and 100 have a deviation of 57.7.
    let run = used(100, [monthly(31, 1, 0), monthly(31, 1, 2)].concat());
    let item = &run.analysis.inventory.section.items[0];
    assert_eq!((item.monthly_demand, item.safety_stock), (Some(66.67), Some(95)));
}

#[test]
fn an_item_unused_in_over_a_quarter_of_the_months_is_intermittent() {
    for (unused, expected) in [(0, false), (3, false), (4, true)] {
        let rows = [monthly(31, 4, 0), monthly(31, 12 - unused, 4 + unused)].concat();
        assert_eq!(
            used(100, rows).analysis.inventory.section.items[0].intermittent,
            Some(expected),
            "{unused}"
        );
    }
}

#[test]
fn a_new_item_is_overstocked_only_past_six_months_of_cover() {
    for (on_hand, status) in [(900, Healthy), (1800, Healthy), (1801, Slow)] {
        let run = used(on_hand, every(1, 30, 0, 10));
        assert_eq!(run.analysis.inventory.section.items[0].status, status, "{on_hand}");
        assert_eq!(run.entry("run_down_excess").is_some(), status == Slow, "{on_hand}");
    }
}

#[test]
fn negative_usage_is_a_finding_and_no_reason_to_sell() {
    for (rows, status) in [(every(30, 3, 3, -100), Unknown), (every(30, 3, 400, 100), Dead)] {
        let run = used(1000, rows);
        assert_eq!(run.analysis.inventory.section.items[0].status, status);
        assert_eq!(run.has_finding(FindingCode::NegativeUsage), status == Unknown);
        assert_eq!(run.entry("sell_dead_stock").is_some(), status == Dead);
        let facts = run.analysis.inventory.item_facts(run.analysis.books(), ItemId::at(0));
        assert_eq!(facts.iter().any(|fact| fact.id.as_str().ends_with("excess")), status == Dead);
    }
}
