use super::{KEY, from};

/// Takes `NAME=value` settings, and gives the traces' URL and the headers, or the error.
fn check(settings: &[&str], expected: &str) {
    let variables: Vec<_> = settings.iter().map(|setting| setting.split_once('=').unwrap()).collect();
    let outcome = from(&variables);
    assert!(!format!("{outcome:?}").contains(KEY));
    let found = match outcome {
        Ok(None) => "none".to_owned(),
        Ok(Some(collector)) => {
            let headers =
                collector.headers.iter().map(|(name, value)| format!(" {name}={}", value.to_str().unwrap()));
            format!("{}{}", collector.traces, headers.collect::<String>())
        }
        Err(error) => error.to_string().split(['.', ',']).next().unwrap().to_owned(),
    };
    assert_eq!(found, expected);
}

const PHOENIX: &str = "PHOENIX_COLLECTOR_ENDPOINT=http://localhost:6006";
const OTLP: &str = "OTEL_EXPORTER_OTLP_ENDPOINT=http://localhost:4318/";
const HEADERS: &str = "OTEL_EXPORTER_OTLP_HEADERS=X-Key = a%20secret-7f3a== ,";

#[test]
fn the_endpoint_is_found() {
    check(&["PHOENIX_API_KEY=k", "PHOENIX_COLLECTOR_ENDPOINT= "], "none");
    check(&[OTLP], "http://localhost:4318/v1/traces");
    check(&[OTLP, "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT=http://localhost/in"], "http://localhost/in");
    check(
        &["PHOENIX_COLLECTOR_ENDPOINT=https://localhost/s/a/v1/traces/"],
        "https://localhost/s/a/v1/traces",
    );
}

#[test]
fn headers_go_to_the_server_they_are_meant_for() {
    check(
        &[PHOENIX, "PHOENIX_API_KEY=secret-7f3a\n"],
        "http://localhost:6006/v1/traces authorization=Bearer secret-7f3a",
    );
    check(&[PHOENIX, HEADERS], "http://localhost:6006/v1/traces x-key=a secret-7f3a==");
    check(&[PHOENIX, OTLP, HEADERS], "http://localhost:6006/v1/traces");
    check(
        &[OTLP, HEADERS, "OTEL_EXPORTER_OTLP_TRACES_HEADERS=a=1,b=2"],
        "http://localhost:4318/v1/traces a=1 b=2",
    );
}

#[test]
fn a_bad_value_is_named_and_not_repeated() {
    check(&["PHOENIX_COLLECTOR_ENDPOINT=localhost:6006"], "PHOENIX_COLLECTOR_ENDPOINT is not a web address");
    check(
        &["OTEL_EXPORTER_OTLP_ENDPOINT=http://a:secret-7f3a@localhost"],
        "OTEL_EXPORTER_OTLP_ENDPOINT holds a user name",
    );
    check(&[OTLP, "OTEL_EXPORTER_OTLP_HEADERS=secret-7f3a"], "OTEL_EXPORTER_OTLP_HEADERS could not be read");
    check(
        &[PHOENIX, "PHOENIX_API_KEY=secret-7f3a x"],
        "PHOENIX_API_KEY holds a space or a character that no key has",
    );
}
