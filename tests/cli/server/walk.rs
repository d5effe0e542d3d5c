//! Every route, with no token, with each role, and from another company.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{Answer, Caller, Server, postgres, treasury};
use crate::user::User;

const ROLES: [&str; 4] = ["viewer", "analyst", "approver", "admin"];

/// Written apart from the server's own table. Whatever is not here must be a viewer's `GET`.
const RULES: [(&str, &str); 6] = [
    (
        "open",
        "GET /api/health, GET /assets/{name}, GET /sign-in, GET /welcome, POST /api/session, POST /api/welcome",
    ),
    (
        "viewer",
        "DELETE /api/session, PUT /api/session/company, PUT /api/session/password, POST /api/tokens, DELETE /api/tokens/{token}, \
         POST /api/ask",
    ),
    (
        "analyst",
        "POST /api/analyze, POST /api/evaluate, POST /api/jobs, POST /api/runs/{run}/comparison, \
         POST /api/runs/{run}/comparison.html, PUT /api/books/files/{name}, DELETE /api/books/files/{name}, \
         GET /api/books/files/{name}, GET /api/books/changes/{change}/files/{name}, \
         POST /api/books/changes/{change}/undo, PUT /api/books/answers, \
         POST /api/books/layouts, GET /api/books/settings, PATCH /api/books/settings, \
         POST /api/overrides, DELETE /api/overrides/{entry}, POST /api/rules, DELETE /api/rules/{entry}, \
         POST /api/comments, DELETE /api/comments/{entry}, \
         DELETE /api/target, POST /api/adjustments, DELETE /api/adjustments/{entry}, GET /company, \
         POST /api/scenarios, DELETE /api/scenarios/{entry}, POST /api/notes, DELETE /api/notes/{entry}, \
         PUT /api/templates/{name}, DELETE /api/templates/{name}, \
         POST /api/scheduled, PATCH /api/scheduled/{item}, DELETE /api/scheduled/{item}, \
         POST /api/treasury/plan, POST /api/treasury/plan.html, POST /api/treasury/plan/{step}/propose, \
         POST /api/treasury/stop, PUT /api/treasury/bank-files/{name}, POST /api/transfers, \
         POST /api/transfers/{transfer}/cancel, POST /api/transfers/{transfer}/issue, POST /api/transfers/{transfer}/posted, \
         GET /api/transfers/{transfer}/instruction, GET /api/transfers/{transfer}/journal.csv",
    ),
    (
        "approver",
        "POST /api/recommendations/{id}/accept, POST /api/recommendations/{id}/reject, \
         POST /api/recommendations/{id}/reopen, \
         PUT /api/recommendations/{id}/assignment, POST /api/prompts/{agent}/approve, POST /api/prompts/{agent}/rollback, \
         POST /api/runs/{run}/submit, POST /api/treasury/resume, POST /api/transfers/{transfer}/approve, \
         POST /api/transfers/{transfer}/decline, POST /api/transfers/{transfer}/confirm",
    ),
    (
        "admin",
        "GET /settings, GET /api/preferences, PATCH /api/preferences, GET /api/members, POST /api/invitations, \
         PUT /api/members/{user}, DELETE /api/members/{user}, PUT /api/treasury/policy, \
         PATCH /api/treasury/policy, POST /api/alerts/test, GET /api/invitations, DELETE /api/invitations/{user}, \
         PUT /api/treasury/documents/{name}, DELETE /api/treasury/documents/{name}",
    ),
    ("owner", "POST /api/companies, POST /api/companies/remove"),
];

/// What fills the parts of a path that name no company's record.
const OTHERS: [(&str, &str); 6] = [
    ("{fact}", "ccc.dso"),
    ("{step}", "W0"),
    ("{list}", "invoices"),
    ("{agent}", "payables"),
    ("assets/{name}", "assets/app.css"),
    ("{name}", "notes.txt"),
];

fn least_role(route: &str) -> &'static str {
    let listed = RULES.iter().find(|(_, routes)| routes.split(", ").any(|it| it == route));
    listed.map_or_else(
        || if route.starts_with("GET ") { "viewer" } else { panic!("{route} has no rule") },
        |(role, _)| role,
    )
}

fn routes(document: &Value) -> Vec<String> {
    let paths = document["paths"].as_object().unwrap().iter();
    paths
        .flat_map(|(path, methods)| {
            methods.as_object().unwrap().keys().map(move |it| format!("{} {path}", it.to_uppercase()))
        })
        .collect()
}

/// What a page about one thing is asked for.
fn subject(route: &str) -> &'static str {
    match route {
        "GET /customer" => "name=Alder%20Tools%20Ltd",
        "GET /supplier" => "name=Cedar%20Steel",
        "GET /item" => "name=BOLT-9",
        "GET /cell" => "from=2026-04-01&to=2026-04-07",
        _ => "",
    }
}

fn body(route: &str) -> Value {
    match route.rsplit('/').next().unwrap() {
        "assignment" => json!({"to": "Credit control"}),
        "reject" | "decline" | "cancel" => json!({"reason": "Not now"}),
        "confirm" => json!({"entry": "0"}),
        "posted" => json!({"reference": "JE-1"}),
        "{user}" => json!({"role": "viewer"}),
        _ => json!({}),
    }
}

postgres::on_both!(every_route_keeps_to_its_role_and_its_company);

fn every_route_keeps_to_its_role_and_its_company(user: User) {
    walk(&user);
}

fn scheduled_item(server: &Server, owner: &Caller) -> Value {
    let today = server.get(owner, "/api/scheduled").json()["as_of"].take();
    let tomorrow = today.as_str().unwrap().parse::<wco_ledger::Date>().unwrap() + 1;
    server
        .call(owner, "POST /api/scheduled", json!({"name": "Press", "amount": "-5", "date": tomorrow}))
        .json()
}

const PAGES_OF_NO_RUN: [&str; 8] =
    ["/data", "/schedule", "/overrides", "/runs", "/account", "/settings", "/treasury", "/company"];

fn walk(user: &User) {
    let server = Server::start(user, &[]);
    let owner = server.set_up();
    let (callers, stranger) =
        (ROLES.map(|role| Caller::with_token(user, role, "One")), Caller::with_token(user, "admin", "Two"));
    user.reads(&["token", "create", "--user", "leaver", "--role", "viewer", "--company", "One"]);
    server.upload(&owner, &treasury::TODAY);
    let job = server.run(&owner, json!({}));
    let (run, tokens) = (job["run"].as_str().unwrap(), server.get(&owner, "/api/tokens").json());
    let (advice, token) = (format!("{run}.1"), tokens["items"][4]["id"].as_str().unwrap());
    let entry = server
        .call(&owner, "POST /api/overrides", json!({"kind": "dispute", "subject": "R2", "reason": "Damaged"}))
        .json();
    let (item, (transfer, cancel)) = (scheduled_item(&server, &owner), transfers(&server, &callers));
    server.call(&owner, "PATCH /api/books/settings", json!({})).json();
    let change = server.get(&owner, "/api/books/changes").json()["items"][0]["number"].to_string();
    let records = [
        ("GET /api/books/files/{name}", "GET /api/books/files/payables.csv"),
        ("{change}/files/{name}", &*format!("{change}/files/company.toml")),
        ("{change}", &*change),
        ("{transfer}/cancel", &*cancel),
        ("{transfer}", &transfer),
        ("{run}", run),
        ("{id}", &advice),
        ("{job}", job["id"].as_str().unwrap()),
        ("{token}", token),
        ("{user}", "leaver"),
        ("{item}", item["id"].as_str().unwrap()),
        ("{entry}", entry["id"].as_str().unwrap()),
    ];
    let filled = |route: &str| {
        records
            .iter()
            .chain(&OTHERS)
            .fold(route.to_owned(), |route, (name, value)| route.replace(name, value))
    };

    let all = routes(&server.get(&owner, "/api/openapi.json").json());
    let ruled: BTreeSet<_> = RULES.iter().flat_map(|(_, routes)| routes.split(", ")).collect();
    assert!(ruled.iter().all(|route| all.contains(&route.to_string())) && all.len() > 60);
    for route in &all {
        let (least, is_api) = (least_role(route), route.contains(" /api/"));
        let query =
            if is_api { String::new() } else { format!("?fact=ccc.dso&run={run}&{}", subject(route)) };
        let ask = |caller: &Caller| server.call(caller, &(filled(route) + &query), body(route));
        assert!(
            ask(&Caller::default()).header("content-security-policy").starts_with("default-src 'none'"),
            "{route}"
        );
        if least == "open" {
            continue;
        }
        for nobody in [Caller::default(), Caller::bearer("wco_wrong")] {
            let answer = ask(&nobody);
            match is_api {
                true => answer.refuses(401, "Sign in"),
                false => assert!(
                    answer.status == 303 && answer.header("location").starts_with("/sign-in?next="),
                    "{route}"
                ),
            }
        }
        let theirs = ask(&stranger);
        let shows_run = !is_api && !PAGES_OF_NO_RUN.iter().any(|it| route.ends_with(it));
        assert!(
            theirs.status == 404 || !(shows_run || records.iter().any(|(name, _)| route.contains(name))),
            "{route}: {}",
            theirs.status
        );
        assert!(
            theirs.status < 500
                && !["Birch Marine", "Example Mfg", "leaver", run].iter().any(|it| theirs.text.contains(it)),
            "{route}: {}",
            theirs.text
        );
        if !route.starts_with("GET ") {
            ask(&Caller(owner.0[..1].to_vec())).refuses(403, "another site");
        }
        assert_roles(route, callers.each_ref().map(ask));
    }
}

/// One that is issued, and the route that cancels one of the analyst's own.
fn transfers(server: &Server, [_, analyst, approver, admin]: &[Caller; 4]) -> (String, String) {
    server.call(admin, "PUT /api/treasury/policy", json!({"text": treasury::POLICY})).json();
    let [issued, pending] = ["Wages", "Bonuses"].map(|reason| {
        let new = json!({"from_account": "Main", "to_account": "Payroll", "amount": "5", "reason": reason});
        server.call(analyst, "POST /api/transfers", new).json()["id"].as_str().unwrap().to_owned()
    });
    for action in ["approve", "issue"] {
        server.call(approver, &format!("POST /api/transfers/{issued}/{action}"), json!({})).json();
    }
    (issued, format!("{pending}/cancel"))
}

fn assert_roles(route: &str, answers: [Answer; 4]) {
    let mut may = false;
    for (role, answer) in ROLES.iter().zip(answers) {
        may |= *role == least_role(route);

        let is_right = match answer.status {
            403 => !may,
            status if route.starts_with("GET ") => may && status == 200,
            status => may && status != 401 && status < 500,
        };
        assert!(is_right, "{role} got {} from {route}: {}", answer.status, answer.text);
    }
}

#[test]
fn the_description_of_the_api_is_whole() {
    let user = User::with_books(&[]);
    let (server, viewer) = (Server::start(&user, &[]), Caller::with_token(&user, "viewer", "One"));
    let answer = server.get(&viewer, "/api/openapi.json");
    let document = answer.json();
    let references: BTreeSet<_> =
        answer.text.split("\"$ref\":\"#").skip(1).filter_map(|rest| rest.split('"').next()).collect();
    assert!(references.len() > 50);
    references.iter().for_each(|reference| assert!(document.pointer(reference).is_some(), "{reference}"));
    assert_eq!(
        server.get(&Caller::default(), "/api/health").json(),
        json!({"status": "ok", "store": "ok", "model": "off", "collector": "off"})
    );
    for (route, body, status, words) in [
        ("GET /api/nothing", "", 404, "Nothing is at"),
        ("DELETE /api/runs", "", 405, "that method"),
        ("GET /api/runs?limit=0", "", 422, "from 1 to 1000"),
        ("GET /api/runs?offset=-1", "", 400, "offset"),
        ("POST /api/tokens", "{", 400, "line 1"),
        ("POST /api/tokens", r#"{"role": "king"}"#, 422, "viewer"),
    ] {
        server.send(&viewer, route, body).refuses(status, words);
    }
}
