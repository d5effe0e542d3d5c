//! An experiment in Phoenix's terms: a dataset, and for each version an experiment with scored runs.

use serde_json::{Value, json};
use wco_report::{Dimension, Experiment, Replay};

use crate::CollectorError;
use crate::annotations::score_name;
use crate::link::Link;

pub(crate) async fn publish(link: &Link, experiment: &Experiment) -> Result<String, CollectorError> {
    let dataset = dataset(link, experiment).await?;
    let listing = link.get("the dataset", &["v1", "datasets", &dataset, "examples"], &[]).await?;
    let examples = listing["examples"].as_array().ok_or_else(|| link.not_phoenix())?;
    let mut cases = Vec::new();
    for case in &experiment.cases {
        let example = examples.iter().find(|example| example["metadata"]["run"] == json!(case.run));
        cases.push((id(link, example.unwrap_or(&Value::Null), "node_id")?, case));
    }

    let mut ids = Vec::new();
    for (version, is_candidate) in [(experiment.baseline, false), (experiment.candidate, true)] {
        let side = if is_candidate { "candidate" } else { "baseline" };
        let mut metadata =
            json!({"experiment": experiment.id, "version": version, "model": experiment.model});
        if is_candidate {
            metadata["gains"] = json!(experiment.gains);
            metadata["conclusion"] = json!(experiment.conclusion);
        }
        let name = format!("{} v{version} ({side})", experiment.agent.key());
        let body = json!({"name": name, "repetitions": 1, "metadata": metadata});
        let made =
            link.post("the experiment", &["v1", "datasets", &dataset, "experiments"], &[], &body).await?;
        let made = id(link, &made, "id")?;
        for (example, case) in &cases {
            add_run(link, &made, example, if is_candidate { &case.candidate } else { &case.baseline })
                .await?;
        }
        ids.push(made);
    }
    let query: Vec<_> = ids.iter().map(|id| ("experimentId", id.as_str())).collect();
    Ok(link.url(&["datasets", &dataset, "compare"], &query)?.into())
}

/// The id of the experiment's dataset, which an interrupted attempt may have made already.
async fn dataset(link: &Link, experiment: &Experiment) -> Result<String, CollectorError> {
    let Experiment { company_id, agent, baseline, candidate, cases, .. } = experiment;
    let short_id = experiment.id.simple().to_string().split_off(24);
    let name = format!("{company_id} {} v{baseline} and v{candidate} {short_id}", agent.key());
    let body = json!({
        "description": format!("Stored runs, replayed under two versions of the {} prompt.", agent.key()),
        "inputs": cases.iter().map(|case| json!({"as_of": case.as_of, "brief": case.brief})).collect::<Value>(),
        "metadata": cases.iter().map(|case| json!({"run": case.run})).collect::<Value>(),
    });
    find_or_upload(link, &name, body).await
}

pub(crate) async fn find_or_upload(
    link: &Link,
    name: &str,
    mut body: Value,
) -> Result<String, CollectorError> {
    // This also shows whether the server is Phoenix, before any case is sent to it.
    let found = link.get("the dataset", &["v1", "datasets"], &[("name", name)]).await?;
    if let Some(dataset) = found.as_array().ok_or_else(|| link.not_phoenix())?.first() {
        return id(link, dataset, "id");
    }
    (body["action"], body["name"]) = ("create".into(), name.into());
    let made = link.post("the dataset", &["v1", "datasets", "upload"], &[("sync", "true")], &body).await?;
    id(link, &made, "dataset_id")
}

async fn add_run(
    link: &Link,
    experiment: &str,
    example: &str,
    replay: &Replay,
) -> Result<(), CollectorError> {
    let body = json!({
        "dataset_example_id": example,
        "output": {"advice": replay.advice},
        "repetition_number": 1,
        "start_time": replay.start,
        "end_time": replay.end,
    });
    let run = link.post("a replay", &["v1", "experiments", experiment, "runs"], &[], &body).await?;
    let run = id(link, &run, "id")?;
    for dimension in Dimension::and_total() {
        let body = json!({
            "experiment_run_id": run,
            "name": score_name(dimension),
            // With no advice, the code checks set the scores.
            "annotator_kind": if replay.advice.is_empty() { "CODE" } else { "LLM" },
            "start_time": replay.end,
            "end_time": replay.end,
            "result": {"score": replay.scores.of(dimension)},
        });
        link.post("a score", &["v1", "experiment_evaluations"], &[], &body).await?;
    }
    Ok(())
}

pub(crate) fn id(link: &Link, record: &Value, field: &str) -> Result<String, CollectorError> {
    record[field].as_str().map(str::to_owned).ok_or_else(|| link.not_phoenix())
}
