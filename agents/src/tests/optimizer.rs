use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wco_ledger::{Currency, Date, Money};
use wco_report::{Agent, Goal, Hold};

use super::{BILLS, INVOICES, ITEMS, Run, TRADING, aimed, habit, run};

fn steps(run: &Run) -> Vec<&str> {
    run.roadmap.entries.iter().filter(|it| it.is_step).map(|it| it.advice.lever.key()).collect()
}

fn usd(amount: i64) -> Money {
    Currency::USD.round(amount.into())
}

#[test]
fn chasing_pays_for_a_discount_that_payables_alone_could_not_afford() {
    let invoices = [INVOICES, "1,Alder,2026-02-16,2026-03-18,30000,"].concat();
    let bills = [BILLS, "1,Oak,2026-03-30,,20000,,2/20 net 60,"].concat();
    let run =
        run("", &[("receivables", &invoices), ("payables", &bills), ("accounts", "account,balance\nMain,0")]);
    let (record, skipped) = (run.record(), &run.analysis.payables.section.discounts[0]);
    assert_eq!(
        (steps(&run), skipped.decision),
        (vec!["chase_overdue", "take_discounts"], wco_report::Decision::Skip)
    );
    // 8% on 6,200 for the 23.8 days by which it comes sooner, and 400 less 8% on 20,000 for the 42 days from 17 April to 29 May.
    let alone: Vec<_> = record.alone.iter().map(|it| (it.agent, it.value.to_f64())).collect();
    assert_eq!(
        (alone, record.value.unwrap().to_f64()),
        (vec![(Agent::Receivables, 32.3), (Agent::Payables, 0.0)], 248.19)
    );
}

#[test]
fn a_step_waits_for_cash_but_never_hides_past_the_horizon() {
    // Restocking takes 3,000 on 22 May, or if it waits a month on 22 June.
    let items = [ITEMS, "Bolt,173,2,21,1800,300,"].concat();
    for (grant, start) in
        [("2026-05-01", Some("2026-04-01")), ("2026-06-01", Some("2026-05-01")), ("2026-08-01", None)]
    {
        let schedule = format!("name,amount,date\nGrant,3000,{grant}");
        let run = run(
            "",
            &[("inventory", &items), ("accounts", "account,balance\nMain,10"), ("schedule", &schedule)],
        );
        let entry = run.entry("restock").unwrap();
        assert_eq!(entry.is_step.then(|| entry.advice.lever.start.to_string()).as_deref(), start, "{grant}");
    }
}

#[test]
fn the_p10_path_holds_back_what_the_expected_one_allows() {
    let invoices = [INVOICES, "1,Alder,2026-03-02,2026-04-01,10000,"].concat();
    let bills = [BILLS, "1,Oak,2026-03-30,,6000,,2/10 net 90,"].concat();
    let tables = [("receivables", &*invoices), ("payables", &bills), ("accounts", "account,balance\nMain,0")];
    for (path, is_taken) in [("expected", true), ("p10", false)] {
        let run = run(&format!("[roadmap]\npath = '{path}'"), &tables);
        assert_eq!(
            (steps(&run).contains(&"take_discounts"), run.record().lowest_p10.is_some()),
            (is_taken, !is_taken)
        );
    }
}

#[test]
fn a_shortfall_is_bridged_by_the_least_delay() {
    let bills = [
        BILLS,
        "1,Oak,2026-03-11,2026-04-10,900,,,\n2,Elm,2026-03-11,2026-04-10,300,,,\n3,Fir,2026-03-11,2026-04-10,250,,,yes",
    ];
    let schedule = "name,amount,date\nGrant,2000,2026-04-15";
    let run = run(
        "",
        &[("payables", &bills.concat()), ("accounts", "account,balance\nMain,1200"), ("schedule", schedule)],
    );
    let advice = run.recommendations().into_iter().find(|it| it.key == "defer_bills").unwrap();
    let list: Vec<_> =
        advice.worklist.items.iter().map(|it| (it.name.as_str(), it.date.unwrap().to_string())).collect();
    assert_eq!((list, advice.cost), (vec![("Elm", "2026-04-17".to_owned())], Some(usd(6))));
}

#[test]
fn a_supplier_is_asked_for_what_its_peers_give_within_the_limit() {
    for (peers, settings, asked) in [
        ([30, 30, 30], "", None),
        ([30, 30, 50], "", Some(50.0)),
        ([90, 90, 90], "", Some(60.0)),
        ([90, 90, 90], "supplier_terms_limit_days = 40", Some(40.0)),
        ([30, 30, 50], "supplier_terms_days = 35", Some(35.0)),
    ] {
        let issued: Date = "2026-03-20".parse().unwrap();
        let peers = peers
            .iter()
            .enumerate()
            .map(|(at, &days)| format!("P{at},Peer {at},{issued},{},10,,,\n", issued + days));
        let bills = [BILLS, &habit("Oak", 0, ",,"), &peers.collect::<String>()].concat();
        let run = run(&format!("[assumptions]\n{settings}"), &[TRADING, ("payables", &bills)]);
        assert_eq!(run.figure("lever.longer_terms.supplier_terms_days"), asked, "{bills}");
    }
}

#[test]
fn a_target_takes_the_least_disruptive_plan_or_says_what_binds() {
    let invoices =
        [INVOICES, "1,Alder,2026-03-02,2026-05-16,225000,\n2,Alder,2026-01-02,2026-03-18,30000,"].concat();
    let (bills, stock) =
        ([BILLS, &habit("Oak", -10, ",,")].concat(), [ITEMS, "Bolt,200,10,30,100,0,"].concat());
    let tables = [TRADING, ("receivables", &*invoices), ("payables", &bills), ("inventory", &stock)];
    let cash = |amount, by: &str| Goal::Cash { amount: usd(amount), by: by.parse().ok() };
    let all = vec!["shorten_terms", "pay_when_due", "longer_terms", "chase_overdue"];
    // Paying when due frees 15,000 and 7.5 days; longer terms 13,500; shorter terms 53,460 and 17.6 days.
    for (goal, expected, binds) in [
        (cash(15_000, "2027-03-31"), vec!["pay_when_due"], None),
        (cash(15_001, "2027-03-31"), vec!["pay_when_due", "chase_overdue"], None),
        (cash(60_000, "2027-03-31"), vec!["shorten_terms", "pay_when_due"], None),
        (cash(100_000, "2027-03-31"), all.clone(), Some("Every other lever")),
        (cash(10_000, "2026-04-16"), vec!["chase_overdue"], Some("Every other lever")),
        (cash(80_000, "2026-06-01"), all, Some("Time")),
        (Goal::Ccc { days: 90.0, by: None }, vec![], None),
        (Goal::Ccc { days: 77.6, by: None }, vec!["pay_when_due"], None),
        (Goal::Ccc { days: 70.0, by: None }, vec!["shorten_terms"], None),
    ] {
        let run = aimed("[assumptions]\nsupplier_terms_days = 45", &tables, Some(goal));
        let target = run.record().target.unwrap();
        assert_eq!((steps(&run), target.met), (expected, binds.is_none()), "{goal:?}");
        assert!(binds.is_none_or(|words| target.binding[0].starts_with(words)), "{target:?}");
        assert!(
            run.roadmap
                .entries
                .iter()
                .filter_map(|it| it.advice.held_back.as_ref())
                .all(|(it, _)| *it == Hold::NotNeeded)
        );
    }
}

#[test]
fn a_step_ramps_up_to_its_whole_cash() {
    // 1,500 a day is held from day 20 to day 30, so the first is on 21 April and the last to matter on 1 May.
    let run = run(
        "[assumptions]\nsupplier_terms_days = 30",
        &[TRADING, ("payables", &[BILLS, &habit("Oak", -10, ",,")].concat())],
    );
    let record = run.record();
    assert_eq!(record.milestones[3].cash, usd(15_000));
    assert_eq!(
        record.milestones[2].cash,
        run.entry("pay_when_due").unwrap().advice.lever.price.daily.0[..90].iter().copied().sum()
    );
    assert_eq!(
        record.steps[0].milestone_cash,
        record.milestones.iter().map(|it| it.cash).collect::<Vec<_>>()
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// Every set of discounts is run through the forecast itself.
    #[test]
    fn no_set_of_discounts_is_worth_more(bills in prop::collection::vec((100..900, 1..4, 22..31), 1..7), cash in 0..2_500) {
        let row = |(at, (amount, percent, day)): (usize, &(i32, i32, i32))| format!("{at},Firm {at},2026-03-{day},,{amount},,{percent}/15 net 45,\n");
        let bills = BILLS.to_owned() + &bills.iter().enumerate().map(row).collect::<String>();
        let (accounts, schedule) = (format!("account,balance\nMain,{cash}"), "name,amount,date\nGrant,9000,2026-04-29");
        let run = run("", &[("payables", &bills), ("accounts", &accounts), ("schedule", schedule)]);
        let offers = &run.analysis.payables.worthwhile;
        let worth = |set: usize| {
            let taken = offers.iter().enumerate().filter(|(at, _)| set >> at & 1 == 1);
            let edits: Vec<_> = taken.map(|(_, it)| it.edit()).collect();
            let mut plan = run.analysis.engine.plan();
            let price = plan.apply(&edits);
            plan.balances().iter().all(|cash| !cash.is_negative()).then_some(price.one_off_profit + price.timing_value)
        };
        let best = (0..1 << offers.len()).filter_map(worth).max().unwrap();
        // The solver rounds each bill's interest, and the forecast their sum.
        prop_assert!((best - run.record().value.unwrap()).to_f64().abs() <= 0.03, "{best} against {:?}", run.record().value);
    }
}

#[test]
fn open_orders_count_once_and_are_not_ordered_again() {
    let stock = "sku,supplier,on_hand,unit_cost,lead_time_days,monthly_demand,monthly_demand_sd\nBolt,Oak,3000,10,30,100,0\nNut,Elm,1,10,30,900,300";
    let bills = [BILLS, &habit("Oak", 0, ",,")].concat();
    // A year's use of bolts is 12,000, of which 80% of what is not on order is avoided.
    for (order, run_down, is_restocked) in [
        ("Oak,2026-05-19,4000,Bolt", 6400.0, true),
        ("Oak,2026-05-19,4000,", 6400.0, true),
        ("Elm,2026-04-02,9000,Nut", 9600.0, false),
    ] {
        let orders = format!("side,order,party,date,open_amount,sku\npurchase,1,{order}");
        let run = run("", &[TRADING, ("payables", &bills), ("inventory", stock), ("orders", &orders)]);
        assert_eq!(
            (run.figure("lever.run_down_excess.cash"), run.entry("restock").is_some()),
            (Some(run_down), is_restocked),
            "{order}"
        );
    }
}

#[test]
fn a_late_habit_counts_against_the_limit_on_terms() {
    let run = run("", &[TRADING, ("payables", &[BILLS, &habit("Oak", 25, ",,")].concat())]);
    assert_eq!(run.figure("lever.longer_terms.supplier_terms_days"), Some(35.0));
}

#[test]
fn a_gap_that_is_left_on_the_chosen_path_calls_for_funding() {
    let invoices = [INVOICES, "1,Alder,2026-03-02,2026-04-01,10000,"].concat();
    let tables = [
        ("receivables", &*invoices),
        ("accounts", "account,balance\nMain,0"),
        ("schedule", "name,amount,date\nTax,-5900,2026-04-06"),
    ];
    for (path, is_short) in [("expected", false), ("p10", true)] {
        let texts = run(&format!("[roadmap]\npath = '{path}'"), &tables).texts().concat();
        assert_eq!(texts.contains("cash in a bad case goes under the minimum"), is_short, "{texts}");
    }
}

#[test]
fn a_discount_that_is_saved_counts_towards_a_target() {
    let bills = [BILLS, "1,Oak,2026-03-30,,10000,,2/10 net 30,"].concat();
    let run = aimed("", &[("payables", &bills)], Some(Goal::Cash { amount: usd(150), by: None }));
    assert_eq!((steps(&run), run.record().target.unwrap().met), (vec!["take_discounts"], true));
}
