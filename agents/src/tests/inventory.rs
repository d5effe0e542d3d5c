use wco_ledger::FindingCode;
use wco_report::AbcClass::{A, B, C};
use wco_report::StockStatus::{Dead, Excess, Healthy, Short, Slow, Unknown};
use wco_report::XyzClass::{X, Y, Z};

use super::{ITEMS, amounts, run};

#[test]
fn safety_stock_and_the_reorder_point() {
    let usage = "sku,date,quantity\nBolt,2026-01-01,80\nBolt,2026-02-20,100\nBolt,2026-03-20,120\nBolt,2026-04-02,9999";
    // Settings; lead days, monthly demand and its deviation; usage.
    let cases = [
        // 1.645 × 300 × √0.7 = 412.9, on top of 1,260.
        ("", "21,1800,300", None, Some((413, 1673))),
        // 2.326 × 300 × √0.7 = 583.9.
        ("service_level = 0.99", "21,1800,300", None, Some((584, 1844))),
        ("service_level = 0.5", "21,1800,300", None, Some((0, 1260))),
        ("", "0,1800,300", None, Some((0, 0))),
        // Usage wins: a mean of 100 and a deviation of 20.
        ("", "30,1800,300", Some(usage), Some((33, 133))),
        ("", ",1800,300", None, None),
        ("", "21,1800,", None, None),
    ];
    for (settings, row, usage, expected) in cases {
        let items = format!("{ITEMS}Bolt,10,2,{row},");
        let tables: Vec<_> =
            [("inventory", &*items)].into_iter().chain(usage.map(|it| ("usage", it))).collect();
        let run = run(settings, &tables);
        let item = &run.analysis.inventory.section.items[0];
        assert_eq!(item.safety_stock.zip(item.reorder_point), expected, "{settings} {row}");
        assert_eq!(run.has_finding(FindingCode::NoReorderPoint), expected.is_none(), "{row}");
    }
}

#[test]
fn abc_ranks_by_revenue_if_all_have_it_and_else_by_usage_at_cost() {
    // Usage at cost is 5%, 15%, 70% and 10%.
    let cases = [
        (["800", "150", "30", "20"], [A, B, C, C]),
        (["799", "150", "31", "20"], [A, A, B, C]),
        (["800", "150", "30", ""], [C, A, A, B]),
    ];
    for ([a, b, c, d], expected) in cases {
        let items = format!(
            "sku,on_hand,unit_cost,monthly_demand,annual_revenue\n\
             Bolt,1,0.05,100,{a}\nGear,1,1,15,{b}\nPump,1,70,1,{c}\nSeal,1,2,5,{d}"
        );
        let section = run("", &[("inventory", &items)]).analysis.inventory.section;
        assert_eq!(
            section.items.iter().map(|item| item.class).collect::<Vec<_>>(),
            expected.map(Some),
            "{items}"
        );
    }
}

#[test]
fn stock_is_excess_slow_dead_or_short() {
    // At 2 each, with a reorder point of 100 and an order of 100. Then excess, slow, dead and short.
    let cases = [
        ("99,2,30,100,0,", Short, [0., 0., 0., 2.].map(Some)),
        ("-10,2,30,100,0,", Short, [0., 0., 0., 220.].map(Some)),
        ("100,2,30,100,0,", Healthy, [Some(0.); 4]),
        ("200,2,30,100,0,", Healthy, [Some(0.); 4]),
        ("600,2,30,100,0,", Excess, [800., 0., 0., 0.].map(Some)),
        ("600,2,30,100,0,450", Excess, [100., 0., 0., 0.].map(Some)),
        ("601,2,30,100,0,", Slow, [802., 1202., 0., 0.].map(Some)),
        ("50,2,30,0,,", Dead, [0., 0., 100., 0.].map(Some)),
        // Without a lead time nothing says that there is no excess.
        ("900,2,,100,0,", Unknown, [None, None, Some(0.), None]),
        ("900,2,30,,,", Unknown, [None; 4]),
    ];
    for (row, status, expected) in cases {
        let section = run("", &[("inventory", &format!("{ITEMS}Bolt,{row}"))]).analysis.inventory.section;
        assert_eq!(section.items[0].status, status, "{row}");
        assert_eq!(amounts([section.excess, section.slow, section.dead, section.short]), expected, "{row}");
    }
}

#[test]
fn an_order_is_economic_or_a_months_demand_and_at_least_the_minimum() {
    // Order cost; unit cost, monthly demand and minimum order.
    let cases = [
        (None, "2,100,", Some(100)),
        (None, "2,100,450", Some(450)),
        (None, "2,0.1,", Some(1)),
        (None, "2,0,450", None),
        // Snyder and Shen, Fundamentals of Supply Chain Theory: √(2 × 1,300 × 8 ÷ 0.225) = 304.05.
        (Some(8), "0.9,108.3334,", Some(305)),
        (Some(8), "0.9,108.3334,500", Some(500)),
        // √(2 × 120 × 8 ÷ 0.0025) = 876 would last over seven years.
        (Some(8), "0.01,10,", Some(120)),
        (Some(8), "0,10,", Some(120)),
        (Some(0), "2,100,", Some(1)),
    ];
    for (order_cost, row, expected) in cases {
        let settings = order_cost.map_or(String::new(), |cost| format!("[assumptions]\norder_cost = {cost}"));
        let items = format!("sku,on_hand,unit_cost,monthly_demand,min_order\nBolt,1,{row}");
        let section = run(&settings, &[("inventory", &items)]).analysis.inventory.section;
        assert_eq!(section.items[0].order_quantity, expected, "{settings} {row}");
    }
}

#[test]
fn xyz_goes_by_a_months_deviation_against_its_mean() {
    let cases = [
        ("100,50", Some(X)),
        ("100,51", Some(Y)),
        ("100,100", Some(Y)),
        ("100,101", Some(Z)),
        ("100,", None),
        ("0,0", None),
    ];
    for (row, expected) in cases {
        let section =
            run("", &[("inventory", &format!("{ITEMS}Bolt,1,2,30,{row},"))]).analysis.inventory.section;
        assert_eq!(section.items[0].xyz, expected, "{row}");
        assert_eq!(section.demand_classes.first().map(|total| total.class), expected, "{row}");
    }
}

#[test]
fn the_curve_prices_each_service_level_and_the_setting() {
    // z × 300 × √0.7 units at 2 each, and half an order of 1,800 on top. The dead item counts nowhere.
    let items = format!("{ITEMS}Bolt,10,2,21,1800,300,\nGear,10,2,21,0,0,");
    let curve =
        run("service_level = 0.96", &[("inventory", &items)]).analysis.inventory.section.service_curve;
    let levels: Vec<_> = curve.iter().map(|it| it.service_level).collect();
    assert_eq!(levels, [0.8, 0.85, 0.9, 0.95, 0.96, 0.97, 0.98, 0.99]);
    let point =
        |at: usize| (curve[at].is_setting, curve[at].safety_stock.to_f64(), curve[at].average_stock.to_f64());
    assert_eq!(
        [0, 3, 4, 7].map(point),
        [(false, 424., 2224.), (false, 826., 2626.), (true, 880., 2680.), (false, 1168., 2968.)]
    );
}

#[test]
fn only_half_a_year_without_usage_makes_an_item_dead() {
    let items = format!("{ITEMS}Bolt,5,2,30,,,\nGear,5,2,30,,,");
    for (first_usage, expected) in [("2025-10-03", Dead), ("2025-10-04", Unknown)] {
        let usage = format!("sku,date,quantity\nBolt,{first_usage},5");
        let run = run("", &[("inventory", &items), ("usage", &usage)]);
        assert_eq!(run.analysis.inventory.section.items[1].status, expected);
        assert!(run.has_finding(FindingCode::UsageStale));
    }
}

#[test]
fn stock_out_of_all_proportion_looks_wrong_and_releases_nothing() {
    // 730 days of 300 a month is 7,300. Without a cost of goods sold, usage at cost is the measure.
    let cases = [(7300, 300, false), (7301, 300, true), (0, 300, true), (2400, 0, false), (2500, 0, true)];
    for (on_hand, cogs, looks_wrong) in cases {
        let items = format!("{ITEMS}Bolt,{on_hand},1,30,100,10,");
        let run = run(
            "",
            &[("inventory", &items), ("financials", &format!("month,revenue,cogs\n2026-03,500,{cogs}"))],
        );
        assert_eq!(run.has_finding(FindingCode::StockLooksWrong), looks_wrong, "{on_hand}");
        // Without a cost of goods sold there are no purchases to avoid, so the advice stands but is no step.
        assert_eq!(run.record().steps.is_empty(), looks_wrong || cogs == 0, "{on_hand}");
        assert_eq!(run.entry("run_down_excess").is_none(), looks_wrong, "{on_hand}");
    }
}
