//! The CFO's knowledge, funding, and the one plan that lasts from run to run.

use rust_decimal::{Decimal, dec};
use serde_json::Value;

use crate::roadmap::{advice, is_step};
use crate::user::{COMPANY, User, assert_holds, column, money};

/// Acme has two thirds of the sales on 75 days.
pub const LONG_TERMS: (&str, &str) = (
    "receivables.csv",
    "invoice,customer,issued,due,amount\nR1,Acme,2026-03-16,2026-05-30,160000\nR2,Birch,2026-03-16,2026-05-30,80000\n",
);

/// A press of 330,000 falls due on 6 April, before any receipt.
fn short_of_cash(settings: &str) -> User {
    User::with_books(&[
        ("company.toml", &format!("{COMPANY}schedule_is_complete = true\n{settings}")),
        ("schedule.csv", "name,amount,date,category\nPress,-330000,2026-04-06,capex\n"),
    ])
}

fn says(user: &User, words: &str) -> Value {
    user.reads(&[&["roadmap"][..], &words.split(' ').collect::<Vec<_>>(), &["--reason", "We know"]].concat());
    user.json(&["roadmap", "show"])
}

#[test]
fn what_the_cfo_says_of_one_customer_reprices_its_step_and_lasts() {
    let user = User::with_books(&[LONG_TERMS]);
    let cash = |report: &Value| money(&advice(report, "shorten_terms")["cash_released"]);
    let whole = cash(&user.analyzes(&[]));
    for (words, share) in [
        ("assume shorten_terms acme --take-up 30", dec!(2) / dec!(3)),
        ("assume shorten_terms acme --terms 60", dec!(0.5)),
        ("leave-out shorten_terms acme", dec!(1) / dec!(3)),
    ] {
        let repriced = cash(&says(&user, words));
        assert!((repriced / whole - share).abs() < dec!(0.02), "{words}: {repriced} of {whole}");
    }
    let next_week = user.analyzes(&["--as-of", "2026-04-07"]);
    assert_eq!(column(&advice(&next_week, "shorten_terms")["worklist"]["items"], "name"), ["Birch"]);
    let said = user.json(&["roadmap", "adjustments"]);
    user.reads(&["roadmap", "forget", said[0]["id"].as_str().unwrap()]);
    assert_eq!(cash(&user.analyzes(&[])), whole);
    for (words, message) in
        [("leave-out shorten_terms Nobody", "Nobody"), ("leave-out dancing Acme", "dancing")]
    {
        let done = user
            .run(&[&["roadmap"][..], &words.split(' ').collect::<Vec<_>>(), &["--reason", "No"]].concat());
        assert!(done.status == Some(1) && done.err.contains(message), "{words}: {}", done.err);
    }
}

#[test]
fn a_utility_is_not_asked_for_terms_unless_the_cfo_says_so() {
    let bills = "invoice,supplier,issued,due,amount\n1,County Electric Utility,2026-03-20,2026-04-04,50000\n\
                 2,Oak,2026-03-20,2026-04-04,50000\n";
    let settings = format!("{COMPANY}[assumptions]\nsupplier_terms_days = 45");
    let user = User::with_books(&[("payables.csv", bills), ("company.toml", &settings)]);
    let asked =
        |report: &Value| column(&advice(report, "longer_terms")["worklist"]["items"], "name").join(", ");
    assert_eq!(asked(&user.analyzes(&[])), "Oak");
    user.reads(&["roadmap", "mark", "negotiable", "County Electric Utility", "--reason", "They offered"]);
    assert_eq!(asked(&says(&user, "mark critical oak")), "County Electric Utility");
}

#[test]
fn a_movable_payment_can_be_the_whole_cure() {
    let user = short_of_cash("");
    let before = user.analyzes(&[]);
    assert!(money(&before["roadmap"]["lowest"]["cash"]) < Decimal::ZERO);
    user.reads(&["scheduled", "change", "Press", "--movable"]);
    let after = user.analyzes(&[]);
    assert!(is_step(&after, "move_payments") && money(&after["roadmap"]["lowest"]["cash"]) >= dec!(1000));
    assert_eq!(money(&advice(&after, "move_payments")["cash_released"]), Decimal::ZERO);

    // Funding rests on the steps that a person has accepted.
    assert!(after["roadmap"]["funding"].is_object());
    user.reads(&["roadmap", "accept", "move_payments"]);
    let funding = user.json(&["roadmap", "show"])["roadmap"]["funding"].take();
    assert!(funding.is_null() || money(&funding["amount"]) < money(&after["roadmap"]["funding"]["amount"]));

    // The press is still to pay once its first day has passed.
    let later = user.analyzes(&["--as-of", "2026-04-07"]);
    let scheduled = crate::user::each(&later["forecast"]["weeks"]).map(|it| money(&it["lines"]["scheduled"]));
    assert_eq!(scheduled.sum::<Decimal>(), dec!(-330000));
}

#[test]
fn cash_does_not_run_out_while_the_revolver_covers_it() {
    let facility = "[facility]\nlimit = 500000\ninterest_rate = 0.1\n";
    for (settings, runs_out) in [("", true), (facility, false)] {
        let text = short_of_cash(settings).reads(&["analyze", "books"]);
        assert_eq!(text.contains("Cash runs out"), runs_out, "{text}");
        assert_holds(&text[..600], &["unding"]);
    }
}

#[test]
fn a_repriced_plan_keeps_its_steps_and_a_rejection_can_be_undone() {
    let user = User::with_books(&[]);
    let keys = |report: &Value| {
        let mut keys = column(&report["recommendations"], "key");
        keys.retain(|key| is_step(report, key));
        keys.join(" ")
    };
    let first = user.analyzes(&[]);
    user.reads(&["roadmap", "reprice"]);
    let repriced = user.json(&["roadmap", "show"]);
    assert!(keys(&repriced) == keys(&first) && repriced["run"] != first["run"]);

    let rejected = says(&user, "reject chase_overdue");
    let step = money(&advice(&first, "chase_overdue")["cash_released"]);
    assert_eq!(
        money(&rejected["roadmap"]["cash_released"]),
        money(&first["roadmap"]["cash_released"]) - step
    );
    assert_eq!(column(&user.analyzes(&[])["roadmap"]["rejected"], "reason"), ["We know"]);
    user.reads(&["roadmap", "reopen", "chase_overdue"]);
    assert_eq!(keys(&user.analyzes(&[])), keys(&first));
}

#[test]
fn a_saved_scenario_is_priced_by_each_run() {
    let user = User::with_books(&[]);
    let base = user.analyzes(&[]);
    user.write(
        "fine.toml",
        "name = 'Fine'\n[[change]]\nkind = 'one_off'\nname = 'Fine'\namount = -5000\ndate = 2026-04-20\n",
    );
    user.reads(&["scenarios", "save", "fine.toml"]);
    let saved = user.analyzes(&[])["scenarios"][0].take();
    assert_eq!(
        money(&saved["daily_cash"][90]),
        money(&base["forecast"]["weeks"][12]["closing_cash"]) - dec!(5000)
    );
}
