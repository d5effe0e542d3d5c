//! Uploads lose nothing: what a file may replace, what is kept, and how it is put back.

use serde_json::{Value, json};

use super::books::zipped;
use super::{Answer, Caller, Server};
use crate::user::{BOOKS, User, assert_holds, column};

const OWED: &str =
    "As of 24 Mar 2026\nCustomer,Invoice,Date,Amount\nHazel,11,2026-02-09,800\nRowan,12,2026-03-09,450\n";
const OWED_LATER: &str =
    "As of 31 Mar 2026\nCustomer,Invoice,Date,Amount\nRowan,12,2026-03-09,450\nLarch,13,2026-03-27,60\n";
const BILLS: &str = "As of 24 Mar 2026\nSupplier,Invoice,Date,Amount\nFlint,71,2026-03-02,300\n";
const BILLS_LATER: &str =
    "As of 31 Mar 2026\nSupplier,Invoice,Date,Amount\nFlint,71,2026-03-02,300\nSlate,72,2026-03-30,25\n";
const DOCUMENT: &str = r#"{"company_name": "Example Mfg", "currency": "USD", "opening_cash_balance": 900}"#;

struct Analyst {
    server: Server,
    caller: Caller,
    user: User,
}

impl Analyst {
    fn new(flags: &[&str]) -> Analyst {
        let user = User::with_books(&[]);
        Analyst {
            server: Server::start(&user, flags),
            caller: Caller::with_token(&user, "analyst", "One"),
            user,
        }
    }

    fn send(&self, name: &str, body: impl Into<Vec<u8>>) -> Answer {
        self.server.send(&self.caller, &format!("PUT /api/books/files/{name}"), body.into())
    }

    #[track_caller]
    fn put(&self, name: &str, text: &str) {
        self.send(name, text).json();
    }

    fn call(&self, route: &str, body: Value) -> Answer {
        self.server.call(&self.caller, route, body)
    }

    fn get(&self, path: &str) -> Answer {
        self.server.get(&self.caller, path)
    }

    fn names(&self) -> String {
        column(&self.get("/api/books/files").json()["items"], "name").join(", ")
    }

    fn reading(&self) -> Value {
        self.get("/api/books").json()
    }

    fn slot(&self, kind: &str) -> Value {
        let reading = self.reading();
        let is_kind = |it: &&Value| it["kind"] == kind || it["kind"]["table"] == kind;
        reading["slots"].as_array().unwrap().iter().find(is_kind).cloned().unwrap_or_default()
    }

    fn total(&self, kind: &str) -> Value {
        self.slot(kind)["total"].take()
    }

    fn last_change(&self) -> Value {
        self.get("/api/books/changes").json()["items"][0]["number"].take()
    }

    fn undo(&self, change: &Value) -> Answer {
        self.call(&format!("POST /api/books/changes/{change}/undo"), json!({}))
    }

    #[track_caller]
    fn map(&self, file: &str, table: &str, columns: Value) {
        self.call("POST /api/books/layouts", json!({"file": file, "table": table, "columns": columns}))
            .json();
    }
}

#[test]
fn only_real_books_in_json_displace_the_tables_and_those_are_kept() {
    let analyst = Analyst::new(&[]);
    analyst.server.upload(&analyst.caller, &[]);
    let before = analyst.names();
    for text in ["", "{\"theme\": \"dark\"}", "[1, 2", "{\"ar_invoices\": []}"] {
        analyst.send("notes.json", text).refuses(422, "not a set of books");
    }
    analyst.send("week.zip", zipped(&[("manifest.json", "{}"), BOOKS[1]])).json();
    assert_eq!(analyst.names(), before);

    analyst.put("books.json", DOCUMENT);
    assert_eq!(analyst.names(), "books.json");
    analyst.send("receivables.csv", "").refuses(409, "one JSON document");
    let change = analyst.last_change();
    assert_eq!(analyst.get(&format!("/api/books/changes/{change}/files/company.toml")).text, BOOKS[0].1);
    analyst.undo(&change).json();
    assert_eq!(analyst.names(), before);
    assert_eq!(analyst.total("receivables"), "200000.00");
}

#[test]
fn a_file_that_is_empty_or_unreadable_leaves_the_good_one_in_use() {
    let analyst = Analyst::new(&[]);
    analyst.server.upload(&analyst.caller, &[("stock.csv", "Item,On hand,Unit cost\nNUT,4,5\n")]);
    let before = analyst.get("/api/books/files").json();
    for (name, text) in [
        ("receivables.csv", ""),
        ("receivables.csv", "invoice,customer,issued,amount\n"),
        ("receivables.csv", "invoice,customer,issued,amount\nR1,Alder,soon,lots\n"),
        ("receivables.csv", BOOKS[3].1),
        ("stock.csv", " \r\n"),
        ("stock.csv", "Item,On hand,Unit cost\n"),
        ("stock.csv", "<html><body>Your session has ended</body></html>"),
        ("stock.csv", "\0\u{1}\u{2}\0\0\u{3}\0"),
        ("company.toml", "name = "),
    ] {
        analyst.send(name, text).refuses(422, "stays in use");
    }
    analyst
        .send("week.zip", zipped(&[("aging.csv", OWED), ("payables.csv", "")]))
        .refuses(422, "stays in use");
    assert_eq!(analyst.get("/api/books/files").json(), before);

    // What these lack may come in the next file.
    analyst.put("receivables.csv", "invoice,customer,issued,amount,currency\nR1,Alder,2026-03-02,5,EUR\n");
    analyst.put("schedule.csv", "name,amount,date\nRent,-5,2026-04-02\n");
    analyst.put("schedule.csv", "name,amount,date,account\nRent,-5,2026-04-02,Main\n");
}

#[test]
fn under_one_name_each_report_replaces_only_its_own_and_keeps_it_as_history() {
    let analyst = Analyst::new(&[]);
    for text in [OWED, BILLS, BILLS_LATER, OWED_LATER] {
        analyst.put("export.csv", text);
    }
    assert_eq!([analyst.total("receivables"), analyst.total("payables")], ["510.00", "325.00"]);
    assert_eq!(
        analyst.slot("receivables")["replaced"],
        json!([{"name": "export [earlier 1].csv", "as_of": "2026-03-24"}])
    );

    // A correction is no new week, and an older file does not replace a newer one of its name.
    analyst.put("export.csv", &OWED_LATER.replace(",60", ",65"));
    assert_eq!(analyst.total("receivables"), "515.00");
    assert_eq!(column(&analyst.slot("receivables")["replaced"], "as_of"), ["2026-03-24"]);
    analyst.put("export.csv", OWED);
    assert_eq!(analyst.total("receivables"), "515.00");

    analyst.put("export.csv", "As of 31 Mar 2026\nCustomer,Invoice,Date,Amount\nMaple,91,2026-03-05,7\n");
    assert_eq!(analyst.total("receivables"), "522.00", "another ledger is kept beside it");
}

#[test]
fn an_older_report_or_another_companys_does_not_displace_one_of_the_same_name() {
    let analyst = Analyst::new(&[]);
    for text in [OWED_LATER, OWED] {
        analyst.put("owed.csv", text);
    }
    assert_eq!(analyst.total("receivables"), "510.00");
    for (company, number) in [("North Ltd", 1), ("South Inc", 2)] {
        let rows = format!("Supplier,Invoice,Date,Amount\nFlint,{number},2026-03-02,300\n");
        analyst.put("bills.csv", &format!("{company}\nAs of 31 Mar 2026\n{rows}"));
    }
    assert_eq!(analyst.total("payables"), "600.00");
}

#[test]
fn a_table_keeps_its_last_week_as_history_until_it_is_removed() {
    let analyst = Analyst::new(&[]);
    let table = |rows: &str| format!("invoice,customer,issued,amount\n12,Rowan,2026-03-09,450\n{rows}\n");
    analyst.put("receivables.csv", &table("11,Hazel,2026-03-23,800"));
    analyst.put("receivables.csv", &table("13,Larch,2026-03-30,60"));
    assert_eq!(analyst.total("receivables"), "510.00");
    assert_eq!(column(&analyst.slot("receivables")["replaced"], "name"), ["receivables [earlier 1].csv"]);
    analyst.call("DELETE /api/books/files/receivables.csv", json!({})).json();
    assert_eq!(analyst.names(), "");
    analyst.undo(&analyst.last_change()).json();
    assert_eq!(analyst.total("receivables"), "510.00");
}

#[test]
fn bank_downloads_under_one_name_join_and_a_longer_one_replaces() {
    let analyst = Analyst::new(&[]);
    let download = |rows: &[&str]| format!("Date,Description,Amount,Balance\n{}\n", rows.join("\n"));
    let rows = [
        "2026-03-20,Hazel,100,1100",
        "2026-03-23,Rent,-40,1060",
        "2026-03-27,Rowan,5,1065",
        "2026-03-30,Fee,-2,1063",
    ];
    analyst.put("bank.csv", &download(&rows[..1]));
    analyst.put("bank.csv", &download(&rows[..2]));
    analyst.put("bank.csv", &download(&rows[2..]));
    assert_eq!(analyst.names(), "bank [2].csv, bank.csv");
    let slot = analyst.slot("statements");
    assert_eq!(json!([slot["rows"], slot["total"]]), json!([4, "1063.00"]));
}

#[test]
fn a_change_is_undone_only_when_that_loses_no_later_one() {
    let analyst = Analyst::new(&[]);
    let balance = |amount| format!("account,balance\nMain,{amount}\n");
    let changes = [1, 2, 3].map(|amount| {
        analyst.put("accounts.csv", &balance(amount));
        analyst.last_change()
    });
    analyst.undo(&changes[1]).refuses(409, "Undo the later change first");
    analyst.undo(&changes[2]).json();
    analyst.undo(&changes[1]).json();
    assert_eq!(analyst.get("/api/books/files/accounts.csv").text, balance(1));
    analyst.undo(&json!(99)).refuses(404, "no such change");
}

#[test]
fn files_that_are_sent_at_once_are_all_kept() {
    let analyst = Analyst::new(&[]);
    std::thread::scope(|scope| {
        for (name, text) in BOOKS.into_iter().chain([("export.csv", OWED), ("export.csv", BILLS)]) {
            scope.spawn(|| analyst.put(name, text));
        }
    });
    assert_eq!(analyst.names().split(", ").count(), 8);
    assert_eq!(analyst.last_change(), 8);
}

#[test]
fn a_mapping_reads_its_own_files_and_their_successors_and_no_others() {
    let analyst = Analyst::new(&[]);
    let sheet = |rows: &[&str]| format!("Who,Paper,When,Sum\n{}\n", rows.join("\n"));
    let columns = |party: &str| json!({party: "Who", "invoice": "Paper", "issued": "When", "amount": "Sum"});
    let bills = ["Flint,71,2026-03-02,300", "Slate,72,2026-03-03,20"];
    analyst.put("list.csv", &sheet(&bills));
    analyst.put("list.txt", &sheet(&["Hazel,11,2026-03-04,800", "Rowan,12,2026-03-05,450"]));
    analyst.map("list.csv", "payables", columns("supplier"));
    assert_eq!([analyst.total("receivables"), analyst.total("payables")], [json!(null), json!("320.00")]);
    assert_holds(&analyst.get("/data").text, &["Read it as payables, like list.csv"]);
    analyst.map("list.txt", "receivables", columns("customer"));
    assert_eq!([analyst.total("receivables"), analyst.total("payables")], ["1250.00", "320.00"]);

    analyst.put("new.csv", &sheet(&[bills[0], bills[1], "Flint,73,2026-03-30,5"]));
    analyst.put("list.txt", &sheet(&["Rowan,12,2026-03-05,450", "Larch,13,2026-03-27,60"]));
    analyst.put("strangers.csv", &sheet(&["Maple,91,2026-03-05,7"]));
    assert_eq!([analyst.total("receivables"), analyst.total("payables")], ["510.00", "325.00"]);

    analyst.put("mistake.csv", &sheet(&["Birch,51,2026-03-06,9"]));
    for (table, party, read) in
        [("payables", "supplier", "payables"), ("receivables", "customer", "receivables")]
    {
        analyst.map("mistake.csv", table, columns(party));
        let reading = analyst.reading();
        let read_as = |name: &str| {
            reading["files"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()["read_as"]
                .clone()
        };
        assert_eq!(
            ["mistake.csv", "new.csv", "strangers.csv"].map(read_as),
            [json!(read), json!("payables"), json!(null)]
        );
    }
}

#[test]
fn every_table_can_be_picked() {
    let analyst = Analyst::new(&[]);
    for pick in wco_orchestrator::pickable().into_iter().filter(|it| !it.picks_lines()) {
        let is_chosen = |field: &str, is_needed| {
            is_needed
                || ["amount", "unit_cost"].contains(&field)
                || (field == "customer" && pick.table != "payables")
        };
        let fields: Vec<_> =
            pick.fields.iter().filter(|(field, it)| is_chosen(field, *it)).map(|it| it.0).collect();
        let headings: Vec<_> = ('p'..).zip(&fields).map(|(letter, _)| format!("Zq{letter}")).collect();
        let cell = |field: &&str| match *field {
            "date" | "issued" => "2026-03-02",
            "month" => "2026-02",
            "currency" => "EUR",
            "customer" | "supplier" | "name" | "account" | "sku" | "series" | "invoice" | "order" => "Hazel",
            _ => "4",
        };
        let cells: Vec<_> = fields.iter().map(cell).collect();
        analyst.put("odd.csv", &format!("{}\n{}\n", headings.join(","), cells.join(",")));
        analyst.map("odd.csv", pick.table, fields.iter().copied().zip(headings).collect());
        let files = analyst.reading()["files"].take();
        assert_eq!(json!([files[0]["read_as"], files[0]["rows"]]), json!([pick.table, 1]), "{files}");
        for name in ["odd.csv", "odd.layout.toml"] {
            analyst.call(&format!("DELETE /api/books/files/{name}"), json!({})).json();
        }
    }
    analyst.put("results.csv", "Line,Jan 2026,Feb 2026\nTakings,900,700\nGoods bought,500,400\n");
    assert_eq!(analyst.reading()["files"][0]["labels"], json!(["Takings", "Goods bought"]));
    analyst.map("results.csv", "profit_and_loss", json!({"revenue": "Takings", "cogs": "Goods bought"}));
    assert_eq!(analyst.total("profit_and_loss"), "1600.00");
    analyst.put("results.csv", "Line,Feb 2026,Mar 2026\nTakings,710,40\nGoods bought,400,30\n");
    assert_eq!(analyst.total("profit_and_loss"), "1650.00");
}

#[test]
fn weekly_files_make_room_by_setting_the_oldest_history_aside() {
    let analyst = Analyst::new(&["--max-upload", "1"]);
    let padding = "\n".repeat(280_000);
    for day in ["03", "10", "17", "24", "31"] {
        let rows = format!("Hazel,11,2026-02-09,400\nRowan,12,2026-03-02,{day}{padding}");
        analyst.put(
            &format!("aging-{day}.csv"),
            &format!("As of {day} Mar 2026\nCustomer,Invoice,Date,Amount\n{rows}"),
        );
    }
    assert_eq!(analyst.names(), "aging-17.csv, aging-24.csv, aging-31.csv");
    assert_eq!(analyst.total("receivables"), "431.00");
    assert!(analyst.get("/api/books/changes/4/files/aging-03.csv").text.starts_with("As of 03 Mar"));
}

#[test]
fn a_name_stays_text_in_the_page_and_in_a_download() {
    let analyst = Analyst::new(&[]);
    let name = "%3Cb%3E%22%C3%A9%22%3B%20x.csv";
    analyst.put(name, "<i>One,Two\n1,2\n");
    let page = analyst.get("/data").text;
    assert!(page.contains("&#60;b&#62;") && !page.contains("<b>\"") && !page.contains("<i>One"));
    let download = analyst.get(&format!("/api/books/files/{name}"));
    assert_eq!(download.header("content-disposition"), format!("attachment; filename*=UTF-8''{name}"));
    assert_eq!(download.header("content-type"), "application/octet-stream");
}

const DOUBTFUL: &str =
    "Customer,Invoice,Date,Amount,Status\nHazel,11,2026-02-03,900,Open\nHazel,12,2026-02-04,60,Pledged\n";

#[test]
fn an_answer_is_remembered_for_the_next_file_and_can_be_changed() {
    let analyst = Analyst::new(&[]);
    analyst.put("first.csv", DOUBTFUL);
    let question = analyst.reading()["questions"][0].take();
    assert_eq!(question["amount"], "60.00");
    let job = analyst.server.run(&analyst.caller, json!({}));
    assert_holds(job["error"].as_str().unwrap(), &["Pledged", "Data page"]);
    let answer = |answer: Value| {
        analyst.call("PUT /api/books/answers", json!({"id": question["id"], "answer": answer}))
    };
    answer(json!("perhaps")).refuses(422, "`open`");
    analyst
        .call("PUT /api/books/answers", json!({"id": "other", "answer": "open"}))
        .refuses(404, "no question");
    answer(json!("open")).json();
    assert_eq!(analyst.total("receivables"), "960.00");

    analyst.put("second.csv", &format!("{DOUBTFUL}Rowan,13,2026-03-30,5,Open\n"));
    assert_eq!(analyst.total("receivables"), "965.00");
    assert_eq!(analyst.reading()["answers"][0]["question"]["choices"], question["choices"]);
    answer(json!("paid")).json();
    assert_eq!(analyst.total("receivables"), "905.00");
    answer(json!(null)).json();
    assert_eq!(analyst.reading()["questions"][0]["id"], question["id"]);
}

#[test]
fn a_question_about_a_watched_folder_is_answered_in_the_folder() {
    let Analyst { server, user, .. } = Analyst::new(&[]);
    let owner = Caller::with_token(&user, "admin", "One");
    std::fs::remove_file(user.path("books/receivables.csv")).unwrap();
    user.write("books/owed.csv", DOUBTFUL);
    user.reads(&["schedule", "--company", "One", "--folder", user.path("books").to_str().unwrap()]);
    let id = server.get(&owner, "/api/books").json()["questions"][0]["id"].take();
    assert_holds(&server.get(&owner, "/data").text, &["answers.toml", id.as_str().unwrap()]);
    server
        .call(&owner, "PUT /api/books/answers", json!({"id": id, "answer": "open"}))
        .refuses(409, "answers.toml");
    user.write("books/answers.toml", &format!("{id} = 'open'"));
    assert_eq!(server.get(&owner, "/api/books").json()["questions"], json!([]));
}
