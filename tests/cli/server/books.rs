//! Uploads, and the lists and pages that come of them.

use std::io::{Cursor, Read, Write};
use std::net::TcpStream;

use serde_json::json;

use super::{Caller, Server};
use crate::user::{BOOKS, User, assert_holds, column};

pub fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(format!("export/{name}"), zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn uploaded_books_give_the_figures_that_the_folder_does() {
    let user = User::with_books(&[]);
    let (server, analyst) = (Server::start(&user, &[]), Caller::with_token(&user, "analyst", "One"));
    server.call(&analyst, "POST /api/jobs", json!({})).refuses(409, "no books yet");
    server.send(&analyst, "PUT /api/books/files/Books.ZIP", zipped(&BOOKS)).json();
    let reading = server.get(&analyst, "/api/books").json();
    assert_eq!(
        reading["files"][5],
        json!({"name": "receivables.csv", "bytes": BOOKS[1].1.len(), "read_as": "receivables", "layout": null, "headers": [], "rows": 2, "total": "200000.00"})
    );

    server.run(&analyst, json!({}));
    let (served, local) = (server.get(&analyst, "/api/runs/latest").json(), user.analyzes(&[]));
    for section in ["ccc", "receivables", "payables", "inventory", "forecast"] {
        assert_eq!(served[section], local[section], "{section}");
    }
    assert_eq!(served["company_id"], "One");
    assert!(column(&served["findings"], "code").contains(&"stale_books"));
    assert_holds(&server.get(&analyst, "/").text, &["Stale books."]);

    server
        .call(&analyst, "PATCH /api/books/settings", json!({"text": "name = 3"}))
        .refuses(422, "company.toml line 1");
    server.call(&analyst, "PATCH /api/books/settings", json!({"minimum_cash": "2500.50"})).json();
    assert_eq!(server.get(&analyst, "/api/books").json()["minimum_cash"], "2500.50");
}

#[test]
fn an_upload_past_the_limit_is_refused_and_changes_nothing() {
    let user = User::with_books(&[]);
    let (server, analyst) =
        (Server::start(&user, &["--max-upload", "1"]), Caller::with_token(&user, "analyst", "One"));
    let (most, over) = ("0".repeat(600_000), "0".repeat(1_000_001));
    server.send(&analyst, "PUT /api/books/files/usage.csv", most.clone()).json();
    let names: Vec<_> = (0..=1_000).map(|at| format!("{at}.csv")).collect();
    for (name, body, status, words) in [
        ("a.zip", zipped(&Vec::from_iter(names.iter().map(|it| (&**it, "")))), 422, "over 1000 files"),
        ("a.zip", zipped(&[("orders.csv", &over)]), 413, "1 MB, unzipped"),
        ("orders.csv", most.into_bytes(), 413, "1 MB, unzipped"),
        ("a.zip", b"PK, and no more".to_vec(), 422, "cannot be unzipped"),
        ("..%2Forders.csv", b"x".to_vec(), 422, "with no folder"),
    ] {
        server.send(&analyst, &format!("PUT /api/books/files/{name}"), body).refuses(status, words);
    }
    assert_eq!(column(&server.get(&analyst, "/api/books/files").json()["items"], "name"), ["usage.csv"]);

    // The body is never sent, so the answer cannot have waited for it.
    for route in ["PUT /api/books/files/orders.csv", "POST /api/analyze"] {
        let (mut socket, mut start) = (TcpStream::connect(&server.url["http://".len()..]).unwrap(), [0; 12]);
        write!(
            socket,
            "{route} HTTP/1.1\r\nhost: wco\r\nauthorization: {}\r\ncontent-length: 1000001\r\n\r\n",
            analyst.0[0].1
        )
        .unwrap();
        socket.read_exact(&mut start).unwrap();
        assert_eq!(&start, b"HTTP/1.1 413");
    }
}

#[test]
fn lists_sort_search_page_and_keep_text_as_text() {
    let ledger = "invoice,customer,issued,amount\nR1,=SUM(A1),2026-03-02,5.5\nR2,<b>birch</b>,2026-03-03,300\nR3,Cedar & Co.,2026-03-04,20\nR4,alder,2026-03-05,-7\n";
    let user = User::with_books(&[]);
    let (server, analyst) = (Server::start(&user, &[]), Caller::with_token(&user, "analyst", "One"));
    server.upload(&analyst, &[("receivables.csv", ledger)]);
    server.run(&analyst, json!({}));
    for (query, numbers, next) in [
        ("", "R2 R3 R1 R4", json!(null)),
        ("sort=open", "R4 R1 R3 R2", json!(null)),
        ("sort=-party", "R3 R4 R1 R2", json!(null)),
        ("q=CEDAR+%26", "R3", json!(null)),
        ("sort=number&offset=1&limit=2", "R2 R3", json!(3)),
    ] {
        let page = server.get(&analyst, &format!("/api/runs/latest/lists/invoices?{query}")).json();
        assert_eq!(
            (column(&page["items"], "number").join(" "), &page["next"]),
            (numbers.to_owned(), &next),
            "{query}"
        );
    }
    server.get(&analyst, "/api/runs/latest/lists/invoices?sort=colour").refuses(422, "sorts by party");
    assert_holds(
        &server.get(&analyst, "/api/runs/latest/lists/invoices/csv").text,
        &["\n'=SUM(A1),R1,5.50,", "\nalder,R4,-7.00,"],
    );
    for path in [
        "/receivables",
        "/receivables?list=invoices&q=<b>",
        "/scenarios",
        "/explain?fact=customer.<b>birch</b>.balance",
    ] {
        let page = server.get(&analyst, path).text;
        assert!(page.contains("&#60;b&#62;birch") && !page.contains("<b>birch"), "{path}");
    }
    let rows =
        server.get(&analyst, "/api/runs/latest/facts/receivables.balance?offset=1&limit=1").json()["rows"][0]
            .take();
    assert_eq!([&rows["rows"][0][1], &rows["rows"][0][6], &rows["total"]], ["R3", "20.00", "318.50"]);
}

#[test]
fn the_demo_is_marked_and_takes_no_other_books() {
    let user = User::with_books(&[]);
    let company = user.json(&["demo"])["company"].take();
    let (server, admin) =
        (Server::start(&user, &[]), Caller::with_token(&user, "admin", company.as_str().unwrap()));
    assert_holds(&server.get(&admin, "/").text, &["figures are fictional"]);
    server.send(&admin, "PUT /api/books/files/accounts.csv", "").refuses(409, "the demo company");
    server.call(&admin, "POST /api/analyze", json!({})).refuses(409, "the demo company");
    assert_holds(&server.get(&server.set_up(), "/").text, &["No report yet"]);
}
