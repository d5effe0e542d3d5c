use serde_json::{Value, json};
use wco_report::Experiment;
use wiremock::matchers::path;
use wiremock::{Mock, MockServer, ResponseTemplate};

use super::collector;
use super::fixtures::{experiment, run};
use crate::CollectorError;

async fn phoenix(datasets: Value) -> MockServer {
    let server = MockServer::start().await;
    let examples = [2, 1].map(|n| json!({"node_id": format!("x{n}"), "metadata": {"run": run(n)}}));
    for (route, data) in [
        ("datasets", datasets),
        ("datasets/upload", json!({"dataset_id": "D"})),
        ("datasets/D/examples", json!({"examples": examples})),
        ("datasets/D/experiments", json!({"id": "E="})),
        ("experiments/E=/runs", json!({"id": "R"})),
        ("experiment_evaluations", json!({"id": "V"})),
    ] {
        let answer = ResponseTemplate::new(200).set_body_json(json!({"data": data}));
        Mock::given(path(format!("/v1/{route}"))).respond_with(answer).mount(&server).await;
    }
    server
}

/// One part of each body that was posted to a route.
async fn posted(server: &MockServer, route: &str, pointer: &str) -> Vec<Value> {
    let requests = server.received_requests().await.unwrap();
    let requests = requests.iter().filter(|request| request.url.path().ends_with(route));
    requests.map(|request| request.body_json::<Value>().unwrap().pointer(pointer).cloned().into()).collect()
}

#[tokio::test]
async fn each_version_becomes_an_experiment_on_one_dataset() {
    for (datasets, uploads) in [(json!([]), vec!["Acme 2"]), (json!([{"id": "D"}]), vec![])] {
        let server = phoenix(datasets).await;
        let url = collector(&server.uri()).publish(&experiment()).await.unwrap();
        assert_eq!(url, format!("{}/datasets/D/compare?experimentId=E%3D&experimentId=E%3D", server.uri()));
        assert_eq!(posted(&server, "upload", "/inputs/1/brief").await, uploads);
        let names = ["receivables v1 (baseline)", "receivables v2 (candidate)"];
        assert_eq!(posted(&server, "experiments", "/name").await, names);
        assert_eq!(posted(&server, "runs", "/dataset_example_id").await, ["x1", "x2", "x1", "x2"]);
        assert_eq!(posted(&server, "runs", "/output/advice/0").await[2..], ["Call Acme 1", "Call Acme 2"]);
        assert_eq!(posted(&server, "evaluations", "/result/score").await, [[1.0; 10], [7.5; 10]].concat());
    }
}

#[tokio::test]
async fn no_case_is_sent_to_a_server_that_is_not_phoenix() {
    let server = MockServer::start().await;
    let collector = collector(&server.uri());
    let empty = Experiment { cases: Vec::new(), ..experiment() };
    assert_eq!(collector.publish(&empty).await, Err(CollectorError::NoCases));
    assert_eq!(
        collector.publish(&experiment()).await,
        Err(CollectorError::NotPhoenix { location: server.uri() })
    );
    assert!(server.received_requests().await.unwrap().iter().all(|request| request.body.is_empty()));
}
