use std::collections::HashSet;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use wco_ledger::{Action, Money, OnBusiness, Side};
use wco_report::Agent;

use super::{Run, days_ago, run};
use crate::Lever;

const ITEMS: &str =
    "sku,on_hand,unit_cost,lead_time_days,monthly_demand,monthly_demand_sd,supplier,reorder_point\n";

/// The values that random books are drawn from.
struct Values {
    amounts: &'static [&'static str],
    /// Ages, terms and lead times.
    days: &'static [i32],
    /// On hand and unit cost.
    stock: &'static [&'static str],
    demand: &'static [&'static str],
    settings: &'static [&'static str],
}

const ORDINARY: Values = Values {
    amounts: &["-310.50", "99.99", "1200", "7345.67", "25000", "61000.01"],
    days: &[0, 3, 14, 30, 45, 75, 100],
    stock: &["0,3", "40,2.5", "900,10", "5000,0.333"],
    demand: &["0", "35", "400"],
    settings: &[
        "",
        "minimum_cash = 20000",
        "minimum_cash = 5000\n[roadmap]\npath = 'p10'\nagreement_above = 0",
        "sales_tax_rate = 0.2\npurchase_tax_rate = 0.07\ncost_of_capital = 0.3",
    ],
};

const EXTREME: Values = Values {
    amounts: &["-1000000000000000", "0", "0.01", "1000000000000000"],
    days: &[0, 1, 364, 3650],
    stock: &[
        "-1000000000000000,1",
        "0,0",
        "1000000000000000,0",
        "1000000000000000,1",
        "0.000001,0.000001",
        "-5,1",
    ],
    demand: &["0", "0.000000001", "1000000000000000"],
    settings: &[
        "",
        "minimum_cash = 1000000000000000\ncost_of_capital = 1\nsales_tax_rate = 1\nservice_level = 0.999999",
        "minimum_cash = -1000000000000000\ncost_of_capital = 0\ncarrying_cost_rate = 0\n[facility]\nlimit = 0\ndrawn = 0",
        "[assumptions]\nchase_days = 0\ncustomer_terms_days = 0\nsupplier_terms_days = 0\nterms_notice_days = 0\n\
         supplier_terms_limit_days = 0\ndiscount_days = 0\ndeferral_days = 0\ndiscount_rate = 0",
        "[assumptions]\nchase_days = 365\nsupplier_terms_days = 365\nsupplier_terms_limit_days = 365\n\
         deferral_days = 365\nchase_success = 0\nterms_take_up = 1\nexcess_run_down = 0\ndead_stock_recovery = 0",
        "[collection]\ncurrent = [0, 0, 0, 0]\n'1-30' = [1, 1, 1, 1]",
    ],
};

fn ledger(party: &'static str, values: &Values) -> impl Strategy<Value = String> + use<> {
    let (days, terms) = (select(values.days), select(&["", "", "2/10 net 30"][..]));
    let row = (0..3, days.clone(), days.clone(), select(values.amounts), prop::option::of(days), terms);
    prop::collection::vec(row, 0..14).prop_map(move |rows| {
        let rows = rows.into_iter().enumerate().map(|(number, (name, age, credit, amount, wait, terms))| {
            let issued = days_ago(age);
            let paid = wait.map(|wait| (issued + wait).to_string()).unwrap_or_default();
            format!(
                "{number},Firm {name},{issued},{},{amount},{paid},{terms},{}\n",
                issued + credit,
                number % 5 == 4
            )
        });
        let flag = if party == "customer" { "disputed" } else { "critical" };
        format!("invoice,{party},issued,due,amount,paid_on,terms,{flag}\n{}", rows.collect::<String>())
    })
}

/// Settings and tables.
fn books(values: &Values) -> impl Strategy<Value = (&'static str, Vec<(&'static str, String)>)> + use<> {
    let item = (select(values.stock), select(values.days), select(values.demand), select(values.demand));
    let ledgers = (ledger("customer", values), ledger("supplier", values));
    let figures = prop::array::uniform4(select(values.amounts));
    (select(values.settings), ledgers, prop::collection::vec(item, 0..5), figures).prop_map(
        |(settings, (invoices, bills), items, [revenue, cogs, cash, scheduled])| {
            let items = items.into_iter().enumerate();
            let items = items.map(|(sku, (held, lead, mean, sd))| {
                format!("P{sku},{held},{lead},{mean},{sd},Firm {sku},{mean}\n")
            });
            let orders = (0..3).map(|firm| {
                format!("purchase,{firm},Firm {firm},2026-04-2{firm},{}\n", cogs.trim_start_matches('-'))
            });
            let tables = vec![
                ("receivables", invoices),
                ("payables", bills),
                ("inventory", ITEMS.to_owned() + &items.collect::<String>()),
                ("orders", "side,order,party,date,open_amount\n".to_owned() + &orders.collect::<String>()),
                ("financials", format!("month,revenue,cogs\n2026-03,{revenue},{cogs}").replace(",-", ",")),
                ("accounts", format!("account,balance\nMain,{cash}")),
                ("schedule", format!("name,amount,date,repeat\nLoan,{scheduled},2026-04-15,monthly")),
            ];
            (settings, tables)
        },
    )
}

fn check((settings, tables): (&str, Vec<(&str, String)>)) -> Run {
    let tables: Vec<_> = tables.iter().map(|(name, text)| (*name, text.as_str())).collect();
    let run = run(settings, &tables);
    steps_add_up(&run);
    ledgers_are_not_overdrawn(&run);
    no_document_is_in_two_steps(&run);
    no_bill_is_held_past_the_limit(&run);
    for text in run.texts() {
        assert!(["(not known)", "NaN", "{"].iter().all(|mark| !text.contains(mark)), "{text}");
    }
    for fact in run.roadmap.facts.iter() {
        let words = fact.value.words(run.analysis.currency());
        assert!(!words.contains("NaN") && !words.contains("inf"), "{}: {words}", fact.id);
    }
    run
}

fn steps_add_up(run: &Run) {
    let (record, forecast) = (run.record(), &run.analysis.forecast);
    assert_eq!(record.cash_released, record.steps.iter().map(|step| step.cash_released).sum());
    let mut at_once = run.analysis.engine.plan();
    for lever in steps(run) {
        at_once.apply(&lever.edits);
    }
    assert_eq!(at_once.balances(), record.daily_cash);
    let mut gained = Money::ZERO;
    for (number, week) in forecast.weeks.iter().enumerate() {
        gained += record.steps.iter().map(|step| step.weekly_cash[number]).sum();
        assert_eq!(record.daily_cash[number * 7 + 6], week.closing_cash.unwrap() + gained);
    }
}

fn steps(run: &Run) -> impl Iterator<Item = &Lever> {
    run.roadmap.entries.iter().filter(|it| it.is_step).map(|it| &it.advice.lever)
}

fn no_document_is_in_two_steps(run: &Run) {
    let mut seen = HashSet::new();
    for target in steps(run)
        .flat_map(|lever| lever.targets.iter())
        .filter(|it| it.document.is_some() || it.order.is_some())
    {
        assert!(seen.insert((target.subject, target.document, target.order)), "{target:?}");
    }
}

fn no_bill_is_held_past_the_limit(run: &Run) {
    let books = run.analysis.books();
    let limit = i32::from(books.settings.assumptions.supplier_terms_limit_days);
    for (lever, edit) in steps(run).flat_map(|lever| lever.edits.iter().map(move |it| (lever.key(), it))) {
        match edit.action {
            Action::Business { side: Side::Payable, effect: OnBusiness::Terms { days, .. }, .. } => {
                assert!(days <= limit)
            }
            Action::PayBill { bill, .. } if lever == "defer_bills" => {
                assert!(edit.from - books.payables.as_ref().unwrap().document(bill).issued <= limit)
            }
            Action::Business { effect: OnBusiness::PayWhenDue { .. }, .. } => {
                let listed = run.entry(lever).unwrap().advice.lever.targets.iter();
                assert!(listed.map(|it| it.setting.unwrap().1).all(|day| day <= limit.into()));
            }
            _ => {}
        }
    }
}

fn ledgers_are_not_overdrawn(run: &Run) {
    let released = |agent| {
        let steps = run.roadmap.entries.iter().filter(|it| it.is_step && it.advice.lever.agent() == agent);
        steps.map(|it| it.advice.lever.price.cash_released).sum::<Money>()
    };
    let held = |balance: Option<Money>| balance.unwrap_or_default().max(Money::ZERO);
    assert!(released(Agent::Receivables) <= held(run.analysis.receivables.section.balance));
    assert!(-released(Agent::Payables) <= held(run.analysis.payables.section.balance));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 200, ..ProptestConfig::default() })]

    #[test]
    fn the_steps_add_up_to_the_roadmaps_cash_and_keep_the_minimum(books in books(&ORDINARY)) {
        let run = check(books);
        let forecast = &run.analysis.forecast;
        for (after, &before) in run.record().daily_cash.into_iter().zip(&forecast.daily_cash) {
            // Rounding an estimate can move a day that is short already by a few cents.
            let holds = after >= forecast.minimum_cash || (before < forecast.minimum_cash && (before - after).to_f64() <= 0.05);
            prop_assert!(holds, "the roadmap takes {before} down to {after}");
        }
    }

    #[test]
    fn a_timing_lever_only_moves_cash(books in books(&ORDINARY)) {
        let run = check(books);
        let levers = run.roadmap.entries.iter().map(|it| &it.advice.lever);
        for lever in levers.filter(|it| ["defer_bills", "defer_orders", "take_discounts"].contains(&it.key())) {
            let (price, horizon) = (&lever.price, &run.analysis.engine.horizon);
            prop_assert_eq!((price.cash_released, price.annual_profit, price.ccc_days), (Money::ZERO, Money::ZERO, Some(0.0)));
            // All that is left once the last payment is made is any discount.
            prop_assert_eq!(price.cash_by(horizon.as_of + 365), price.one_off_profit);
            if lever.key() == "defer_bills" && lever.complete() <= horizon.last() {
                prop_assert_eq!(price.daily.total(), Money::ZERO);
            }
        }
    }

    #[test]
    fn extreme_values_still_give_a_whole_report(books in books(&EXTREME)) {
        check(books);
    }
}

#[test]
fn books_with_next_to_nothing_give_no_figures_and_no_steps() {
    let run = run("", &[("receivables", super::INVOICES), ("accounts", "account,balance\nMain,0")]);
    assert_eq!((run.analysis.cycle.ccc, run.analysis.payables.section.balance), (None, None));
    assert!(run.roadmap.entries.is_empty());
}
