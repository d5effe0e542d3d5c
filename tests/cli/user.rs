//! A user with a folder, a store of their own, and no setting that could reach a real service.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use rust_decimal::Decimal;
use serde_json::Value;
use tempfile::TempDir;

pub const COMPANY: &str = "name = 'Example Mfg'\ncurrency = 'USD'\nas_of = 2026-03-31\nminimum_cash = 1000\n";

/// Small books on which every agent has something to say.
pub const BOOKS: [(&str, &str); 6] = [
    ("company.toml", COMPANY),
    (
        "receivables.csv",
        "invoice,customer,issued,due,amount\nR1,Alder Tools Ltd,2026-01-05,2026-02-04,90000\n\
         R2,Birch Marine,2026-03-16,2026-04-15,110000\n",
    ),
    ("payables.csv", "invoice,supplier,issued,amount,terms\nB1,Cedar Steel,2026-03-30,40000,2/10 Net 30\n"),
    (
        "inventory.csv",
        "sku,description,on_hand,unit_cost,lead_time_days,monthly_demand,monthly_demand_sd\n\
         BOLT-9,Dogwood bolt,9000,5,30,500,50\n",
    ),
    ("financials.csv", "month,revenue,cogs\n2026-03,100000,60000\n"),
    ("accounts.csv", "account,balance\nMain,250000\n"),
];

pub struct User {
    home: TempDir,
    pub variables: Vec<(&'static str, String)>,
}

pub struct Done {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl User {
    /// With [`BOOKS`] in the folder `books`, each of `changes` replacing or adding a file.
    pub fn with_books(changes: &[(&str, &str)]) -> User {
        let user = User { home: TempDir::new().unwrap(), variables: Vec::new() };
        fs::create_dir(user.path("books")).unwrap();
        BOOKS.iter().chain(changes).for_each(|(name, text)| user.write(&format!("books/{name}"), text));
        user
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wco"));
        command.args(args).current_dir(self.home.path()).env_clear().env("WCO_DB", self.path("wco.db"));
        command.env("WCO_SPOOL", self.path("spool")).env("WCO_STOP_FILE", self.path("stop"));
        command.env("WCO_SECRET_KEY", "a key that is long enough for a test");
        // Windows needs this one to open a socket.
        command.envs(std::env::var_os("SYSTEMROOT").map(|root| ("SYSTEMROOT", root)));
        command.envs(self.variables.clone());
        command
    }

    pub fn run(&self, args: &[&str]) -> Done {
        let output = self.command(args).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Done { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    /// What a command that must succeed prints, with its lines joined.
    pub fn reads(&self, args: &[&str]) -> String {
        let done = self.run(args);
        assert_eq!(done.status, Some(0), "{args:?}: {}", done.err);
        done.out.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    pub fn json(&self, args: &[&str]) -> Value {
        let done = self.run(&[args, &["--json"]].concat());
        assert_eq!(done.status, Some(0), "{args:?}: {}", done.err);
        serde_json::from_str(&done.out).unwrap()
    }

    /// The report on `books`, which must add up.
    pub fn analyzes(&self, flags: &[&str]) -> Value {
        let report = self.json(&[&["analyze", "books"], flags].concat());
        assert_adds_up(&report);
        report
    }
}

pub fn money(value: &Value) -> Decimal {
    value.as_str().unwrap_or_else(|| panic!("{value} is not money")).parse().unwrap()
}

pub fn each(list: &Value) -> impl Iterator<Item = &Value> + Clone {
    list.as_array().unwrap_or_else(|| panic!("{list} is not a list")).iter()
}

/// One field of each item of a list, as text.
pub fn column<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    each(list).map(|item| item[field].as_str().unwrap()).collect()
}

#[track_caller]
pub fn assert_holds(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

pub fn assert_adds_up(report: &Value) {
    let (forecast, roadmap) = (&report["forecast"], &report["roadmap"]);
    let steps = each(&roadmap["steps"]);
    assert_eq!(
        steps.clone().map(|step| money(&step["cash_released"])).sum::<Decimal>(),
        money(&roadmap["cash_released"])
    );
    assert!(!report.to_string().contains("(not known)"), "a placeholder has no fact");
    if forecast["opening_cash"].is_null() {
        return;
    }
    let (mut cash, mut gained) = (money(&forecast["opening_cash"]), Decimal::ZERO);
    for (at, week) in each(&forecast["weeks"]).enumerate() {
        cash += week["lines"].as_object().unwrap().values().map(money).sum::<Decimal>();
        gained += steps.clone().map(|step| money(&step["weekly_cash"][at])).sum::<Decimal>();
        assert_eq!(money(&week["closing_cash"]), cash);
        assert_eq!(money(&roadmap["daily_cash"][at * 7 + 6]), cash + gained);
    }
}
