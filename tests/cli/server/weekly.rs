//! The weekly loop through the API and its pages.

use std::fs;

use serde_json::json;

use super::{Caller, Server, postgres};
use crate::user::{User, assert_holds, column};
use crate::weekly::{first_monday, second_monday};

fn run_folder(server: &Server, caller: &Caller, user: &User) -> String {
    for file in fs::read_dir(user.path("books")).unwrap().map(Result::unwrap) {
        let route = format!("PUT /api/books/files/{}", file.file_name().to_str().unwrap());
        server.send(caller, &route, fs::read(file.path()).unwrap()).json();
    }
    server.run(caller, json!({}))["run"].as_str().unwrap().to_owned()
}

postgres::on_both!(two_mondays_on_a_server);

fn two_mondays_on_a_server(user: User) {
    two_mondays(&user);
}

fn two_mondays(user: &User) {
    let server = Server::start(user, &[]);
    let owner = server.set_up();
    let call = |route: &str, body| server.call(&owner, route, body);
    first_monday(user);
    run_folder(&server, &owner, user);
    assert_holds(&server.get(&owner, "/variance").text, &["no earlier forecast"]);
    let promise =
        |number| json!({"kind": "promise", "subject": number, "date": "2026-04-21", "reason": "<b>Rang</b>"});
    call("POST /api/overrides", promise("999")).refuses(422, "No open invoice is numbered 999");
    assert_eq!(call("POST /api/overrides", promise("1001")).json()["by"], "owner");
    let page = server.get(&owner, "/overrides").text;
    assert!(page.contains("Not in the forecast yet") && !page.contains("<b>Rang"));

    let first = run_folder(&server, &owner, user);
    let submitted = call(&format!("POST /api/runs/{first}/submit"), json!({})).json();
    assert_eq!(call(&format!("POST /api/runs/{first}/submit"), json!({})).json(), submitted);
    let sent = || server.get(&owner, &format!("/api/runs/{first}/workbook.xlsx?for=lender")).text;
    let as_sent = sent();

    second_monday(user);
    run_folder(&server, &owner, user);
    let unclassified = || {
        server.get(&owner, "/api/runs/latest/variance").json()["lines"].to_string().contains("ANALYSIS FEE")
    };
    assert!(unclassified());
    let rule =
        call("POST /api/rules", json!({"text": "analysis", "to": "scheduled", "item": "Bank charges"}))
            .json();
    assert!(!unclassified());
    call(&format!("DELETE /api/rules/{}", rule["id"].as_str().unwrap()), json!({})).json();
    assert!(unclassified());
    call("POST /api/comments", json!({"line": "open_receivables", "text": "Alder pays in May"})).json();
    assert_holds(&server.get(&owner, "/variance").text, &["Alder pays in May", "Alder Tools"]);
    assert_eq!(column(&server.get(&owner, "/api/overrides").json()["items"], "standing"), ["broken"]);
    assert!(sent() == as_sent);
}
