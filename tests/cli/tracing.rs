//! Traces, in the store and on their way to a collector.

use std::time::Duration;

use serde_json::{Value, json};

use crate::mock::{Call, GEMINI, KEY, Mock};
use crate::user::{COMPANY, User, assert_holds, column, each};

/// The kinds from the root down to the first span of this kind whose name starts so.
fn path_to(trace: &Value, kind: &str, name: &str) -> Vec<String> {
    let spans = each(&trace["spans"]);
    let leaf =
        spans.clone().find(|span| span["kind"] == kind && span["name"].as_str().unwrap().starts_with(name));
    let up = std::iter::successors(leaf, |span| spans.clone().find(|parent| parent["id"] == span["parent"]));
    let mut path: Vec<_> = up.map(|span| span["kind"].as_str().unwrap().to_owned()).collect();
    path.reverse();
    path
}

#[test]
fn a_run_is_a_tree_that_is_stored_and_sent_with_its_scores() {
    let mut user = User::with_books(&[]);
    let mock = Mock::serve(&mut user, Call::plainly);
    mock.collect(&mut user, Duration::ZERO);
    user.analyzes(&GEMINI);

    let trace = user.json(&["trace"]);
    for (kind, name, path) in [
        ("LLM", "payables.expand", "CHAIN AGENT LLM"),
        ("TOOL", "", "CHAIN AGENT TOOL"),
        ("RETRIEVER", "", "CHAIN AGENT RETRIEVER"),
        ("GUARDRAIL", "", "CHAIN AGENT LLM GUARDRAIL"),
        ("LLM", "cash_flow.judge", "CHAIN EVALUATOR LLM"),
    ] {
        assert_eq!(path_to(&trace, kind, name).join(" "), path);
    }
    assert_holds(&user.reads(&["trace", "latest"]), &["analyze CHAIN", "14,000", "├ receivables.expand LLM"]);

    let sent = [mock.posted("/v1/traces"), mock.posted("/v1/span_annotations")].map(|bodies| bodies.concat());
    assert_holds(&sent[0], &["openinference.span.kind", "Act on this soon."]);
    assert_holds(&sent[1], &["risk_awareness", "chase_overdue"]);
    assert!(
        sent.iter().chain([&trace.to_string()]).all(|text| !text.contains(KEY) && !text.contains("Alder"))
    );
    assert_eq!(user.json(&["trace", "push"])["runs"], json!([]));
}

#[test]
fn a_setting_hides_all_message_text() {
    let mut user = User::with_books(&[("company.toml", &format!("{COMPANY}[tracing]\nhide_text = true"))]);
    let mock = Mock::serve(&mut user, Call::plainly);
    mock.collect(&mut user, Duration::ZERO);
    user.analyzes(&GEMINI);
    let all = [
        mock.posted("/v1/traces"),
        mock.posted("/v1/span_annotations"),
        vec![user.json(&["trace"]).to_string()],
    ]
    .concat()
    .concat();
    assert_holds(&all, &["llm.token_count.total", "risk_awareness"]);
    for text in ["Act on this soon", "90,000", "Customer C", "adviser to a manufacturer"] {
        assert!(!all.contains(text), "{text}");
    }
}

#[test]
fn a_collector_that_never_answers_changes_nothing_and_a_push_makes_it_up() {
    let mut user = User::with_books(&[]);
    let plain = user.analyzes(&[]);
    let stalled = Mock::serve(&mut user, Call::plainly);
    stalled.collect(&mut user, Duration::from_secs(600));
    let done = user.run(&["analyze", "books", "--json"]);
    let report: Value = serde_json::from_str(&done.out).unwrap();
    assert_eq!(
        (done.status, &report["findings"], &report["facts"]),
        (Some(0), &plain["findings"], &plain["facts"])
    );
    assert_holds(&done.err.replace('\n', " "), &["wco trace push"]);

    let working = Mock::serve(&mut user, Call::plainly);
    working.collect(&mut user, Duration::ZERO);
    assert_eq!(user.json(&["trace", "push"])["runs"], json!([plain["run"], report["run"]]));
    assert_eq!(
        (user.json(&["trace", "push"])["runs"].clone(), working.posted("/v1/traces").len()),
        (json!([]), 2)
    );
}

#[test]
fn a_push_hides_the_text_of_older_traces_and_with_it_any_shared_names() {
    let sharing = format!("{COMPANY}[model]\nshare_names = true\n");
    for (setting, flags, is_sent) in
        [("", &[][..], true), ("[tracing]\nhide_text = true", &[], false), ("", &["--hide-text"], false)]
    {
        let mut user = User::with_books(&[("company.toml", &sharing)]);
        let mock = Mock::serve(&mut user, Call::plainly);
        user.analyzes(&GEMINI);
        user.write("books/company.toml", &format!("{sharing}{setting}"));
        user.analyzes(&[]);
        mock.collect(&mut user, Duration::ZERO);
        assert_eq!(each(&user.json(&[&["trace", "push"], flags].concat())["runs"]).count(), 2);
        let sent = [mock.posted("/v1/traces"), mock.posted("/v1/span_annotations")].concat().concat();
        assert_eq!(
            ["Act on this soon", "Alder"].map(|text| sent.contains(text)),
            [is_sent; 2],
            "{setting} {flags:?}"
        );
    }
}

#[test]
fn a_refused_trace_holds_up_no_other_but_a_broken_collector_stops_the_push() {
    for status in [413, 500] {
        let mut user = User::with_books(&[]);
        let mock = Mock::serve(&mut user, Call::plainly);
        let reports = [user.analyzes(&GEMINI), user.analyzes(&[])];
        let [large, small] = reports.each_ref().map(|report| report["run"].as_str().unwrap());
        mock.collect(&mut user, Duration::ZERO);
        mock.refuse("Act on this soon", status);
        let done = user.run(&["trace", "push", "--json"]);
        let pushed: Value = serde_json::from_str(&done.out).unwrap();
        assert_eq!(
            (done.status, &pushed["runs"], column(&pushed["unsent"], "run")),
            (Some(1), &json!([small]), vec![large])
        );
        assert_eq!(user.json(&["trace", "push", "--hide-text"])["runs"], json!([large]));

        let locked = Mock::serve(&mut user, Call::plainly);
        locked.collect(&mut user, Duration::ZERO);
        locked.refuse("", 401);
        assert_holds(&user.run(&["trace", "push"]).err, &["PHOENIX_API_KEY"]);
        assert!(!locked.posted("/v1/traces").concat().contains(small));
    }
}
