//! The budget and the size of a request.

use std::sync::Arc;

use tokio::task::JoinSet;

use super::scripted::*;
use super::{AMPLE, request};
use crate::Attempt::{First, Repair};
use crate::*;

#[tokio::test(start_paused = true)]
async fn concurrent_callers_share_the_budget() {
    // The budget and steps for ten callers of a hundred tokens each, then the attempts and good replies.
    let cases = [
        (Budget { calls: 3, ..AMPLE }, vec![], 3, 3),
        (Budget { retries: 4, ..AMPLE }, vec![fails(Cause::Unavailable); 10], 14, 4),
        (Budget { retries: 4, ..AMPLE }, [vec![says(ODD); 3], vec![cut_off(); 7]].concat(), 14, 4),
        (Budget { tokens: 250, ..AMPLE }, vec![], 2, 2),
    ];
    for (budget, steps, made, good) in cases {
        let session = Arc::new(session(steps, budget));
        let callers: JoinSet<String> = (0..10)
            .map(|_| Arc::clone(&session))
            .map(|session| async move { ask_for(&session, Role::Adviser, request(&"x".repeat(398))).await })
            .collect();
        let outcomes = callers.join_all().await;
        assert_eq!(session.calls().len(), made, "{budget:?}");
        assert_eq!(outcomes.iter().filter(|outcome| *outcome == "8").count(), good, "{budget:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn tokens_count_whenever_the_model_worked() {
    let uncounted = Ok(Reply { text: GOOD.into(), ..Reply::default() });
    let vast = Ok(Reply { usage: Usage { input: u64::MAX, output: 1, thinking: 1 }, ..Reply::default() });
    let cases = [
        (cut_off(), "model_budget"),
        (says("no"), "model_budget"),
        (fails(Cause::Timeout), "model_budget"),
        (uncounted, "model_budget"),
        (vast, "model_budget"),
        (fails(Cause::Unavailable), "8"),
    ];
    for (step, next) in cases {
        let session = session(vec![step.clone()], Budget { retries: 0, tokens: 150, ..AMPLE });
        let hundred_tokens = request(&"x".repeat(398));
        ask_for(&session, Role::Adviser, hundred_tokens.clone()).await;
        assert_eq!(ask_for(&session, Role::Judge, hundred_tokens).await, next, "{step:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn with_no_retries_left_the_first_fault_is_reported() {
    let cases = [
        (says(ODD), "7: It is odd."),
        (says("no"), "model_bad_reply"),
        (fails(Cause::RateLimit), "model_quota"),
    ];
    for (step, outcome) in cases {
        let session = session(vec![step], Budget { retries: 0, ..AMPLE });
        assert_eq!(ask(&session, Role::Adviser).await, outcome);
    }
}

#[tokio::test(start_paused = true)]
async fn no_request_or_repair_is_over_the_size_limit() {
    // The scripted body is the user's text between two quotes.
    let full = MAX_REQUEST_CHARS - 2;
    let cases: [(String, Step, &str, &[Attempt]); 6] = [
        ("é".repeat(full), says(GOOD), "8", &[First]),
        ("x".repeat(full + 1), says(GOOD), "model_request", &[]),
        ("\n".repeat(full / 2 + 1), says(GOOD), "model_request", &[]),
        ("x".repeat(full - 300), says(&"y".repeat(300)), "8", &[First, Repair]),
        ("x".into(), says(&"y".repeat(full)), "8", &[First, Repair]),
        ("x".repeat(full), says(ODD), "7: It is odd.", &[First]),
    ];
    for (user, step, outcome, made) in cases {
        let session = session(vec![step], AMPLE);
        assert_eq!(ask_for(&session, Role::Adviser, request(&user)).await, outcome);
        assert_eq!(attempts(&session), made);
        assert!(session.calls().iter().all(|call| call.user.chars().count() <= full));
    }
}

#[tokio::test(start_paused = true)]
async fn a_schema_that_nothing_fits_is_not_sent() {
    let session = session(vec![], AMPLE);
    let schema = Schema::object([("score", Schema::integer(2, 1))]);
    assert_eq!(ask_for(&session, Role::Adviser, Request { schema, ..request("") }).await, "model_request");
    assert_eq!(session.calls(), []);
}
