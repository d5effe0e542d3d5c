//! `wco rates`, against loopback mocks of the ECB and FRED.

use serde_json::json;
use tokio::runtime::Runtime;
use wiremock::matchers::{path_regex, query_param};
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::user::{COMPANY, User, assert_holds, column};

const KEY: &str = "fred-key-90f1";
const HISTORY: &str = "<gesmes:Envelope xmlns:gesmes='urn:g'><gesmes:subject>Rates</gesmes:subject><Cube>
    <Cube time='2026-04-01'><Cube currency='USD' rate='9'/></Cube>
    <Cube time='2026-03-30'><Cube currency='USD' rate='1.25'/><Cube currency='GBP' rate='0.80'/><Cube currency='ZZZ' rate='N/A'/></Cube>
    <Cube time='2026-03-27'><Cube currency='USD' rate='8'/></Cube></Cube></gesmes:Envelope>";

#[test]
fn rates_reach_the_books_and_the_facts_and_go_stale() {
    let company = |series| format!("{COMPANY}[interest]\nseries = '{series}'\nspread = 0.03\n");
    let accounts = "account,balance,currency\nMain,100,USD\nLondon,1000,GBP\n";
    let mut user = User::with_books(&[("company.toml", &company("SOFR")), ("accounts.csv", accounts)]);
    let runtime = Runtime::new().unwrap();
    let server = runtime.block_on(MockServer::builder().start());
    let days = json!({"observations": [{"date": "2026-03-30", "value": "4.31"}, {"date": "2026-03-31", "value": "."}]});
    let refusal = json!({"error_code": 400, "error_message": format!("No such series for {KEY}")});
    for mock in [
        Mock::given(path_regex("^/eurofxref-hist"))
            .respond_with(ResponseTemplate::new(200).set_body_string(HISTORY)),
        Mock::given(query_param("series_id", "SOFR"))
            .and(query_param("api_key", KEY))
            .respond_with(ResponseTemplate::new(200).set_body_json(days)),
        Mock::given(query_param("series_id", "NONE"))
            .respond_with(ResponseTemplate::new(400).set_body_json(refusal)),
    ] {
        runtime.block_on(mock.mount(&server));
    }
    user.variables.extend([("WCO_ECB_URL", server.uri()), ("WCO_FRED_URL", server.uri())]);
    assert_holds(&user.run(&["analyze", "books"]).err, &["follows SOFR", "no rate on or before"]);
    assert_holds(&user.run(&["rates", "books"]).err, &["Set FRED_API_KEY"]);
    user.variables.push(("FRED_API_KEY", KEY.to_owned()));
    for _ in 0..2 {
        user.reads(&["rates", "books"]);
    }
    let kept = std::fs::read_to_string(user.path("books/rates.csv")).unwrap();
    assert_eq!(
        kept,
        "\u{feff}date,currency,rate,source\n2026-03-30,GBP,1.5625,ECB\n2026-03-30,EUR,1.25,ECB\n"
    );

    let report = user.analyzes(&[]);
    assert!(
        report["forecast"]["opening_cash"] == "1662.50"
            && !column(&report["findings"], "code").contains(&"old_rates")
    );
    assert_holds(&user.json(&["explain", "latest", "rate.cost_of_capital"]).to_string(), &["0.073", "SOFR"]);
    assert_holds(&user.reads(&["explain", "latest", "rate.gbp"]), &["$1,562.50", "30 Mar 2026"]);
    assert_holds(
        &user.analyzes(&["--as-of", "2026-04-10"])["findings"].to_string(),
        &["GBP of 30 Mar 2026 and SOFR of 30 Mar 2026"],
    );
    assert_holds(
        &user.run(&["rates", "books", "--as-of", "2026-04-20"]).err,
        &["no rate for SOFR in the 10 days"],
    );

    user.write("books/company.toml", &company("SOFR").replace("USD", "AED"));
    assert_holds(&user.reads(&["rates", "books"]), &["FRED", "does not list AED"]);
    user.write("books/company.toml", &company("NONE"));
    let said = user.run(&["rates", "books"]).err;
    assert!(said.contains("No such series") && !said.contains(KEY), "{said}");
}
