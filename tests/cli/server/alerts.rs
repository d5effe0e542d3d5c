//! Alerts, to a webhook and a mail server that the test runs.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use wiremock::matchers::method;
use wiremock::{Mock, MockServer, ResponseTemplate};

use super::{Caller, Server, eventually};
use crate::user::{User, assert_holds, each};

/// Keeps each message that it is given.
fn mail_server(user: &mut User) -> Arc<Mutex<Vec<String>>> {
    let (listener, messages) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<Mutex<Vec<String>>>::default());
    user.variables.extend([
        ("WCO_SMTP_URL", format!("smtp://{}", listener.local_addr().unwrap())),
        ("WCO_SMTP_FROM", "wco@example.com".into()),
    ]);
    let kept = messages.clone();
    std::thread::spawn(move || {
        for mut socket in listener.incoming().flatten() {
            let mut lines = BufReader::new(socket.try_clone().unwrap()).lines().map_while(Result::ok);
            socket.write_all(b"220 ready\r\n").unwrap();
            while let Some(line) = lines.next() {
                if line == "DATA" {
                    socket.write_all(b"354 go on\r\n").unwrap();
                    kept.lock()
                        .unwrap()
                        .push(lines.by_ref().take_while(|line| line != ".").collect::<Vec<_>>().join("\n"));
                }
                socket.write_all(b"250 ok\r\n").ok();
            }
        }
    });
    messages
}

fn sent(server: &Server, caller: &Caller, count: usize) -> Value {
    let all_sent =
        |alerts: &Value| each(alerts).count() >= count && each(alerts).all(|it| it["sent_at"].is_string());
    eventually(|| Some(server.get(caller, "/api/alerts").json()["items"].take()).filter(all_sent))
}

#[test]
fn each_alert_goes_out_once_on_each_channel_and_is_tried_again() {
    let mut user = User::with_books(&[]);
    let mails = mail_server(&mut user);
    let (server, analyst) = (Server::start(&user, &[]), Caller::with_token(&user, "analyst", "<!channel>"));
    let hook = server.runtime.block_on(async {
        let hook = MockServer::start().await;
        Mock::given(method("POST"))
            .respond_with(ResponseTemplate::new(500))
            .up_to_n_times(1)
            .mount(&hook)
            .await;
        Mock::given(method("POST")).respond_with(ResponseTemplate::new(200)).mount(&hook).await;
        hook
    });
    user.reads(&[
        "schedule",
        "--webhook",
        &hook.uri(),
        "--emails",
        "cfo@example.com",
        "--ccc-threshold",
        "10",
    ]);
    for accounts in ["account,balance\nMain,-90000\n", "account,balance\nMain,plenty\nSpare,5\n"] {
        server.upload(&analyst, &[("accounts.csv", accounts)]);
        (0..2).for_each(|_| drop(server.run(&analyst, json!({}))));
    }
    let alerts = sent(&server, &analyst, 6);
    assert_eq!(
        (each(&alerts).count(), each(&alerts).filter(|it| it["attempts"] == 2).count()),
        (6, 1),
        "{alerts}"
    );

    let posts = server.runtime.block_on(hook.received_requests()).unwrap();
    let posts: Vec<_> = posts
        .iter()
        .map(|it| it.body_json::<Value>().unwrap()["text"].as_str().unwrap().to_owned())
        .collect();
    let mails = mails.lock().unwrap().clone();
    assert_eq!((posts.len(), mails.len()), (4, 3));
    for all in [posts.join("\n"), mails.join("\n")] {
        assert_holds(
            &all,
            &[
                "cash goes under the minimum on 1 Apr 2026",
                "has passed 10 days",
                "the analysis failed",
                "stale",
                "plenty",
            ],
        );
    }
    assert!(posts.iter().all(|text| text.starts_with("&lt;!channel&gt;: ")));
    assert_holds(&server.get(&analyst, "/").text, &["The last analysis failed."]);

    let risks = |accounts| {
        server.upload(&analyst, &[("accounts.csv", accounts)]);
        server.run(&analyst, json!({"kind": "forecast"}));
        each(&server.get(&analyst, "/api/alerts").json()["items"])
            .filter(|it| it["id"].as_str().unwrap().starts_with("risk"))
            .count()
    };
    assert_eq!(risks("account,balance\nMain,-89000\n"), 2, "no week is new");
    assert_eq!(risks("account,balance\nMain,-900000\n"), 4, "the same stretch has grown");
    assert_holds(&server.get(&analyst, "/").text, &["The last analysis failed."]);
}

#[test]
fn a_channel_can_be_tested_and_a_new_one_gets_the_standing_alerts() {
    let mut user = User::with_books(&[]);
    let mails = mail_server(&mut user);
    let server = Server::start(&user, &[]);
    let owner = server.set_up();
    let test = || server.call(&owner, "POST /api/alerts/test", json!({"channel": "email"}));
    assert_eq!(test().status, 409);
    user.reads(&["schedule", "--company", "One", "--ccc-threshold", "10"]);
    server.upload(&owner, &[]);
    server.run(&owner, json!({}));
    server.call(&owner, "PATCH /api/preferences", json!({"emails": "cfo@example.com"})).json();
    eventually(|| mails.lock().unwrap().iter().any(|it| it.contains("cycle")).then_some(()));
    test().json();
    assert_holds(&mails.lock().unwrap().concat(), &["test", "Message-ID"]);
}
