//! A model's review, its own actions, and the benchmark. The mock proves the wiring and the checks.

use serde_json::{Value, json};

use crate::mock::{Answer, Call, GEMINI, Mock};
use crate::roadmap::{advice, is_step};
use crate::user::{COMPANY, User, assert_holds, column, each, money};

/// The code on the first line that holds `words`.
fn code_beside(call: &Call, words: &str) -> Option<String> {
    let line = call.user.lines().find(|it| it.contains(words))?;
    line.split([' ', ':'])
        .find(|it| it.len() > 4 && it[1..].chars().all(|it| it.is_ascii_digit()))
        .map(str::to_owned)
}

#[test]
fn only_what_the_facts_bear_out_reaches_the_cfo_and_an_own_action_is_priced_by_the_engine() {
    let schedule = "name,amount,date,category\nPress,-330000,2026-04-06,capex\nRent,-100,2026-04-20,rent\n";
    let settings = format!("{COMPANY}schedule_is_complete = true\n");
    let mut user =
        User::with_books(&[("company.toml", &settings), ("schedule.csv", schedule), crate::plan::LONG_TERMS]);
    let _mock = Mock::serve(&mut user, |call| {
        let mut reply = call.fitting("It is so.", 8);
        let own = |subject: &Value, days| json!([{"reason": "It can wait.", "subject": subject, "days": days, "wait_weeks": 0}]);
        let first = &call.schema["properties"]["own_actions"]["items"]["properties"]["subject"]["enum"][0];
        match first.as_str().and_then(|it| it.chars().next()) {
            Some('P') => reply["own_actions"] = own(first, 88),
            Some('C') => reply["own_actions"] = own(first, 1),
            _ => {}
        }
        if call.wants("concerns") {
            let concern = |kind, about| json!({"why": "None is listed.", "kind": kind, "about": about});
            reply["concerns"] = json!([
                concern("missing_cost", "payroll"),
                concern("missing_cost", "rent"),
                concern("sliding_customer", "C0000")
            ]);
            (reply["lender_note"], reply["board_paragraph"]) = (
                "It is {forecast.opening_cash} now, and {forecast.lowest_cash} then.".into(),
                "Cash is 9 million.".into(),
            );
        }
        Answer::Json(reply)
    });
    let report = user.analyzes(&GEMINI);
    let look = &report["second_look"];
    assert_eq!((column(&look["concerns"], "about"), &look["refuted"]), (vec!["payroll"], &json!(2)));
    assert_holds(look["lender_note"].as_str().unwrap(), &["under the minimum", "It is $250,000 now"]);
    assert_eq!(look["board_paragraph"], Value::Null);
    let moved = advice(&report, "own_payment_move");
    assert!(
        is_step(&report, "own_payment_move") && moved["author"] == "model" && moved["score"].is_object(),
        "{moved}"
    );
    assert!(
        money(&moved["cash_released"]).is_zero()
            && column(&report["findings"], "code").contains(&"proposal_refused")
    );
    user.reads(&["roadmap", "reprice"]);
    assert!(is_step(&user.json(&["roadmap", "show"]), "own_payment_move"));
    assert_holds(&user.reads(&["runs", "show"]), &["Questions for you", "no payment of payroll"]);
}

/// An adviser that raises every kind of concern finds each trouble, and pays for it in false alarms.
#[test]
fn the_benchmark_scores_an_adviser_by_code_beside_the_rules() {
    let mut user = User::with_books(&[]);
    let _mock = Mock::serve(&mut user, |call| {
        let mut reply = call.fitting("It is so.", 8);
        if call.wants("concerns") {
            let all = [
                ("missing_cost", Some("payroll".to_owned())),
                ("payment_clash", code_beside(call, "CapitalSpending")),
                ("seasonal_excess", code_beside(call, "a year ago, the coming")),
                ("rests_on_one_party", Some("shorten_terms".to_owned())),
            ];
            reply["concerns"] = all
                .into_iter()
                .filter_map(|(kind, about)| Some(json!({"why": "", "kind": kind, "about": about?})))
                .collect();
        }
        Answer::Json(reply)
    });
    let scored = user.json(&["benchmark", "--llm", "gemini"]);
    let totals: Vec<_> = each(&scored["advisers"])
        .map(|it| (it["found"].as_u64().unwrap(), it["false_alarms"].as_u64().unwrap() > 0))
        .collect();
    assert_eq!(totals, [(3, false), (5, true)], "{scored:#}");
    let wrote = |adviser: usize| scored["advisers"][adviser]["companies"][0]["advice_by_model"] != 0;
    assert_eq!([wrote(0), wrote(1)], [false, true]);
}

#[test]
fn a_model_that_gives_nothing_is_not_given_the_rules_scores() {
    let mut user = User::with_books(&[]);
    let _mock = Mock::serve(&mut user, |_| Answer::Json(json!({})));
    let done = user.run(&["benchmark", "--llm", "gemini", "--only", "sound-1"]);
    assert_eq!(
        (done.status, done.err.contains("nothing that can be scored")),
        (Some(1), true),
        "{}",
        done.err
    );
}

#[test]
fn a_draft_cannot_pass_over_a_shortfall() {
    for (amount, opening) in [("-900000", "Cash is forecast to fall to −$"), ("-1", "All is well.")] {
        let schedule = format!("name,amount,date\nPress,{amount},2026-04-06\n");
        let mut user = User::with_books(&[("schedule.csv", &schedule)]);
        let _mock = Mock::serve(&mut user, |call| Answer::Json(call.fitting("All is well.", 8)));
        let report = user.analyzes(&GEMINI);
        let note = report["second_look"]["board_paragraph"].as_str().unwrap();
        assert!(note.starts_with(opening) && note.contains("All is well") == (amount == "-1"), "{note}");
    }
}
