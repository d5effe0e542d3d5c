use std::collections::BTreeSet;

use wco_ledger::Facts;

use super::{BILLS, INVOICES, ITEMS, PUNCTUAL, Run, TRADING, habit, run};
use crate::catalog;
use crate::lever::{Form, Lever, LeverKind, Tuning};

/// A lever's key, books that call for it, and its facts as worked out by hand.
type Case = (&'static str, Run, &'static [(&'static str, f64)]);

fn kinds() -> impl Iterator<Item = &'static LeverKind> {
    wco_report::Agent::ALL.into_iter().flat_map(catalog::kinds).chain([&catalog::movable::MOVE_PAYMENTS])
}

fn consultants_cases() -> Vec<Case> {
    let shipped: String =
        (1..=3).map(|it| format!("{it},Alder,2026-03-20,2026-04-19,40000,2026-03-14\n")).collect();
    let shipped = format!("invoice,customer,issued,due,amount,shipped\n{shipped}");
    let owed = format!("{INVOICES}1,Alder,2026-03-20,2026-04-19,90000,");
    let orders =
        "side,order,party,date,open_amount\nsales,S1,Alder,2026-04-02,3000\nsales,S2,Alder,2026-04-03,1000";
    let machine = "name,amount,date,movable\nPress,-900,2026-04-08,yes\nGrant,1000,2026-04-24,";
    vec![
        // 3,000 a day × (6 − 1) days.
        ("invoice_sooner", run(PUNCTUAL, &[TRADING, ("receivables", &shipped)]), &[("cash", 15000.)]),
        // 3,000 a day × three quarters in large orders × 25% × 40% × 30 days.
        (
            "ask_deposits",
            run(PUNCTUAL, &[TRADING, ("receivables", &owed), ("orders", orders)]),
            &[("cash", 6750.)],
        ),
        // Daily runs become weekly, so a bill waits two whole days more: 1,500 × 2.
        (
            "fewer_runs",
            run(
                "payment_runs = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday']\n[assumptions]\nsupplier_terms_days = 30",
                &[TRADING, ("payables", &[BILLS, &habit("Oak", 0, ",,")].concat())],
            ),
            &[("cash", 3000.), ("wait", 2.)],
        ),
        // It waits for the grant, and the low point goes from −400 to 500.
        (
            "move_payments",
            run("", &[("accounts", "account,balance\nMain,500"), ("schedule", machine)]),
            &[("cash", 0.), ("lift", 900.), ("later", 0.), ("cash_in_horizon", 0.)],
        ),
    ]
}

fn ledger_cases() -> Vec<Case> {
    let sold =
        |settings: &str, rows: &str| run(settings, &[TRADING, ("receivables", &[INVOICES, rows].concat())]);
    let bought = |settings, rows: &str| run(settings, &[TRADING, ("payables", &[BILLS, rows].concat())]);
    vec![
        // 95% comes in all, and 25% + 2 × 43% ÷ 3 by 15 April anyway. Half of the other 12,400 moves.
        // Of later invoices, 32% ÷ 3 is a week past the chase, 5% is 24½ days past it and 2% is 56: 3,000 × 50% × 3.09 days.
        (
            "chase_overdue",
            sold("", "1,Alder,2026-02-16,2026-03-18,30000,"),
            &[("cash_by_deadline", 6200.), ("cash", 4637.5), ("profit", 371.), ("days", -1.5)],
        ),
        // 3,000 a day × the 99% that is ever paid × 60% × (75 − 45) days.
        (
            "shorten_terms",
            sold("", "1,Alder,2026-03-02,2026-05-16,225000,"),
            &[("cash", 53460.), ("profit", 4276.8), ("days", -17.6)],
        ),
        // 3,000 × 40% × (60 − 10) days, for 3,000 × 365 × 40% × 2%.
        (
            "offer_discount",
            sold(
                &format!("cost_of_capital = 0.2\n{PUNCTUAL}"),
                &(habit("Alder", 30, "") + "1,Alder,2026-03-20,2026-04-19,180000,"),
            ),
            &[("cash", 60000.), ("discounts", 8760.), ("profit", 3240.)],
        ),
        // 1,500 a day × 60% × (45 − 30) days.
        ("longer_terms", bought("", &habit("Oak", 0, ",,")), &[("cash", 13500.), ("profit", 1080.)]),
        // 1,500 × 10 days.
        (
            "pay_when_due",
            bought("[assumptions]\nsupplier_terms_days = 30", &habit("Oak", -10, ",,")),
            &[("cash", 15000.), ("profit", 1200.), ("days", -7.5)],
        ),
        (
            "take_discounts",
            bought("", "1,Oak,2026-03-30,,10000,,2/10 net 30,"),
            &[("cash", 0.), ("saving", 200.), ("cash_in_horizon", 200.)],
        ),
        // 1,500 × 20 days, for 1,500 × 365 × 2%.
        (
            "standing_discounts",
            bought("", &(habit("Oak", 0, ",2/10 net 30,") + "1,Oak,2026-03-10,,45000,,2/10 net 30,")),
            &[("cash", -30000.), ("discounts", 10950.), ("profit", 8550.), ("days", 15.)],
        ),
        // With weekly runs a bill waits 3 days on average, and one with a discount goes 3 days early: 1,500 × 26 days.
        (
            "standing_discounts",
            bought(
                "payment_runs = ['thursday']",
                &(habit("Oak", 0, ",2/10 net 30,") + "1,Oak,2026-03-10,,60000,,2/10 net 30,"),
            ),
            &[("cash", -39000.), ("discounts", 10950.)],
        ),
        (
            "check_duplicates",
            bought("", "7,Oak,2026-03-02,2026-04-01,800,,,\n7A,Oak,2026-03-12,2026-04-11,800,,,"),
            &[("count", 1.), ("total", 800.)],
        ),
    ]
}

fn stock_cases() -> Vec<Case> {
    let held = |row: &str| run("", &[TRADING, ("inventory", &[ITEMS, row].concat())]);
    vec![
        // 80% of (700 − 100 − 100) × 10, carried at 25%, of which the 8% of interest reaches the accounts.
        (
            "run_down_excess",
            held("Bolt,700,10,30,100,0,"),
            &[("cash", 4000.), ("profit", 320.), ("notional", 680.), ("days", -2.)],
        ),
        // Cash is 30% of cost, but the days are its whole cost.
        (
            "sell_dead_stock",
            held("Bolt,1000,10,30,0,0,"),
            &[("cash", 3000.), ("cash_in_horizon", 3000.), ("loss", 7000.), ("profit", 240.), ("days", -5.)],
        ),
        // (1,673 − 173) × 2.
        (
            "restock",
            held("Bolt,173,2,21,1800,300,"),
            &[("cash", -3000.), ("cash_in_horizon", -3000.), ("profit", -240.), ("days", 1.5)],
        ),
        ("check_stock", held("Bolt,200000,10,30,100,0,"), &[("total", 2_000_000.)]),
    ]
}

fn arrears_cases() -> Vec<Case> {
    let disputed = "invoice,customer,issued,due,amount,disputed\n1,Alder,2026-02-16,2026-03-18,10000,yes";
    let behind =
        [INVOICES, "1,Alder,2025-11-01,2025-12-01,60000,\n2,Alder,2026-03-20,2026-04-19,120000,"].concat();
    let odds = "[collection]\ncurrent = [1, 1, 1, 1]\n[roadmap]\ncustomer_loss_chance = 0";
    vec![
        // 33% + 29% ÷ 4 comes by 1 May anyway. The other 5,975 is settled, less 5%. Of that, 2,000 would never have come.
        (
            "settle_disputes",
            run("", &[TRADING, ("receivables", disputed)]),
            &[("cash_by_deadline", 5676.25), ("cash", 1701.25), ("loss", 298.75), ("profit", 160.)],
        ),
        // 3,000 a day × 30 days, for 3,000 × 365 × 5% × a margin of 34.07%.
        (
            "hold_credit",
            run(odds, &[TRADING, ("receivables", &behind)]),
            &[("cash", 90000.), ("cost", 18653.32), ("total", 60000.)],
        ),
    ]
}

fn order_cases() -> Vec<Case> {
    let ordered = |item: &str| {
        let stock = format!(
            "sku,supplier,on_hand,unit_cost,lead_time_days,monthly_demand,monthly_demand_sd,reorder_point\n{item}"
        );
        let orders = "side,order,party,date,open_amount,terms\npurchase,P1,Oak,2026-04-10,500,Net 1\npurchase,P2,Oak,2026-05-19,3650,Net 1";
        run(
            "",
            &[
                TRADING,
                ("payables", &[BILLS, &habit("Oak", 0, ",,")].concat()),
                ("inventory", &stock),
                ("orders", orders),
            ],
        )
    };
    vec![
        // The first order is too near. 70% of the second waits from 20 May to 22 June, at 8%.
        (
            "defer_orders",
            ordered("Bolt,Oak,700,10,30,100,0,"),
            &[("total", 3650.), ("cash", 0.), ("cash_in_horizon", 0.), ("value", 18.48)],
        ),
        // 70% of it, less a fee of 10%.
        (
            "cancel_orders",
            ordered("Bolt,Oak,700,10,30,0,0,"),
            &[("cash", 2299.5), ("cash_in_horizon", 2299.5), ("loss", 255.5), ("days", 0.)],
        ),
        // 80% of (180 − 100) × 10.
        (
            "lower_reorder_points",
            ordered("Bolt,Oak,150,10,30,100,0,180"),
            &[("cash", 640.), ("profit", 51.2)],
        ),
    ]
}

fn cash_cases() -> Vec<Case> {
    let banked = |settings, table: (&str, &str), schedule: &str| {
        let schedule = format!("name,amount,date\n{schedule}");
        run(settings, &[table, ("accounts", "account,balance\nMain,1000"), ("schedule", &schedule)])
    };
    let bills = [BILLS, "1,Oak,2026-03-11,2026-04-10,1500,,,"].concat();
    let promised = (
        "receivables",
        "invoice,customer,issued,due,amount,promised_on\n1,Alder,2026-03-11,2026-04-10,700,2026-04-20",
    );
    vec![
        // The low point goes from −500 to the opening 1,000.
        (
            "defer_bills",
            banked("", ("payables", &bills), "Grant,2000,2026-04-15"),
            &[("total", 1500.), ("lift", 1500.), ("cash", 0.), ("cash_in_horizon", 0.)],
        ),
        (
            "arrange_funding",
            banked("minimum_cash = 500", promised, "Tax,-2000,2026-04-15"),
            &[("gap", 1500.)],
        ),
        ("watch_receipts", banked("", promised, "Tax,-200,2026-04-15"), &[("total", 700.)]),
        // 1,000 − 300 − 200, at 3%.
        (
            "place_surplus",
            banked("schedule_is_complete = true\nminimum_cash = 200", promised, "Tax,-300,2026-04-15"),
            &[("surplus", 500.), ("interest", 15.)],
        ),
    ]
}

fn cases() -> impl Iterator<Item = Case> {
    [consultants_cases(), ledger_cases(), arrears_cases(), stock_cases(), order_cases(), cash_cases()]
        .into_iter()
        .flatten()
}

#[test]
fn every_lever_has_a_price_worked_out_by_hand() {
    let mut priced = BTreeSet::new();
    for (key, run, figures) in cases() {
        for &(name, expected) in figures {
            assert_eq!(run.figure(&format!("lever.{key}.{name}")), Some(expected), "{key}.{name}");
        }
        priced.insert(key);
    }
    assert_eq!(priced, kinds().map(|kind| kind.key).collect());
}

#[test]
fn every_placeholder_resolves_in_every_tuning() {
    for (key, run, _) in cases() {
        let (analysis, kind) = (&run.analysis, kinds().find(|kind| kind.key == key).unwrap());
        let (plan, mut texts) = (analysis.engine.plan(), run.texts());
        for &tuning in kind.tunings.iter().chain([&Tuning::AsPlanned]) {
            let lever = Lever::build(
                kind,
                analysis,
                &plan,
                &Form { tuning, ..run.entry(key).unwrap().advice.lever.form.clone() },
            )
            .unwrap();
            let facts = Facts::from(analysis.facts.iter().cloned().chain(lever.facts()).collect::<Vec<_>>());
            let drafts =
                [&lever.title, &lever.text].into_iter().chain(&lever.assumptions).chain(&lever.risks);
            texts.extend(drafts.map(|draft| draft.fill(&facts, analysis.currency())));
        }
        for text in texts {
            assert!(
                ["(not known)", "{", "}", "[s]"].iter().all(|mark| !text.contains(mark)),
                "{key}: {text}"
            );
        }
    }
}

#[test]
fn texts_set_the_ledgers_bills_apart_from_a_years_saving() {
    let bills = [BILLS, "1,Oak,2026-03-30,,45000,,2/10 net 30,"].concat();
    let texts = run("", &[TRADING, ("payables", &bills)]).texts().join("\n");
    let expected = [
        "ledger holds $45,000 of bills",
        "$10,950 a year, or $8,550 after the cost",
        "by 9 Apr 2026 at the latest",
    ];
    for words in expected {
        assert!(texts.contains(words), "no {words:?} in {texts}");
    }
}
