//! The model path, against a mock.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::mock::{Answer, Call, GEMINI, KEY, Mock};
use crate::user::{COMPANY, User, assert_holds, column, each};

fn by_model(report: &Value) -> Vec<&Value> {
    each(&report["recommendations"]).filter(|advice| advice["author"] == "model").collect()
}

/// A report in which the adviser's every text is `text`.
fn advised(text: &'static str) -> (Value, Vec<Call>) {
    let mut user = User::with_books(&[]);
    let script = move |call: &Call| {
        if call.wants("recommendations") { Answer::Json(call.fitting(text, 8)) } else { call.plainly() }
    };
    let mock = Mock::serve(&mut user, script);
    (user.analyzes(&GEMINI), mock.calls())
}

#[test]
fn each_provider_advises_and_judges_without_changing_a_figure() {
    for provider in ["gemini", "openai"] {
        let mut user = User::with_books(&[]);
        let mock = Mock::serve(&mut user, Call::plainly);
        let plain = user.analyzes(&[]);
        assert!(mock.calls().is_empty(), "a key alone must send nothing");

        let report = user.analyzes(&["--llm", provider]);
        let calls = mock.calls();
        assert_eq!((calls.len(), &report["model"]["tokens"]["total"]), (14, &json!(14_000)));
        assert_eq!(
            calls.iter().map(|call| &call.model).collect::<BTreeSet<_>>().len(),
            2,
            "the judge is another model"
        );
        assert_eq!(by_model(&report).len(), 4);
        assert!(each(&report["recommendations"]).all(|advice| advice["score"]["overall"] == 8.0));
        let keys = |report| column(report, "key").into_iter().collect::<BTreeSet<_>>();
        assert_eq!(keys(&report["recommendations"]), keys(&plain["recommendations"]), "no lever is hidden");
        for section in ["ccc", "receivables", "payables", "inventory", "forecast"] {
            assert_eq!(report[section], plain[section], "{section}");
        }
    }
}

#[test]
fn a_quoted_fact_is_filled_in_by_the_engine() {
    let (report, _) = advised("DSO is {ccc.dso} days on ${monthly.revenue} a month.");
    assert_eq!(by_model(&report)[0]["text"], "DSO is 60 days on $100,000 a month.");
}

#[test]
fn number_words_that_state_no_amount_are_usable() {
    let text = "At one point they paid. Pick one day for the run, and watch the 13-week forecast.";
    assert_eq!(by_model(&advised(text).0)[0]["text"], text);
}

#[test]
fn an_invented_figure_gets_one_repair_and_then_the_rules_wording() {
    for text in [
        "This frees $987,654.",
        "This frees two million.",
        "This frees {made.up}.",
        "Call Customer C0000000 now.",
        "It frees five mil.",
        "It is -{ccc.dso}.",
        "It is {ccc.dso.",
        "\u{200B}",
    ] {
        let (report, calls) = advised(text);
        assert_eq!(calls.iter().filter(|call| call.wants("recommendations")).count(), 8, "{text}");
        assert!(
            by_model(&report).is_empty() && !report["recommendations"].to_string().contains(text),
            "{text}"
        );
        assert!(column(&report["findings"], "code").contains(&"model_ungrounded"));
    }
}

#[test]
fn a_question_is_answered_by_the_engine_and_its_lever_can_be_chosen() {
    let mut user = User::with_books(&[]);
    let _mock = Mock::serve(&mut user, |call| {
        let mut reply = call.fitting("Even so it brings {lever.chase_overdue_half.cash}.", 8);
        match (call.system.contains("receivables adviser"), call.wants("questions")) {
            (true, true) => {
                reply["questions"][0] = json!({"ask": "price_lever", "lever": "chase_overdue_half"})
            }
            (true, false) => reply["recommendations"][0]["lever"] = json!("chase_overdue_half"),
            (false, _) => return call.plainly(),
        }
        Answer::Json(reply)
    });
    let chase = |report: Value| {
        each(&report["recommendations"]).find(|advice| advice["key"] == "chase_overdue").cloned().unwrap()
    };
    let (planned, halved) = (chase(user.analyzes(&[])), chase(user.analyzes(&GEMINI)));
    // The price itself is worked by hand in the agents' tests.
    let cash = |advice: &Value| advice["cash_released"].as_str().unwrap().parse::<f64>().unwrap();
    assert!((cash(&planned) - 2.0 * cash(&halved)).abs() < 0.02, "{planned} {halved}");
    let dollars = cash(&halved).round() as u32;
    let quoted = format!("${},{:03}", dollars / 1000, dollars % 1000);
    assert_eq!(halved["text"], format!("Even so it brings {quoted}."));
    assert_holds(&halved["inquiries"].to_string(), &["half as well", &quoted]);
}

#[test]
fn the_cash_flow_adviser_sets_the_order_of_the_steps() {
    let mut user = User::with_books(&[]);
    let _mock = Mock::serve(&mut user, |call| {
        let mut reply = call.fitting("Act on this soon.", 8);
        if let Some(steps) = call.schema["properties"]["order"]["items"]["enum"].as_array() {
            reply["order"] = steps.iter().rev().cloned().collect();
        }
        Answer::Json(reply)
    });
    let (plain, ordered) = (user.analyzes(&[]), user.analyzes(&GEMINI));
    let steps = |report: &Value| -> Vec<Value> {
        each(&report["recommendations"])
            .take(each(&report["roadmap"]["steps"]).count())
            .map(|it| it["key"].clone())
            .collect()
    };
    assert_eq!(steps(&ordered), steps(&plain).into_iter().rev().collect::<Vec<_>>());
    assert_eq!(steps(&ordered).len(), 4);
}

#[test]
fn one_agents_failure_costs_only_its_advice() {
    let mut user = User::with_books(&[]);
    let _mock = Mock::serve(&mut user, |call| {
        if call.system.contains("payables adviser") { Answer::Status(400) } else { call.plainly() }
    });
    let report = user.analyzes(&GEMINI);
    let agents: BTreeSet<_> =
        by_model(&report).iter().map(|advice| advice["agent"].as_str().unwrap()).collect();
    assert_eq!(agents, BTreeSet::from(["cash_flow", "inventory", "receivables"]));
    assert!(column(&report["recommendations"], "agent").contains(&"payables"));
    assert!(column(&report["findings"], "code").contains(&"model_refused"));
}

#[test]
fn names_reach_the_model_only_when_the_user_shares_them() {
    for (setting, is_shared) in [("", false), ("[model]\nshare_names = true", true)] {
        let settings =
            format!("{COMPANY}objective = 'Keep alder tools as a customer of Example Mfg'\n{setting}");
        let mut user = User::with_books(&[("company.toml", &settings)]);
        let mock = Mock::serve(&mut user, Call::plainly);
        let report = user.analyzes(&GEMINI);
        let calls = mock.calls();
        assert!(calls.iter().all(|call| call.user.contains("Keep ") && !call.system.contains("Keep alder")));
        let sent = calls.iter().map(|call| call.body.to_string().to_lowercase()).collect::<String>();
        for name in ["alder", "birch", "cedar", "dogwood", "bolt-9", "example mfg"] {
            assert_eq!(sent.contains(name), is_shared, "{name}");
        }
        assert_holds(
            &report["recommendations"].to_string(),
            &["Alder Tools Ltd", "Cedar Steel", "Dogwood bolt"],
        );
    }
}

#[test]
fn the_first_use_says_what_is_sent() {
    let mut user = User::with_books(&[]);
    let _mock = Mock::serve(&mut user, Call::plainly);
    let told = [(); 2].map(|()| {
        user.run(&["analyze", "books", "--llm", "gemini"])
            .err
            .replace('\n', " ")
            .contains("may read this traffic and train")
    });
    assert_eq!(told, [true, false]);
}

#[test]
fn shown_prompts_are_what_goes_out_and_nothing_does() {
    let mut user = User::with_books(&[]);
    let mock = Mock::serve(&mut user, Call::plainly);
    let shown = user.json(&["analyze", "books", "--llm", "gemini", "--show-prompts"]);
    assert!(mock.calls().is_empty() && !shown.to_string().contains(KEY));
    assert_eq!((each(&shown).count(), user.json(&["runs", "list"])), (14, json!([])));

    user.analyzes(&GEMINI);
    let sent: Vec<_> = mock.calls().into_iter().map(|call| call.body).collect();
    let first_round = each(&shown).filter(|request| request["label"].as_str().unwrap().ends_with(".expand"));
    assert_eq!(first_round.filter(|request| sent.contains(&request["body"])).count(), 3);
}

#[test]
fn a_run_stops_calling_at_its_cap() {
    let mut user = User::with_books(&[(
        "company.toml",
        &format!("{COMPANY}[model]\nprovider = 'gemini'\nmax_calls = 4"),
    )]);
    let mock = Mock::serve(&mut user, Call::plainly);
    let report = user.analyzes(&[]);
    assert_eq!(mock.calls().len(), 4);
    assert!(column(&report["findings"], "code").contains(&"model_budget"));
}
