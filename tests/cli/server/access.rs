//! Links, passwords, sessions and tokens.

use serde_json::json;

use super::{Answer, Caller, PASSWORD, Server};
use crate::user::{User, assert_holds};

const OTHER_PASSWORD: &str = "another four words here";

fn sign_in(server: &Server, user: &str, password: &str) -> Answer {
    server.call(&Caller::default(), "POST /api/session", json!({"user": user, "password": password}))
}

fn invite(server: &Server, admin: &Caller, user: &str, role: &str) -> String {
    let link = server.call(admin, "POST /api/invitations", json!({"user": user, "role": role})).json();
    link["secret"].as_str().unwrap().split_once("code=").unwrap().1.to_owned()
}

fn join(server: &Server, code: &str, password: &str) -> Answer {
    server.call(&Caller::default(), "POST /api/welcome", json!({"code": code, "password": password}))
}

#[test]
fn the_first_link_works_once_and_no_secret_is_stored() {
    let user = User::with_books(&[]);
    let (server, earlier) = (Server::start(&user, &[]), Server::start(&user, &[]));
    let form = |code: &Option<String>, password| json!({"code": code, "user": "owner", "password": password, "company": "One"});
    server.call(&Caller::default(), "POST /api/welcome", form(&server.code, "short")).refuses(422, "from 12");
    let answer = server.call(&Caller::default(), "POST /api/welcome", form(&server.code, PASSWORD));
    assert_holds(answer.header("set-cookie"), &["HttpOnly", "SameSite=Lax"]);
    for code in [&server.code, &earlier.code] {
        server
            .call(&Caller::default(), "POST /api/welcome", form(code, PASSWORD))
            .refuses(404, "has been used");
    }
    assert_eq!(Server::start(&user, &[]).code, None);

    let owner = answer.session();
    let token = server.call(&owner, "POST /api/tokens", json!({"role": "viewer"})).json();
    user.reads(&["db", "backup", "copy.db"]);
    let stored = String::from_utf8_lossy(&std::fs::read(user.path("copy.db")).unwrap()).into_owned();
    assert!(stored.contains("$argon2id$"));
    for secret in [PASSWORD, token["secret"].as_str().unwrap(), &owner.0[0].1["wco_session=".len()..]] {
        assert!(!stored.contains(secret));
    }
}

#[test]
fn wrong_passwords_are_throttled_whether_or_not_the_name_is_known() {
    let user = User::with_books(&[]);
    let server = Server::start(&user, &[]);
    server.set_up();
    sign_in(&server, "owner", "wrong").refuses(401, "is wrong");
    sign_in(&server, " Owner", PASSWORD).session();
    for name in ["owner", "nobody"] {
        (0..5).for_each(|_| sign_in(&server, name, "wrong").refuses(401, "is wrong"));
        sign_in(&server, name, PASSWORD).refuses(429, "15 minutes");
    }
}

#[test]
fn what_is_withdrawn_stops_at_once() {
    let user = User::with_books(&[]);
    let server = Server::start(&user, &[]);
    let (owner, role) =
        (server.set_up(), |caller: &Caller| server.get(caller, "/api/session").json()["role"].take());
    let is_out = |caller: &Caller| server.get(caller, "/api/session").refuses(401, "Sign in");
    let first = join(&server, &invite(&server, &owner, "controller", "analyst"), PASSWORD).session();
    server.call(&first, "POST /api/tokens", json!({"role": "admin"})).refuses(403, "higher role");
    let token = || {
        Caller::bearer(
            server.call(&first, "POST /api/tokens", json!({"role": "analyst"})).json()["secret"]
                .as_str()
                .unwrap(),
        )
    };
    let (revoked, kept) = (token(), token());
    user.reads(&["token", "revoke", user.json(&["token", "list"])[0]["id"].as_str().unwrap()]);
    is_out(&revoked);

    let second = server
        .call(&first, "PUT /api/session/password", json!({"old": PASSWORD, "new": OTHER_PASSWORD}))
        .session();
    is_out(&first);
    server.call(&owner, "PUT /api/members/controller", json!({"role": "viewer"})).json();
    assert_eq!([role(&second), role(&kept)], ["viewer", "viewer"]);

    server.call(&kept, "POST /api/tokens", json!({"role": "viewer"})).refuses(409, "a token has none");
    server.call(&owner, "PUT /api/members/controller", json!({"role": "admin"})).json();
    let (replaced, spare) =
        (invite(&server, &second, "spare", "admin"), invite(&server, &second, "spare", "admin"));
    join(&server, &replaced, PASSWORD).refuses(404, "has been used");
    let unused = invite(&server, &owner, "controller", "admin");
    server.call(&owner, "DELETE /api/members/controller", json!({})).json();
    [&second, &kept].into_iter().for_each(is_out);
    [unused, spare].iter().for_each(|code| join(&server, code, PASSWORD).refuses(404, "has been used"));
    server.call(&owner, "DELETE /api/members/owner", json!({})).refuses(409, "your own");
    server.call(&owner, "DELETE /api/session", json!({})).json();
    is_out(&owner);
}

#[test]
fn one_companys_admin_gains_nothing_in_another() {
    let user = User::with_books(&[]);
    let server = Server::start(&user, &[]);
    let (owner, admin) = (server.set_up(), Caller::with_token(&user, "admin", "Two"));
    join(&server, &invite(&server, &owner, "controller", "analyst"), PASSWORD).session();
    for name in ["controller", "owner"] {
        join(&server, &invite(&server, &admin, name, "viewer"), OTHER_PASSWORD).refuses(401, "is wrong");
    }
    let erp = join(&server, &invite(&server, &admin, "erp", "viewer"), PASSWORD).session();
    join(&server, &invite(&server, &owner, "erp", "viewer"), OTHER_PASSWORD).refuses(401, "is wrong");
    assert_holds(
        &user.run(&["token", "create", "--user", "erp", "--role", "admin", "--company", "One"]).err,
        &["outside this company"],
    );
    server
        .call(&erp, "PUT /api/session/company", json!({"company": "One"}))
        .refuses(404, "no company of that name");
    let both = join(&server, &invite(&server, &admin, "controller", "viewer"), PASSWORD).session();
    let moved = server.call(&both, "PUT /api/session/company", json!({"company": "One"}));
    assert_eq!([&moved.json()["company"], &moved.json()["role"]], ["One", "analyst"]);

    let alone = join(&server, &invite(&server, &admin, "buyer", "admin"), PASSWORD).session();
    server
        .call(&alone, "PUT /api/session/company", json!({"company": "One"}))
        .refuses(404, "no company of that name");
    for change in [json!({"folder": user.path("books")}), json!({"webhook": server.url})] {
        server.call(&alone, "PATCH /api/preferences", change).refuses(403, "server's owner");
    }
}

#[test]
fn one_address_cannot_try_name_after_name() {
    let user = User::with_books(&[]);
    let server = Server::start(&user, &[]);
    server.set_up();
    (0..50).for_each(|at| sign_in(&server, &format!("name{at}"), "wrong").refuses(401, "is wrong"));
    sign_in(&server, "owner", PASSWORD).refuses(429, "15 minutes");
}
