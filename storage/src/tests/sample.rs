//! A small run with something in every table.

use serde_json::{from_value, json};
use wco_ledger::{Sector, SourceFile};
use wco_report::{
    Attempt, ExpectedFlows, Inventory, ModelCall, Payables, Receivables, Report, Tokens, Worklist,
};

use crate::NewRun;

static NOTHING_LEARNED: crate::Learned =
    crate::Learned { cases: Vec::new(), amendments: Vec::new(), events: Vec::new() };

#[derive(Clone)]
pub struct Sample {
    pub report: Report,
    pub files: Vec<SourceFile>,
    pub skip_bad_rows: bool,
    pub flows: Vec<ExpectedFlows>,
    pub calls: Vec<ModelCall>,
}

impl Sample {
    /// A higher number is a later run.
    pub fn new(company: &str, number: u8) -> Sample {
        let file = |name: &str, bytes: &[u8]| SourceFile { name: name.to_owned(), bytes: bytes.to_vec() };
        let flows = json!([{
            "line": "open_receivables", "name": "Müller & Söhne", "basis": "promised",
            "origin": {"file": "receivables.csv", "line": 2, "currency": "EUR", "open": "10.50"},
            "flows": [["2026-04-02", "10.50"]],
        }]);
        Sample {
            report: report(company, number),
            files: vec![file("receivables.csv", b"invoice\r\n\xff\x00"), file("empty.csv", b"")],
            skip_bad_rows: true,
            flows: from_value(flows).unwrap(),
            calls: vec![call(Attempt::First, None), call(Attempt::Repair, Some("{\"pick\": \"$1 \0\"}"))],
        }
    }

    pub fn run(&self) -> NewRun<'_> {
        let Sample { report, files, skip_bad_rows, flows, calls } = self;
        NewRun {
            report,
            files: Box::leak(Box::new(crate::PackedFiles::of(files).unwrap())),
            books: None,
            skip_bad_rows: *skip_bad_rows,
            flows,
            calls,
            learned: &NOTHING_LEARNED,
        }
    }
}

fn report(company: &str, number: u8) -> Report {
    let run = format!("019d0000-0000-7000-8000-00000000ab{number:02x}");
    let advice = json!({
        "id": format!("{run}.1"), "key": "chase", "agent": "cash_flow", "author": "model", "state": "EXPLORING",
        "title": "Chase O'Neil'); --", "text": "Call.", "owner": "Controller", "confidence": "high",
        "start": "2026-04-01", "complete": "2026-04-15",
        "cash_released": "1200.10", "annual_profit": "96.00", "one_off_profit": "-3.50",
        "assumptions": [], "risks": [], "inquiries": [], "evidence": [], "worklist": Worklist::default(),
        "score": {
            "relevance": 8, "actionability": 7, "financial_impact": 9, "risk_awareness": 6, "overall": 7.55,
            "reasons": {"relevance": "r", "actionability": "a", "financial_impact": "f", "risk_awareness": "k"},
            "judge": "judge-1", "rubric": "v1",
        },
    });
    let forecast = json!({
        "minimum_cash": "0", "weeks": [], "daily_cash": [], "risk_weeks": [], "collection_odds": [], "method": [],
        "timing": [],
        "lowest": {"date": "2026-05-01", "cash": "-999999999999999.99"},
    });
    let roadmap = json!({
        "cash_released": "1200.10", "annual_profit": "96.00", "one_off_profit": "-3.50",
        "steps": [], "daily_cash": [], "risk_weeks": [],
    });
    from_value(json!({
        "run": run, "created_at": format!("2026-04-01T08:00:00.{number:09}Z"), "as_of": "2026-03-31",
        "company": "Example Mfg", "company_id": company, "currency": "USD",
        "demo": false, "incomplete": true, "saved": true,
        "ccc": {"dso": 59.7, "dio": 0.1 + 0.2, "ccc": 73.0}, "benchmark": Sector::Steel.benchmark(),
        "receivables": Receivables::default(), "payables": Payables::default(), "inventory": Inventory::default(),
        "forecast": forecast, "recommendations": [advice], "roadmap": roadmap, "findings": [], "facts": [],
        "model": {"provider": "gemini", "adviser": "a-1", "judge": "judge-1", "calls": 2, "tokens": Tokens::default()},
    }))
    .unwrap()
}

fn call(attempt: Attempt, reply: Option<&str>) -> ModelCall {
    ModelCall {
        label: "receivables.expand".into(),
        attempt,
        provider: "gemini".into(),
        model: "a-1".into(),
        model_version: reply.map(|_| "001".into()),
        system: "Advise.".into(),
        user: "Facts.".into(),
        schema: "{}".into(),
        reply: reply.map(Into::into),
        fault: reply.is_none().then(|| "timed out".into()),
        tokens: Tokens { input: 1, output: 2, thinking: 3, total: u64::MAX },
        milliseconds: 450,
    }
}
