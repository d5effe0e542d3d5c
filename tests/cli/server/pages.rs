//! What the pages show, and the forms behind them.

use std::collections::BTreeSet;

use serde_json::json;

use super::{Caller, PASSWORD, Server};
use crate::user::{User, assert_holds, column};

fn started(user: &User, changes: &[(&str, &str)]) -> (Server, Caller) {
    let server = Server::start(user, &[]);
    let owner = server.set_up();
    server.upload(&owner, changes);
    server.run(&owner, json!({}));
    (server, owner)
}

/// Each link's address and text.
fn links<'a>(page: &'a str, start: &'a str) -> impl Iterator<Item = (String, &'a str)> {
    page.split("href=\"").filter(move |it| it.starts_with(start)).filter_map(|rest| {
        let (address, rest) = rest.split_once('"')?;
        Some((
            address.replace("&#38;", "&").replace("&amp;", "&"),
            rest.split_once('>')?.1.split_once('<')?.0,
        ))
    })
}

fn amount(text: &str) -> Option<f64> {
    text.trim().replace([',', '$'], "").replace('−', "-").parse().ok()
}

fn text_of(html: &str) -> String {
    html.split('<')
        .map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text))
        .collect::<Vec<_>>()
        .join(" ")
}

const WITH_CREDITS: [(&str, &str); 2] = [
    (
        "receivables.csv",
        "invoice,customer,issued,due,amount\nR1,Müller,2026-01-05,2026-02-04,90000\nC1,Müller,2026-02-05,2026-02-05,-7000\n\
         R2,Birch Marine,2026-03-16,2026-04-15,110000\nR3,Birch Marine,2026-02-01,2026-03-01,4000\n",
    ),
    (
        "schedule.csv",
        "name,amount,date,category,repeat\nWages,-9000,2026-04-03,payroll,weekly\nGrant,500,2026-05-04,,\n",
    ),
];

/// A count of days, or such as a party's terms, opens to rows that it is no sum of.
fn is_a_sum(address: &str) -> bool {
    let is_owed = [".balance", ".overdue", ".value"].iter().any(|it| address.ends_with(it));
    !["days", "carrying_cost"].iter().any(|it| address.contains(it))
        && (is_owed
            || !["customer", "supplier", "item"].iter().any(|it| address.contains(&format!("fact={it}."))))
}

#[test]
fn every_figure_that_opens_adds_up_to_its_rows() {
    let user = User::with_books(&[]);
    let (server, owner) = started(&user, &WITH_CREDITS);
    let (mut opened, mut wrong) = (BTreeSet::new(), Vec::new());
    for path in ["/", "/forecast", "/receivables", "/payables", "/inventory", "/customer?name=M%C3%BCller"] {
        let page = server.get(&owner, path).text;
        for (address, text) in links(&page, "/cell").chain(links(&page, "/explain")) {
            let rows = server.get(&owner, &address);
            assert_eq!(rows.status, 200, "{address}");
            let totals = rows.text.split("class=\"total\"").skip(1);
            let last_figure = |row: &str| text_of(row.split("</tr>").next()?).rsplit(' ').find_map(amount);
            let totals: Vec<_> = totals.filter_map(last_figure).collect();
            let Some(shown) = amount(text).filter(|_| !totals.is_empty() && is_a_sum(&address)) else {
                continue;
            };
            // Headroom opens to the rows of the lowest cash, with the minimum beside them.
            let shown = shown + if address.ends_with("headroom") { 1_000.0 } else { 0.0 };
            if (totals.iter().sum::<f64>() - shown).abs() > 0.5 {
                wrong.push(format!("{address}: {shown}, but {totals:?}"));
            }
            opened.insert(address);
        }
    }
    assert!(wrong.is_empty() && opened.len() > 50, "{wrong:#?} of {}", opened.len());
}

#[test]
fn a_search_ignores_accents_and_reaches_the_export() {
    let user = User::with_books(&[]);
    let (server, owner) = started(&user, &WITH_CREDITS);
    for path in ["/receivables?q=muller", "/api/runs/latest/lists/customers/csv?q=muller"] {
        let text = server.get(&owner, path).text;
        let list = text.rsplit("id=\"list\"").next().unwrap();
        assert!(list.contains("Müller") && !list.contains("Birch"), "{path}: {list}");
    }
}

#[test]
fn a_setting_is_a_field_and_clearing_it_clears_it() {
    let user = User::with_books(&[]);
    let (server, owner) = started(&user, &[]);
    let set = |values| server.call(&owner, "PATCH /api/books/settings", json!({"values": values}));
    let report = || {
        server.run(&owner, json!({"kind": "forecast"}));
        server.get(&owner, "/api/runs/latest").json()
    };
    set(json!({"facility/limit": "90000", "facility/interest_rate": "7.5", "covenants/minimum_liquidity": "900000"})).json();
    assert_holds(&server.get(&owner, "/").text, &["Out of date"]);
    assert_eq!(report()["facility"]["limit"], "90000.00");
    assert_holds(&server.get(&owner, "/").text, &["covenant"]);
    set(json!({"facility/interest_rate": "lots"})).refuses(422, "nterest");
    set(json!({"facility/limit": "", "facility/interest_rate": "", "minimum_cash": "", "week_ends_on": "friday"})).json();
    let cleared = report();
    assert!(cleared["facility"].is_null());
    assert_eq!(
        [&cleared["forecast"]["minimum_cash"], &cleared["forecast"]["weeks"][0]["end"]],
        ["0", "2026-04-03"]
    );

    let policy = |limit| {
        server.call(&owner, "PATCH /api/treasury/policy", json!({"values": {"transfer_limit": limit}}))
    };
    for (limit, is_there) in [("25000", true), ("", false)] {
        policy(limit).json();
        assert_eq!(server.get(&owner, "/treasury").text.contains("No transfer is over"), is_there);
    }
}

#[test]
fn a_bad_target_is_refused_at_once_and_a_good_one_lasts() {
    let user = User::with_books(&[]);
    let (server, owner) = started(&user, &[]);
    let goal = |by| json!({"goal": {"of": "cash", "amount": "5000", "by": by}});
    server.call(&owner, "POST /api/jobs", goal("2020-01-01")).refuses(422, "2026");
    server.run(&owner, goal("2026-04-30"));
    let has_target = |kind| {
        server.run(&owner, json!({"kind": kind}));
        server.get(&owner, "/api/runs/latest").json()["roadmap"]["target"].is_object()
    };
    assert!(has_target("forecast") && has_target("analysis"));
    server.call(&owner, "DELETE /api/target", json!({})).json();
    assert!(!has_target("forecast"));
}

#[test]
fn a_reset_link_keeps_the_role_and_an_invitation_or_a_company_can_go() {
    let user = User::with_books(&[]);
    let (server, owner) = started(&user, &[]);
    let nobody = Caller::default();
    let invite = |body| {
        server.call(&owner, "POST /api/invitations", body).json()["secret"]
            .as_str()
            .unwrap()
            .rsplit('=')
            .next()
            .unwrap()
            .to_owned()
    };
    let welcome =
        |code| server.call(&nobody, "POST /api/welcome", json!({"code": code, "password": PASSWORD}));
    welcome(invite(json!({"user": "cfo", "role": "approver"}))).json();
    let sign_in =
        |password| server.call(&nobody, "POST /api/session", json!({"user": "cfo", "password": password}));
    assert!((0..20).any(|_| sign_in("not the password").status == 429));
    welcome(invite(json!({"user": "cfo", "role": "viewer"}))).json();
    sign_in(PASSWORD).json();
    assert!(column(&server.get(&owner, "/api/members").json()["items"], "role").contains(&"approver"));

    let code = invite(json!({"user": "clerk", "role": "viewer"}));
    assert_eq!(column(&server.get(&owner, "/api/invitations").json()["items"], "user"), ["clerk"]);
    server.call(&owner, "DELETE /api/invitations/clerk", json!({})).json();
    assert!(welcome(code).status >= 400);

    let other = Caller::with_token(&user, "admin", "Two");
    server.call(&owner, "POST /api/companies/remove", json!({"name": "Two"})).json();
    assert_eq!(server.get(&other, "/api/runs").status, 401);
    assert_eq!(server.get(&owner, "/api/runs/latest").status, 200);
}

#[test]
fn a_step_whose_ledger_is_missing_for_a_day_comes_back_with_it() {
    let user = User::with_books(&[]);
    let (server, owner) = started(&user, &[]);
    let released = || server.get(&owner, "/api/runs/latest").json()["roadmap"]["cash_released"].take();
    let whole = released();
    server.call(&owner, "DELETE /api/books/files/inventory.csv", json!({})).json();
    server.run(&owner, json!({"kind": "forecast"}));
    assert_holds(&server.get(&owner, "/").text, &["no longer holds", "lack the ledger"]);
    server.upload(&owner, &[]);
    server.run(&owner, json!({"kind": "forecast"}));
    assert_eq!(released(), whole);
}
