//! Retries, repairs and records.

use std::time::Duration;

use tokio::time::{Instant, timeout};

use super::scripted::*;
use super::{AMPLE, request};
use crate::Attempt::{First, Repair, Retry};
use crate::Cause::*;
use crate::*;

#[tokio::test(start_paused = true)]
async fn a_bad_reply_gets_one_repair() {
    let cases: Vec<(Vec<Step>, &str, &[Attempt])> = vec![
        (vec![says(GOOD)], "8", &[First]),
        (vec![says("```json\n{\"score\": 4}\n```")], "4", &[First]),
        (vec![says("Here it is:\r\n```\r\n{\"score\": 4}\r\n```\r\nDone.")], "4", &[First]),
        (vec![says("")], "8", &[First, Repair]),
        (vec![says("```")], "8", &[First, Repair]),
        (vec![says(r#"{"score": 12}"#)], "8", &[First, Repair]),
        (vec![says(r#"{"score": 2, "more": 1}"#)], "8", &[First, Repair]),
        (vec![says(ODD)], "8", &[First, Repair]),
        (vec![says(ODD), fails(Unavailable)], "8", &[First, Repair, Retry]),
        (vec![says("no"), says("{}")], "model_bad_reply", &[First, Repair]),
        (vec![says("no"), fails(Quota)], "model_quota", &[First, Repair]),
        (vec![says("no"), says(ODD)], "7: It is odd.", &[First, Repair]),
        (vec![says(ODD), says(r#"{"score": 3}"#)], "3: It is odd.", &[First, Repair]),
        (vec![says(ODD), says("no")], "7: It is odd.", &[First, Repair]),
        (vec![says(ODD), fails(Quota)], "7: It is odd.", &[First, Repair]),
    ];
    for (steps, outcome, made) in cases {
        let session = session(steps.clone(), AMPLE);
        assert_eq!(ask(&session, Role::Adviser).await, outcome, "{steps:?}");
        assert_eq!(attempts(&session), made, "{steps:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_repair_says_what_was_wrong_and_leaves_the_instruction_alone() {
    for (reply, reason) in [("no", "not JSON"), (r#"{"score": 12}"#, "#/score"), (ODD, "It is odd.")] {
        let session = session(vec![says(reply)], AMPLE);
        ask(&session, Role::Adviser).await;
        let [first, repair] = &session.calls()[..] else { panic!("two calls") };
        assert!(first.fault.as_ref().unwrap().contains(reason));
        assert!(repair.user.starts_with("A plan.") && repair.user.contains(reason), "{}", repair.user);
        assert!(repair.user.contains(&format!("\n{reply}\n")));
        assert_eq!((&repair.system, &repair.fault), (&first.system, &None));
    }
}

#[tokio::test(start_paused = true)]
async fn only_passing_faults_are_retried() {
    let wait = |secs| {
        Err(ModelError { retry_after: Some(Duration::from_secs_f64(secs)), ..ModelError::new(RateLimit, "") })
    };
    // The steps, the outcome, the attempts made and the seconds spent waiting between them.
    let cases = [
        (vec![wait(0.5), fails(Unavailable), cut_off()], "8", 4, 2.5),
        (vec![wait(65_205.0)], "8", 2, 61.0),
        (vec![fails(Unavailable), fails(Timeout)], "8", 3, 2.0),
        (vec![fails(Unavailable); 9], "model_unavailable", 4, 7.0),
        (vec![fails(RateLimit); 9], "model_quota", 4, 70.0),
        (vec![cut_off(); 9], "model_bad_reply", 4, 7.0),
        (vec![fails(Timeout); 9], "model_timeout", 2, 1.0),
        (vec![fails(Unreachable); 9], "model_unavailable", 2, 1.0),
        (vec![cut_off(), cut_off(), fails(Timeout), fails(Unavailable)], "model_unavailable", 4, 4.0),
        (vec![fails(Quota)], "model_quota", 1, 0.0),
        (vec![fails(Key)], "model_key", 1, 0.0),
        (vec![fails(UnknownModel)], "model_unknown", 1, 0.0),
        (vec![fails(Refused)], "model_refused", 1, 0.0),
        (vec![fails(Blocked)], "model_blocked", 1, 0.0),
        (vec![fails(Garbled)], "model_bad_reply", 1, 0.0),
    ];
    for (steps, outcome, made, waited) in cases {
        let (session, started) = (session(steps.clone(), AMPLE), Instant::now());
        assert_eq!(ask(&session, Role::Adviser).await, outcome, "{steps:?}");
        assert_eq!(session.calls().len(), made, "{steps:?}");
        assert_eq!(started.elapsed().as_secs_f64() - made as f64, waited, "{steps:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_lasting_fault_stops_the_calls_that_would_meet_it() {
    // The adviser's steps, then the outcomes of its next call and of the judge's.
    let cases = [
        (vec![fails(Quota)], "model_quota", "8"),
        (vec![fails(UnknownModel)], "model_unknown", "8"),
        (vec![fails(Key)], "model_key", "model_key"),
        (vec![fails(Unreachable); 2], "model_unavailable", "model_unavailable"),
        (vec![fails(Timeout); 2], "model_timeout", "8"),
        (vec![cut_off(), fails(Timeout), fails(Timeout)], "8", "8"),
        (vec![fails(Blocked)], "8", "8"),
        (vec![fails(Refused)], "8", "8"),
    ];
    for (steps, adviser, judge) in cases {
        let session = session(steps.clone(), AMPLE);
        ask(&session, Role::Adviser).await;
        assert_eq!(ask(&session, Role::Adviser).await, adviser, "{steps:?}");
        assert_eq!(ask(&session, Role::Judge).await, judge, "{steps:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_waiting_retry_heeds_a_stop() {
    let session = session(vec![fails(RateLimit), fails(Quota)], AMPLE);
    tokio::join!(ask(&session, Role::Adviser), ask(&session, Role::Adviser));
    assert_eq!(attempts(&session), [First, First]);
}

#[tokio::test(start_paused = true)]
async fn a_cut_off_reply_is_recorded_in_full() {
    let session = session(vec![cut_off()], AMPLE);
    ask(&session, Role::Adviser).await;
    let expected = Call {
        label: "test.rate".into(),
        role: Role::Adviser,
        provider: "script".into(),
        model: "adviser".into(),
        model_version: Some("v1".into()),
        attempt: First,
        system: "Rate it.".into(),
        user: "A plan.".into(),
        schema: request("").schema.json().clone(),
        reply: Some(r#"{"sco"#.into()),
        fault: Some("The model adviser did not finish its reply. Run again, or choose another model.".into()),
        usage: Usage { input: 60, output: 30, thinking: 10 },
        elapsed: Duration::from_secs(1),
    };
    assert_eq!(session.calls()[0], expected);
}

#[tokio::test(start_paused = true)]
async fn a_cancelled_call_is_not_recorded_as_accepted() {
    let session = session(vec![], AMPLE);
    assert!(timeout(Duration::from_millis(1), ask(&session, Role::Judge)).await.is_err());
    assert!(session.calls()[0].fault.is_some());
}

#[tokio::test(start_paused = true)]
async fn a_rehearsal_sends_nothing() {
    let session = Session::rehearsal(model("adviser", vec![]), model("judge", vec![]));
    assert_eq!(ask(&session, Role::Judge).await, "rehearsal");
    assert_eq!(session.rehearsed(), [session.model(Role::Judge).outgoing(&request("A plan."))]);
    assert_eq!(session.calls(), []);
}
