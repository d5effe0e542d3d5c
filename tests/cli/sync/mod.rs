//! `wco connect` and `wco sync`, against loopback mocks. They prove wiring, and nothing of the live services.
//!
//! Each system holds the same company: Alder has paid 400 of 1,000 and had a credit of 100, of which 60 is set against
//! that invoice; Birch owes 200 euros at 1.25; and Cedar is owed 300. Each month it sells 900, at a cost of 600, and
//! pays 70 of rent.

mod erpnext;
mod quickbooks;
mod xero;

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use tokio::runtime::Runtime;
use url::Url;
use wco_ledger::{Books, ProfitSection};
use wiremock::{MockServer, Request, ResponseTemplate};

use crate::user::{User, assert_holds, column};

const SECRET: &str = "key-77:s3cret-41";

/// What a system answers to a request that it has let in, or nothing if it has no such address.
type Answers = fn(&Request) -> Option<Value>;

#[derive(Default)]
struct State {
    /// Of the tokens in force. Any other is dead.
    generation: usize,
    /// Answers in place of the next requests whose address holds the text.
    faults: Vec<(&'static str, ResponseTemplate)>,
}

pub struct Erp {
    pub user: User,
    name: &'static str,
    state: Arc<Mutex<State>>,
    server: MockServer,
    _runtime: Runtime,
}

fn query(request: &Request, name: &str) -> String {
    request
        .url
        .query_pairs()
        .find(|(key, _)| key == name)
        .map(|(_, value)| value.into_owned())
        .unwrap_or_default()
}

fn reply(status: u16, body: Value) -> ResponseTemplate {
    ResponseTemplate::new(status).set_body_json(body)
}

impl State {
    fn answer(&mut self, request: &Request, answers: Answers) -> ResponseTemplate {
        let address = request
            .url
            .query_pairs()
            .fold(request.url.path().to_owned(), |all, (key, value)| format!("{all} {key}={value}"));
        if let Some(at) = self.faults.iter().position(|(text, _)| address.contains(text)) {
            return self.faults.remove(at).1;
        }
        let (body, proof) = (
            String::from_utf8_lossy(&request.body),
            request.headers.get("authorization").map(|it| it.to_str().unwrap()),
        );
        let allowed = [format!("Bearer access-{}", self.generation), format!("token {SECRET}")];
        match request.method.as_str() {
            "POST" if address == "/token" => {
                let is_client =
                    proof.is_some_and(|it| it.starts_with("Basic ")) || body.contains("client_id=app");
                if !is_client
                    || !body.split('&').any(|it| {
                        it == "code=c0de" || it == format!("refresh_token=refresh-{}", self.generation)
                    })
                {
                    return reply(400, json!({"error": "invalid_grant"}));
                }
                self.generation += 1;
                reply(
                    200,
                    json!({"access_token": format!("access-{}", self.generation), "refresh_token": format!("refresh-{}", self.generation)}),
                )
            }
            "GET" if !allowed.iter().any(|it| Some(it.as_str()) == proof) => {
                reply(401, json!({"Detail": "TokenExpired"}))
            }
            "GET" => answers(request).map_or(ResponseTemplate::new(404), |body| reply(200, body)),
            _ => ResponseTemplate::new(405),
        }
    }
}

impl Erp {
    /// Connected to the folder `erp`.
    pub fn connected(name: &'static str) -> Erp {
        let answers = [
            ("xero", xero::answer as Answers),
            ("quickbooks", quickbooks::answer),
            ("erpnext", erpnext::answer),
        ];
        let answers = answers.into_iter().find(|it| it.0 == name).unwrap().1;
        let (runtime, state) = (Runtime::new().unwrap(), Arc::new(Mutex::new(State::default())));
        let (server, shared) = (runtime.block_on(MockServer::builder().start()), state.clone());
        let respond = move |request: &Request| shared.lock().unwrap().answer(request, answers);
        runtime
            .block_on(wiremock::Mock::given(wiremock::matchers::any()).respond_with(respond).mount(&server));
        let erp = Erp { user: User::with_books(&[]), name, state, server, _runtime: runtime };
        assert_eq!(erp.connect("erp", |state| format!("code=c0de&state={state}&realmId=77")), Ok(()));
        erp
    }

    fn connect(&self, folder: &str, landed: impl Fn(&str) -> String) -> Result<(), String> {
        let (url, tokens) = (self.server.uri(), format!("{}/token", self.server.uri()));
        let mut command = self.user.command(&[
            "connect",
            self.name,
            folder,
            "--url",
            &url,
            "--token-url",
            &tokens,
            "--client-id",
            "app",
        ]);
        // Xero's app has no secret, and proves itself by PKCE.
        command.envs((self.name != "xero").then_some(("WCO_ERP_SECRET", SECRET)));
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut said = String::new();
        for line in BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap) {
            if let Some((_, state)) =
                Url::parse(&line).ok().as_ref().and_then(|it| it.query_pairs().find(|it| it.0 == "state"))
            {
                writeln!(child.stdin.take().unwrap(), "http://localhost:8976/callback?{}", landed(&state))
                    .unwrap();
            }
            said += &format!("{} ", line.trim());
        }
        if child.wait().unwrap().success() { Ok(()) } else { Err(said) }
    }

    pub fn fail(&self, text: &'static str, times: usize, answer: ResponseTemplate) {
        self.state.lock().unwrap().faults.extend(std::iter::repeat_n((text, answer), times));
    }

    fn files(&self) -> BTreeMap<String, String> {
        let entries =
            self.user.path("erp").read_dir().unwrap().map(|it| it.unwrap().path()).filter(|it| it.is_file());
        entries
            .map(|it| {
                (
                    it.file_name().unwrap().to_str().unwrap().to_owned(),
                    String::from_utf8_lossy(&std::fs::read(it).unwrap()).into(),
                )
            })
            .collect()
    }

    /// The next sync's notes, as one text.
    fn notes(&self) -> String {
        self.user.json(&["sync", "erp"])["notes"].to_string()
    }

    /// As a run reads the folder.
    fn books(&self) -> Books {
        let today = "2000-01-01".parse().unwrap();
        let options = wco_ingest::Options { as_of: None, today, skip_bad_rows: false };
        wco_ingest::parse(&wco_ingest::load(&self.user.path("erp")).unwrap(), &options).unwrap()
    }

    /// Each fault must fail a sync with its words, and leave every table as it was.
    fn refuses(&self, faults: Vec<(&'static str, usize, ResponseTemplate, &str)>) {
        self.user.reads(&["sync", "erp"]);
        let tables = || self.files().into_iter().filter(|it| !it.0.starts_with('.')).collect::<Vec<_>>();
        let before = tables();
        for (text, times, answer, words) in faults {
            self.fail(text, times, answer);
            let done = self.user.run(&["sync", "erp"]);
            assert_holds(&done.err.split_whitespace().collect::<Vec<_>>().join(" "), &[words]);
            assert!(done.status == Some(1) && tables() == before, "{text}");
            assert!(
                ["s3cret", "refresh-", "access-"].iter().all(|it| !done.err.contains(it)),
                "{}",
                done.err
            );
        }
        self.user.reads(&["sync", "erp"]);
    }
}

#[test]
fn each_system_gives_the_same_books() {
    for name in ["xero", "quickbooks", "erpnext"] {
        let erp = Erp::connected(name);
        assert_eq!(erp.user.json(&["sync", "erp"])["notes"], json!([]), "{name}");
        let (report, files) = (erp.user.json(&["analyze", "erp"]), erp.files());
        let fact = |id| erp.user.json(&["explain", "latest", id])["fact"]["value"].to_string();
        let figures = [
            "receivables.balance",
            "payables.balance",
            "inventory.value",
            "forecast.opening_cash",
            "monthly.revenue",
            "monthly.cogs",
        ];
        assert_holds(
            &figures.map(fact).join(" ").replace(|it: char| !"0123456789. ".contains(it), ""),
            &["750.00 300.00 100.00 5000.10 900.00 600.00"],
        );
        assert_eq!(
            column(&report["findings"], "code")
                .into_iter()
                .filter(|it| (it.contains("pa") && *it != "stopped_paying") || it.contains("same"))
                .count(),
            0,
            "{}",
            report["findings"]
        );
        assert_holds(&files["payments.csv"], &["2026-02-10,400,Alder,cash", "2026-02-20,60,Alder,credit"]);
        assert!(files.values().all(|text| !text.contains("s3cret") && !text.contains("refresh-")));
    }
}

#[test]
fn each_system_brings_its_expenses_and_bank_transactions_or_says_why_not() {
    let systems = [
        ("xero", xero::bank as fn(&str) -> Vec<_>, "BankTransactions", "ProfitAndLoss"),
        ("quickbooks", quickbooks::bank, "GeneralLedger", "ProfitAndLoss"),
        ("erpnext", erpnext::bank, "GL%20Entry", "query_report"),
    ];
    for (name, bank, transactions, profit) in systems {
        let erp = Erp::connected(name);
        erp.notes();
        let day = (erp.books().as_of - 9).to_string();
        bank(&day).into_iter().for_each(|(text, body)| erp.fail(text, 1, reply(200, body)));
        assert_eq!(erp.notes(), "[]", "{name}");
        let books = erp.books();
        let [statement] = &books.statements[..] else { panic!("{name}: {:?}", books.statements) };
        let moved = Vec::from_iter(
            statement.movements.iter().map(|it| format!("{} {} {}", it.date, it.amount, it.text)),
        );
        assert_eq!(moved, [format!("{day} 400 Alder"), format!("{day} -250 Lee & Sons")], "{name}");
        assert_eq!((statement.opening, statement.closed_on), ("4850.1".parse().ok(), Some(books.as_of)));
        let month = books.profit_and_loss.last().unwrap();
        let costs = month.lines.iter().filter(|it| it.section == ProfitSection::OperatingExpenses);
        assert_eq!(
            Vec::from_iter(costs.map(|it| format!("{} {}", it.name, it.amount.decimal().normalize()))),
            ["Rent 70"]
        );
        assert!(month.is_reconciled && books.accounts.len() == 1, "{name}");

        erp.user.write("erp/bank.csv", &format!("Date,Description,Amount,Balance\n{day},Fee,-5,5000.10\n"));
        let both = erp.books().statements.into_iter().flat_map(|it| it.movements).map(|it| it.text);
        assert_eq!(Vec::from_iter(both), ["Fee"], "{name}");
        std::fs::remove_file(erp.user.path("erp/bank.csv")).unwrap();

        erp.fail(transactions, 1, ResponseTemplate::new(403));
        erp.fail(profit, 1, ResponseTemplate::new(404));
        assert_holds(
            &erp.notes(),
            &["profit and loss was not brought up to date", "bank transactions are left out", "status 403"],
        );
        let books = erp.books();
        assert!(
            books.statements.is_empty() && books.receivables.is_some() && books.profit_and_loss.len() == 24
        );
        assert_eq!(erp.user.json(&["analyze", "erp"])["forecast"]["checked_against"], "profit_and_loss");
    }
}

#[test]
fn a_rotated_token_is_kept_through_a_failure_a_race_and_an_expiry() {
    let erp = Erp::connected("xero");
    erp.fail("Organisation", 1, ResponseTemplate::new(400));
    assert_eq!(erp.user.run(&["sync", "erp"]).status, Some(1));
    std::thread::scope(|scope| (0..3).for_each(|_| _ = scope.spawn(|| erp.user.reads(&["sync", "erp"]))));
    let before = erp.state.lock().unwrap().generation;
    erp.fail("Payments", 1, reply(401, json!({"Detail": "TokenExpired"})));
    erp.user.reads(&["sync", "erp"]);
    assert_eq!(erp.state.lock().unwrap().generation, before + 2);
    erp.state.lock().unwrap().generation = 0;
    assert_holds(&erp.user.run(&["sync", "erp"]).err, &["no longer takes this consent"]);
}

#[test]
fn a_connection_is_refused_with_its_cause() {
    let mut erp = Erp::connected("quickbooks");
    for (folder, landed, words) in [
        ("new", "code=c0de&state=other&realmId=77", "answers another link"),
        ("new", "error=access_denied", "holds no consent"),
        ("books", "", "has invoices of its own"),
    ] {
        assert_holds(&erp.connect(folder, |_| landed.to_owned()).unwrap_err(), &[words]);
    }
    erp.user.reads(&["sync", "erp"]);
    let sealed = erp.files()[".connection"].clone();
    let other = |entity: &str, record: Value| reply(200, json!({"QueryResponse": {entity: [record]}}));
    erp.fail("company/78", 1, other("CompanyInfo", json!({"CompanyName": "Other Mfg"})));
    erp.fail(
        "company/78",
        1,
        other("Preferences", json!({"CurrencyPrefs": {"HomeCurrency": {"value": "USD"}}})),
    );
    let refusal = erp.connect("erp", |state| format!("code=c0de&state={state}&realmId=78")).unwrap_err();
    assert!(refusal.contains("another company's books") && erp.files()[".connection"] == sealed, "{refusal}");
    assert_holds(&erp.user.run(&["sync", "books"]).err, &["books is not connected"]);
    erp.user.variables.extend([("WCO_SECRET_KEY", "x".repeat(32)), ("WCO_ERP_SECRET", SECRET.to_owned())]);
    assert_holds(&erp.user.run(&["sync", "erp"]).err, &["sealed with another key"]);
    assert_holds(
        &erp.user.run(&["connect", "erpnext", "new", "--url", "http://erp.invalid"]).err,
        &["must start with https://"],
    );
}

#[test]
fn a_sync_keeps_what_the_user_has_added_as_they_wrote_it() {
    let erp = Erp::connected("xero");
    erp.user.write(
        "erp/accounts.csv",
        "Account;Balance;Minimum;Note\r\nMAIN;1,50;1.000,25;Ours\r\nClosed;7,00;;\r\n",
    );
    erp.user.write("erp/financials.csv", "month,revenue,cogs,kind\n2099-01,5,4,plan\n");
    erp.user.write("erp/rates.csv", "date,currency,rate\n15 Jan 2026,eur,1.3\n");
    assert_holds(&erp.user.reads(&["sync", "erp"]), &["accounts.csv loses 1 row", "closed"]);
    let files = erp.files();
    assert_eq!(
        files["accounts.csv"],
        "\u{feff}Account;Balance;Minimum;Note;currency\nMain;5000,1;1.000,25;Ours;USD\n"
    );
    assert_eq!(files["rates.csv"], "\u{feff}date,currency,rate,source\n15 Jan 2026,eur,1.3,\n");
    assert!(
        files["financials.csv"].contains("2099-01,5,4,plan\n")
            && erp.user.path("erp/previous/1-accounts.csv").exists()
    );
    erp.user.reads(&["sync", "erp"]);
    assert_eq!(erp.files()["financials.csv"], files["financials.csv"]);

    erp.user.write(
        "erp/rates.csv",
        "date,currency,rate,source\n2026-01-15,EUR,9,ledger\n2026-01-16,EUR,8,ledger\n",
    );
    erp.user.write("erp/inventory.csv", "sku,on_hand,unit_cost,description\nBOLT,5,250,Mine\n");
    erp.fail(
        "Items",
        1,
        reply(
            200,
            json!({"Items": [{"Code": "BOLT", "Name": "Theirs", "QuantityOnHand": 0, "TotalCostPool": 0}]}),
        ),
    );
    erp.user.reads(&["sync", "erp"]);
    assert!(erp.files()["rates.csv"].ends_with("source\n2026-01-15,EUR,1.25,ledger\n"));
    assert_holds(&erp.files()["inventory.csv"], &["BOLT,0,250,Mine"]);
    erp.user.write("erp/accounts.csv", "account,balance,currency,minimum\nMain,9,JPY,1000000\n");
    assert_holds(&erp.user.run(&["sync", "erp"]).err, &["`Main` is in `JPY`"]);
}

#[test]
fn a_sync_that_was_cut_off_is_never_read_and_is_finished_by_the_next() {
    let erp = Erp::connected("erpnext");
    std::fs::create_dir(erp.user.path("erp/.ready")).unwrap();
    erp.user.write("erp/.ready/accounts.csv", "account,balance\nMain,1\n");
    assert_holds(&erp.user.run(&["analyze", "erp"]).err, &["cut off"]);
    erp.user.reads(&["sync", "erp"]);
    erp.user.reads(&["analyze", "erp"]);
}
