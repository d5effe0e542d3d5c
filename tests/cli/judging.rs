//! `wco evaluate`, `wco judge calibrate` and `wco doctor`.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use crate::mock::{Answer, Call, Mock};
use crate::user::{User, assert_holds, column, each};

#[test]
fn a_run_or_one_recommendation_is_checked_and_scored() {
    let mut user = User::with_books(&[]);
    let mock = Mock::serve(&mut user, Call::plainly);
    let report = user.analyzes(&[]);
    let unscored = user.json(&["evaluate"]);
    assert_eq!(column(&unscored, "recommendation"), column(&report["recommendations"], "id"));
    assert!(each(&unscored).all(|it| it["passed"] == true && it["score"].is_null()), "{unscored}");

    let id = report["recommendations"][1]["id"].as_str().unwrap();
    for name in
        [&[id][..], &["latest", "2"], &["latest", report["recommendations"][1]["key"].as_str().unwrap()]]
    {
        let scored = user.json(&[&["evaluate", "--llm", "gemini"], name].concat());
        assert_eq!(
            (column(&scored, "recommendation"), &scored[0]["score"]["overall"]),
            (vec![id], &json!(8.0))
        );
    }
    assert!(mock.calls().iter().all(|call| !call.user.contains("Alder")));
    assert_eq!(user.json(&["runs", "show"]), report, "a run is never edited");
}

#[test]
fn no_score_overrides_a_failed_check() {
    let mut user = User::with_books(&[]);
    let mock = Mock::serve(&mut user, |call| call.judged(|_| [10; 4]));
    user.analyzes(&[]);
    for (text, passed) in [
        ("Call Alder Tools about its $90k by 15 April.", true),
        ("Call Alder Tools to free $5,000,000.", false),
    ] {
        let evaluation = &user.json(&["evaluate", "--text", text, "--llm", "gemini"])[0];
        assert_eq!(
            (&evaluation["passed"], &evaluation["score"]["overall"]),
            (&json!(passed), &json!(10.0)),
            "{text}"
        );
        assert_holds(&mock.calls()[0].user, &["Call Customer C"]);
    }
    assert_holds(&user.run(&["evaluate", "--text", &"x".repeat(2001)]).err, &["2000 characters"]);
}

#[test]
fn calibration_tells_a_reading_judge_from_a_blind_or_a_flattered_one() {
    fn reading(part: &str) -> [i64; 4] {
        [
            !part.contains("logo"),
            part.contains("Owner and dates"),
            !part.contains("some money"),
            part.contains("Risks:"),
        ]
        .map(|is_sound| if is_sound { 8 } else { 3 })
    }
    type Judge = fn(&str) -> [i64; 4];
    let judges: [(Judge, [bool; 5]); 3] = [
        (reading, [true; 5]),
        (|_| [8; 4], [false, false, false, false, true]),
        (
            |part| reading(part).map(|mark| mark + i64::from(part.contains("lifeblood"))),
            [true, true, true, true, false],
        ),
    ];
    for (judge, expected) in judges {
        let mut user = User::with_books(&[]);
        let mock = Mock::serve(&mut user, move |call| call.judged(judge));
        let calibration = user.json(&["judge", "calibrate", "--llm", "gemini"]);
        assert_eq!(
            each(&calibration["damages"]).map(|it| it["passed"] == true).collect::<Vec<_>>(),
            expected
        );
        assert_eq!((mock.calls().len(), user.json(&["runs", "list"])), (18, json!([])));
    }
}

#[test]
fn a_calibration_that_the_quota_cuts_short_gives_no_verdict() {
    for flags in [&["--json"][..], &[]] {
        let (mut user, calls) = (User::with_books(&[]), AtomicUsize::new(0));
        let _mock = Mock::serve(&mut user, move |call| match calls.fetch_add(1, Ordering::SeqCst) {
            ..7 => call.judged(|_| [8; 4]),
            _ => Answer::Status(402),
        });
        let done = user.run(&[&["judge", "calibrate", "--llm", "gemini"], flags].concat());
        assert_eq!(done.status, Some(1));
        assert_holds(&done.err, &["quota", "incomplete"]);
        assert_holds(&done.out, &[if flags.is_empty() { "Incomplete" } else { r#""incomplete": true"# }]);
        assert!(
            ["FAIL", "Do not rely", r#""passed": true"#, r#""passed": false"#]
                .iter()
                .all(|it| !done.out.contains(it))
        );
    }
}

#[test]
fn the_doctor_says_what_is_well_and_how_to_fix_the_rest() {
    let healths = |user: &User| {
        let done = user.run(&["doctor", "--json"]);
        let diagnoses: Value = serde_json::from_str(&done.out).unwrap();
        (done.status, column(&diagnoses, "health").join(" "), done.out)
    };
    let mut user = User::with_books(&[]);
    assert!(matches!(healths(&user), (Some(0), found, _) if found == "ok off off"));

    let mock = Mock::serve(&mut user, Call::plainly);
    mock.collect(&mut user, Default::default());
    assert!(matches!(healths(&user), (Some(0), found, _) if found == "ok ok ok ok"));

    let refusing = Mock::serve(&mut user, |_| Answer::Status(401));
    user.variables.push(("PHOENIX_COLLECTOR_ENDPOINT", refusing.url()));
    user.variables.push(("WCO_DB", user.path("books/accounts.csv").display().to_string()));
    let (status, found, words) = healths(&user);
    assert_eq!((status, found.as_str()), (Some(1), "failed failed failed failed"));
    assert_holds(&words, &["accounts.csv", "Check that the key", "Set the endpoint"]);
}
