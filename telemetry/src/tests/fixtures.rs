//! A small run and a small experiment. All their private text has the word "Acme" in it.

use jiff::Timestamp;
use serde_json::{Value, json};
use tracing::info_span;
use wco_report::{Experiment, Trace};

use crate::{label, record};

pub fn clock() -> Timestamp {
    "2026-03-02T09:00:00Z".parse().unwrap()
}

pub async fn judged_run() -> Trace {
    let documents = json!([{"id": 7, "content": "Acme pays late", "score": 1.5}]);
    let reasons = json!({"relevance": "Acme matters", "actionability": "Acme is named",
        "financial_impact": "Acme owes most", "risk_awareness": "Acme may leave"});
    let scores = json!([{"key": "collect", "score": {"relevance": 8, "actionability": 6, "financial_impact": 4,
        "risk_awareness": 5, "overall": 5.8, "reasons": reasons, "judge": "j", "rubric": "1"}}]);
    let work = async {
        info_span!("receivables", kind = "AGENT", agent = "receivables", output = "Call Acme").in_scope(
            || {
                info_span!("notes", kind = "RETRIEVER", input = r#"["Acme"]"#, %documents);
                info_span!("grounding", kind = "GUARDRAIL", fault = "It names `Acme`.");
            },
        );
        info_span!(
            "payables",
            kind = "AGENT",
            agent = "payables",
            bills = 3_usize,
            late = true,
            odds = f64::NAN
        );
        info_span!("judge", kind = "EVALUATOR", agent = "receivables", %scores);
    };
    let ((), mut trace) = record("analyse", clock, work).await;
    label(&mut trace, "pumps", &[("run", "r1".to_owned())], None);
    trace
}

pub fn experiment() -> Experiment {
    let replay = |advice: Value, score: f64| {
        json!({"start": clock(), "end": clock(), "advice": advice, "scores": {"relevance": score,
            "actionability": score, "financial_impact": score, "risk_awareness": score, "overall": score}})
    };
    let case = |n: u8| {
        json!({"run": run(n), "as_of": "2026-03-02", "brief": format!("Acme {n}"),
            "baseline": replay(json!([]), 1.0), "candidate": replay(json!([format!("Call Acme {n}")]), 7.5)})
    };
    let experiment = json!({"id": run(9), "created_at": clock(), "company_id": "Pumps & Co/2",
        "agent": "receivables", "baseline": 1, "candidate": 2, "cases": [case(1), case(2)], "left_out": [],
        "gains": [], "conclusion": "not_enough_evidence", "model": null});
    serde_json::from_value(experiment).unwrap()
}

pub fn run(n: u8) -> String {
    format!("00000000-0000-7000-8000-00000000000{n}")
}
