use wco_report::{Recommendation, State, Stress};

use super::{BILLS, INVOICES, PUNCTUAL, Run, TRADING, habit, run};

const STOCK: &str =
    "sku,supplier,on_hand,unit_cost,lead_time_days,monthly_demand,monthly_demand_sd,reorder_point\n";
const ANY_AMOUNT: &str = "[roadmap]\nagreement_above = 0";

fn advice(run: &Run, key: &str) -> Recommendation {
    let advice = run.recommendations().into_iter().find(|it| it.key == key).unwrap();
    assert_eq!(run.entry(key).unwrap().is_step, advice.state == State::ProvisionalLock, "{key}");
    advice
}

#[test]
fn a_lever_is_a_step_only_if_it_survives_each_stress() {
    let invoices = [INVOICES, "1,Alder,2026-03-02,2026-05-16,225000,"].concat();
    let bills = [BILLS, &habit("Oak", 0, ",,")].concat();
    let stock = [STOCK, "Bolt,Oak,150,10,30,100,0,130"].concat();
    let tables = [TRADING, ("receivables", &invoices), ("payables", &bills), ("inventory", &stock)];
    for (setting, key, stress, value, survives) in [
        // 4,320 a year, against a margin of 34.07% on 3,000 × 365.
        ("customer_loss_chance = 0.01", "shorten_terms", Stress::CustomerLeaves, -373_066.5, true),
        ("customer_loss_chance = 0.02", "shorten_terms", Stress::CustomerLeaves, -373_066.5, false),
        ("effort_cost = 2160\ncustomer_loss_chance = 0", "shorten_terms", Stress::HalfTakeUp, 0.0, true),
        ("effort_cost = 2161", "shorten_terms", Stress::HalfTakeUp, -1.0, false),
        // 4,320 × 335 ÷ 365.
        ("effort_cost = 4000", "shorten_terms", Stress::MonthLate, -35.07, false),
        // 1,080 a year, against 1% of 1,500 × 365.
        ("supplier_reaction_chance = 0.19", "longer_terms", Stress::DiscountDropped, -4_395.0, true),
        ("supplier_reaction_chance = 0.2", "longer_terms", Stress::DiscountDropped, -4_395.0, false),
        // Of 240 not bought, 100 or 200 comes back: 25% on the rest, less 10% on that.
        ("demand_jump = 0.1", "lower_reorder_points", Stress::DemandJumps, 25.0, true),
        ("demand_jump = 0.2", "lower_reorder_points", Stress::DemandJumps, -10.0, false),
    ] {
        let run = run(&format!("{PUNCTUAL}\n[roadmap]\n{setting}"), &tables);
        let advice = advice(&run, key);
        let result = advice.stresses.iter().find(|it| it.stress == stress).unwrap();
        assert_eq!(
            (result.value.to_f64(), result.survived, !advice.is_contested()),
            (value, survives, survives),
            "{setting}"
        );
    }
}

#[test]
fn a_large_lever_needs_the_other_agents() {
    let (oak, both) = (habit("Oak", 0, ",,"), habit("Oak", 0, ",,") + &habit("Elm", 0, ",,"));
    let short = ("inventory", [STOCK, "Bolt,Oak,5,10,30,100,0,"].concat());
    let customer = ("receivables", [INVOICES, "1,Oak,2026-03-20,2026-04-19,50,"].concat());
    for (settings, bills, (name, table), objection, asked) in [
        ("", &oak, &short, None, vec!["Oak"]),
        (ANY_AMOUNT, &oak, &short, Some("Oak, which supplies an item that is short"), vec!["Oak"]),
        (ANY_AMOUNT, &oak, &customer, Some("Oak, which also owes us"), vec!["Oak"]),
        (ANY_AMOUNT, &both, &short, None, vec!["Elm"]),
    ] {
        let run = run(settings, &[TRADING, ("payables", &[BILLS, bills].concat()), (name, table)]);
        let advice = advice(&run, "longer_terms");
        assert_eq!(advice.worklist.items.iter().map(|it| &it.name).collect::<Vec<_>>(), asked);
        assert_eq!(
            (advice.is_contested(), advice.agreements.is_empty()),
            (objection.is_some(), settings.is_empty())
        );
        assert!(
            objection.is_none_or(|words| advice.objection.as_ref().unwrap().contains(words)),
            "{advice:?}"
        );
    }
}

#[test]
fn payables_guards_a_critical_supplier_and_receivables_an_item_that_is_sold() {
    let invoices = [INVOICES, "1,Oak,2026-03-02,2026-05-16,225000,"].concat();
    let (bills, stock) = (
        [BILLS, "1,Oak,2026-03-21,2026-04-20,1500,,,yes"].concat(),
        [STOCK, "Bolt,,900,10,30,0,0,"].concat(),
    );
    let orders = "side,order,party,date,open_amount,sku\nsales,1,Alder,2026-04-20,10,Bolt";
    let run = run(
        ANY_AMOUNT,
        &[
            TRADING,
            ("receivables", &invoices),
            ("payables", &bills),
            ("inventory", &stock),
            ("orders", orders),
        ],
    );
    for (key, words) in
        [("shorten_terms", "also a critical supplier"), ("sell_dead_stock", "on an open sales order")]
    {
        assert!(advice(&run, key).objection.unwrap().contains(words), "{key}");
    }
}
