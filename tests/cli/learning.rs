//! Amendments, trials and experiments, with a scripted model. They prove the loop, and no real model's gain.

use std::process::Command;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::mock::{Answer, Call, GEMINI, Mock};
use crate::user::{COMPANY, User, assert_holds, column, each};

pub const LESSON: &str = "Name the likeliest way to fail.";
const TAUGHT: &str = "Mind the risks.";

/// The receivables adviser writes other advice only when the lesson is in its prompt. The judge marks the
/// risk awareness of its plain advice 4, and of its taught advice `taught`.
pub fn scripted(taught: i64) -> impl Fn(&Call) -> Answer {
    move |call| match call {
        _ if call.is_to_judge() => call.judged(|part| match part {
            _ if part.contains(TAUGHT) => [7, 7, 7, taught],
            _ if part.contains("Chase") => [7, 7, 7, 4],
            _ => [7; 4],
        }),
        _ if call.wants("receivables") => Answer::Json(json!({"receivables": LESSON})),
        _ if call.system.contains(LESSON) => Answer::Json(call.fitting(TAUGHT, 1)),
        _ => call.plainly(),
    }
}

fn statuses(user: &User) -> Vec<String> {
    let versions = user.json(&["prompts", "list"]);
    each(&versions)
        .filter(|it| !it["dimension"].is_null())
        .map(|it| it["status"].as_str().unwrap().to_owned())
        .collect()
}

/// The amendments' statuses after each of `count` runs.
fn runs(user: &User, count: usize) -> Vec<String> {
    (0..count).map(|_| user.analyzes(&GEMINI)).map(|_| statuses(user).join(" ")).collect()
}

#[test]
fn an_amendment_that_helps_is_kept() {
    let mut user = User::with_books(&[]);
    let mock = Mock::serve(&mut user, scripted(8));
    assert_eq!(runs(&user, 7), ["", "", "trial", "trial", "trial", "kept", "kept"]);

    let drafts: Vec<_> = mock.calls().into_iter().filter(|call| call.wants("receivables")).collect();
    assert_eq!(drafts.len(), 1);
    assert_holds(
        &drafts[0].user,
        &["Risk awareness, at 4", "Act on this soon.", "It is as marked.", "Of its last 4 calls, 0 failed"],
    );
    let kept = user.json(&["prompts", "show", "receivables"]);
    for (path, expected) in [
        ("/parent", json!(1)),
        ("/dimension", json!("risk_awareness")),
        ("/amendment", json!(LESSON)),
        ("/cause", json!("Risk awareness averaged 4 over 3 scores, under 6.0.")),
        ("/events/1/gains/3", json!({"dimension": "risk_awareness", "mean": 4.0, "interval": [3.35, 4.65]})),
        ("/scores/0/count", json!(4)),
    ] {
        assert_eq!(kept.pointer(path), Some(&expected), "{path}");
    }
    assert_eq!(user.json(&["runs", "show"])["model"]["prompts"]["receivables"], 2);
    assert_holds(&user.reads(&["prompts", "diff", "receivables"]), &[&format!("+- {LESSON}")]);
    assert_holds(&user.reads(&["analyze", "books", "--llm", "gemini", "--show-prompts"]), &[LESSON]);

    user.reads(&["prompts", "rollback", "receivables", "--by", "the controller"]);
    user.analyzes(&GEMINI);
    assert!(mock.calls().iter().all(|call| !call.system.contains(LESSON)));
    assert_holds(
        &user.reads(&["prompts", "show", "receivables", "2"]),
        &["Now rolled back (the controller)"],
    );
}

#[test]
fn an_amendment_that_harms_is_rolled_back_and_not_tried_again() {
    let mut user = User::with_books(&[]);
    let _mock = Mock::serve(&mut user, scripted(2));
    assert_eq!(runs(&user, 7), ["", "", "trial", "trial", "trial", "rolled_back", "rolled_back trial"]);
    let next = user.json(&["prompts", "show", "receivables"]);
    assert_eq!((&next["parent"], &next["author"]), (&json!(1), &json!("rules")));
}

#[test]
fn an_invented_figure_ends_a_trial_and_an_outage_only_delays_it() {
    type Mishap = fn(&Call) -> Answer;
    let table: [(Mishap, [&str; 3]); 3] = [
        (
            |call| Answer::Json(call.fitting("It frees $9,999,999.", 1)),
            ["rolled_back", "rolled_back trial", "rolled_back trial"],
        ),
        (|_| Answer::Json(json!({})), ["rolled_back", "rolled_back trial", "rolled_back trial"]),
        (|_| Answer::Status(400), ["trial", "trial", "kept"]),
    ];
    for (mishap, expected) in table {
        let (mut user, is_amiss) = (User::with_books(&[]), Arc::new(AtomicBool::new(false)));
        let switch = is_amiss.clone();
        let _mock = Mock::serve(&mut user, move |call| {
            let is_hit = switch.load(Ordering::SeqCst) && call.system.contains(LESSON);
            if is_hit { mishap(call) } else { scripted(8)(call) }
        });
        runs(&user, 4);
        is_amiss.store(true, Ordering::SeqCst);
        let amiss = runs(&user, 1);
        is_amiss.store(false, Ordering::SeqCst);
        assert_eq!([amiss, runs(&user, 2)].concat(), expected);
    }
}

#[test]
fn a_rollback_during_a_run_stands() {
    // The sixth run would keep the amendment, and the seventh would draft another on top of it.
    for (earlier_runs, moment) in [(5, "recommendation_a"), (6, "receivables")] {
        let (mut user, rollback) = (User::with_books(&[]), Arc::new(Mutex::new(None::<Command>)));
        let pending = rollback.clone();
        let _mock = Mock::serve(&mut user, move |call| {
            if let Some(mut command) = pending.lock().unwrap().take_if(|_| call.wants(moment)) {
                command.output().unwrap();
            }
            scripted(5)(call)
        });
        runs(&user, earlier_runs);
        *rollback.lock().unwrap() = Some(user.command(&["prompts", "rollback", "receivables"]));
        let report = user.analyzes(&GEMINI);
        let mut codes = column(&report["findings"], "code");
        codes.retain(|code| code.starts_with("prompt_"));
        assert_eq!((codes, statuses(&user).join(" ")), (vec!["prompt_changed"], "rolled_back".to_owned()));
    }
}

#[test]
fn fifty_runs_of_noise_about_seven_change_nothing() {
    let (mut user, run) = (User::with_books(&[]), Arc::new(AtomicU64::new(0)));
    let seed = run.clone();
    // From 5 to 9 with a standard deviation of one: four coins, seeded by the run and the advice.
    let marks = move |part: &str| {
        let mix = |hash: u64, byte: u8| {
            (hash ^ u64::from(byte)).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29)
        };
        let coins = part.bytes().fold(seed.load(Ordering::SeqCst), mix);
        [0, 4, 8, 12].map(|shift| 5 + i64::from((coins >> shift & 15).count_ones()))
    };
    let _mock = Mock::serve(
        &mut user,
        move |call| if call.is_to_judge() { call.judged(&marks) } else { call.plainly() },
    );
    let mut fives = 0;
    for _ in 0..50 {
        run.fetch_add(1, Ordering::SeqCst);
        fives += each(&user.analyzes(&GEMINI)["recommendations"])
            .filter(|it| it["score"]["relevance"] == 5)
            .count();
    }
    assert!(fives > 5, "the noise must reach under the pass mark");
    assert_eq!(statuses(&user), [""; 0]);
}

#[test]
fn with_approval_on_an_amendment_waits_for_a_person() {
    let mut user = User::with_books(&[(
        "company.toml",
        &format!("{COMPANY}[learning]\nneeds_approval = true\nleast_scores = 2"),
    )]);
    let mock = Mock::serve(&mut user, scripted(8));
    assert_eq!(runs(&user, 4), ["", "proposed", "proposed", "proposed"]);
    assert!(mock.calls().iter().all(|call| !call.system.contains(LESSON)));
    user.reads(&["prompts", "approve", "receivables"]);
    assert_eq!(runs(&user, 3), ["trial", "trial", "kept"]);
    assert_holds(&user.run(&["prompts", "approve", "receivables"]).err, &["No amendment"]);
}

#[test]
fn typed_text_and_calibration_teach_nothing() {
    let mut user = User::with_books(&[]);
    let mock =
        Mock::serve(
            &mut user,
            |call| if call.is_to_judge() { call.judged(|_| [2; 4]) } else { call.plainly() },
        );
    user.analyzes(&GEMINI);
    for _ in 0..3 {
        user.json(&["evaluate", "--text", "Do better.", "--agent", "receivables", "--llm", "gemini"]);
        user.json(&["evaluate", "latest", "--llm", "gemini"]);
    }
    user.json(&["judge", "calibrate", "--llm", "gemini"]);
    assert_eq!(runs(&user, 1), [""]);
    mock.calls();
    let report = user.analyzes(&GEMINI);
    assert_eq!((statuses(&user).len(), mock.calls().len()), (4, 15), "one call drafts all four");
    assert!(column(&report["findings"], "code").contains(&"prompt_amended"));
}

#[test]
fn an_experiment_compares_blind_on_cases_that_did_not_prompt_the_amendment() {
    for (taught, later_weeks, conclusion) in
        [(8, 5, "better"), (2, 5, "worse"), (4, 5, "not_enough_evidence"), (8, 4, "not_enough_evidence")]
    {
        let mut user = User::with_books(&[]);
        let mock = Mock::serve(&mut user, scripted(taught));
        runs(&user, 3);
        (1..=later_weeks).for_each(|day| drop(user.analyzes(&["--as-of", &format!("2026-04-0{day}")])));
        mock.calls();
        let planned = user.json(&["prompts", "experiment", "receivables", "--dry-run"]);
        assert_eq!(planned, json!({"cases": later_weeks, "calls": 6 * later_weeks}));

        let done = user.run(&["prompts", "experiment", "receivables", "--llm", "gemini", "--json"]);
        let (experiment, calls): (Value, _) = (serde_json::from_str(&done.out).unwrap(), mock.calls());
        assert_holds(&done.err.replace('\n', " "), &[&format!("takes {} model calls", calls.len())]);
        assert_eq!(
            (&experiment["conclusion"], &experiment["gains"][3]["mean"]),
            (&json!(conclusion), &json!(taught as f64 - 4.0))
        );
        assert_eq!(
            column(&experiment["left_out"], "reason"),
            ["The books of 31 Mar 2026 prompted version 2."; 3]
        );
        assert!(
            calls
                .iter()
                .filter(|call| call.is_to_judge())
                .all(|call| !call.body.to_string().contains(LESSON))
        );
        assert_eq!(statuses(&user), ["trial"]);
        assert_eq!(user.json(&["prompts", "show", "receivables"])["experiments"][0], experiment);
    }
}

#[test]
fn an_experiment_whose_calls_fail_is_an_error() {
    let mut user = User::with_books(&[]);
    let _mock = Mock::serve(&mut user, scripted(8));
    runs(&user, 3);
    user.analyzes(&["--as-of", "2026-04-07"]);
    let outages: [fn(&Call) -> Answer; 3] = [
        |_| Answer::Status(402),
        |_| Answer::Json(json!({})),
        |call| if call.is_to_judge() { Answer::Status(402) } else { call.plainly() },
    ];
    for outage in outages {
        let _down = Mock::serve(&mut user, outage);
        let done = user.run(&["prompts", "experiment", "receivables", "--llm", "gemini"]);
        assert_eq!((done.status, done.out.as_str()), (Some(1), ""));
        assert_holds(&done.err, &["could compare nothing"]);
    }
}
