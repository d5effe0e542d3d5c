//! Questions, with the rules and with a model.

use serde_json::json;

use crate::mock::{Answer, Mock};
use crate::user::{COMPANY, User, assert_holds, column};

fn user() -> User {
    let user = User::with_books(&[
        ("company.toml", &format!("{COMPANY}schedule_is_complete = true\n")),
        ("schedule.csv", "name,amount,date,category\nHaldrick press,-900000,2026-06-16,capex\n"),
    ]);
    user.analyzes(&[]);
    user
}

#[test]
fn the_rules_answer_from_the_whole_run_and_follow_on() {
    let user = user();
    for (question, words) in [
        (
            "Do we have enough cash for the next 13 weeks?",
            &["No. Cash is lowest on", "Taken as: Does cash stay"][..],
        ),
        ("and until 31 May?", &["Yes.", "to 31 May 2026"]),
        ("Why?", &["What takes cash to its lowest", "to 31 May 2026"]),
        ("Who is most overdue?", &["Alder Tools Ltd has the most overdue: $90,000"]),
        ("What is our DSO?", &["DSO is 60", "wco explain latest ccc.dso"]),
        ("What if Birch Marine defaults?", &["Cash would be lowest", "Without that"]),
        ("What is the plan?", &["The plan has"]),
        ("Why did DSO move?", &["no earlier run"]),
    ] {
        assert_holds(&user.reads(&["ask", question]), words);
    }
}

#[test]
fn a_model_takes_several_steps_sees_no_name_and_is_traced() {
    let mut user = user();
    let mock = Mock::serve(&mut user, |call| {
        Answer::Json(match () {
            () if call.wants("topics") => json!({"follows_on": "no", "topics": ["enough"]}),
            () if call.wants("more") => {
                json!({"more": ["why_lowest", "most_overdue"], "explanation": "", "claims": []})
            }
            () => {
                let line = call.user.lines().find(|it| it.contains("largest payments")).unwrap();
                json!({"explanation": format!("One payment does it. {}", line.split(' ').next().unwrap()), "claims": []})
            }
        })
    });
    let answer = user.json(&["ask", "Will the Haldrick press sink us?", "--llm", "gemini"]);
    assert_eq!(column(&answer["queries"], "ask"), ["enough", "why_lowest", "ranking"]);
    assert!(answer["verdict"].as_str().unwrap().starts_with("No."));
    assert_holds(
        answer["explanation"].as_str().unwrap(),
        &["One payment does it.", "Haldrick press ($900,000 on 16 Jun)"],
    );
    let calls = mock.calls();
    assert!(
        calls.len() == 3
            && calls.iter().all(|it| !it.user.contains("Haldrick") && !it.user.contains("Alder")),
        "{calls:#?}"
    );
    assert_holds(&user.reads(&["trace", "question"]), &["ask.choose", "ask.explain"]);
}

#[test]
fn a_small_payment_of_the_payroll_category_does_not_answer_for_the_wages() {
    let schedule =
        "name,amount,date,category\nPension,-100,2026-04-03,payroll\nWages,-900000,2026-04-10,payroll\n";
    let user = User::with_books(&[("schedule.csv", schedule)]);
    user.analyzes(&[]);
    let verdict = user.json(&["ask", "Can we make payroll?"])["verdict"].to_string();
    assert!(verdict.starts_with("\"No.") && verdict.contains("$900,000"), "{verdict}");
}
