//! The benchmark in Phoenix's terms: one dataset of the companies, and an experiment for each adviser.

use serde_json::{Value, json};
use wco_report::{Benchmark, CompanyScore};

use crate::CollectorError;
use crate::experiment::{find_or_upload, id};
use crate::link::Link;

pub(crate) async fn publish(link: &Link, benchmark: &Benchmark) -> Result<String, CollectorError> {
    let companies = benchmark.advisers.iter().take(1).flat_map(|it| &it.companies);
    let companies: Value = companies.map(|it| json!({"company": it.company})).collect();
    let body = json!({"description": "Seeded companies, each with one planted trouble or none.", "inputs": companies, "metadata": companies});
    let name = format!("wco benchmark {}", benchmark.id.simple().to_string().split_off(24));
    let dataset = find_or_upload(link, &name, body).await?;
    let listing = link.get("the dataset", &["v1", "datasets", &dataset, "examples"], &[]).await?;
    let examples = listing["examples"].as_array().ok_or_else(|| link.not_phoenix())?;
    let mut ids = Vec::new();
    for adviser in &benchmark.advisers {
        let body = json!({"name": adviser.adviser, "repetitions": 1, "metadata": {"judge_agreement": adviser.judge_agreement}});
        let made =
            link.post("the experiment", &["v1", "datasets", &dataset, "experiments"], &[], &body).await?;
        let made = id(link, &made, "id")?;
        for score in &adviser.companies {
            let example = examples.iter().find(|it| it["metadata"]["company"] == score.company);
            add_run(link, &made, &id(link, example.unwrap_or(&Value::Null), "node_id")?, score).await?;
        }
        ids.push(made);
    }
    let query: Vec<_> = ids.iter().map(|id| ("experimentId", id.as_str())).collect();
    Ok(link.url(&["datasets", &dataset, "compare"], &query)?.into())
}

async fn add_run(
    link: &Link,
    experiment: &str,
    example: &str,
    score: &CompanyScore,
) -> Result<(), CollectorError> {
    let body = json!({"dataset_example_id": example, "output": score, "repetition_number": 1, "start_time": score.start, "end_time": score.end});
    let run = id(
        link,
        &link.post("a company", &["v1", "experiments", experiment, "runs"], &[], &body).await?,
        "id",
    )?;
    let marks = [
        ("trouble found", "CODE", score.found.map(f64::from)),
        ("false alarms", "CODE", Some(score.false_alarms as f64)),
        ("cash protected", "CODE", Some(score.cash_protected.to_f64())),
        ("advice by the model", "CODE", Some(score.advice_by_model as f64)),
        ("judge", "LLM", score.judge),
    ];
    for (name, by, mark) in marks.into_iter().filter(|it| it.2.is_some()) {
        let body = json!({"experiment_run_id": run, "name": name, "annotator_kind": by, "start_time": score.end, "end_time": score.end, "result": {"score": mark}});
        link.post("a score", &["v1", "experiment_evaluations"], &[], &body).await?;
    }
    Ok(())
}
