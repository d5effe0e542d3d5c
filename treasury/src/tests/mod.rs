mod asking;
mod caging;
mod payments;
mod planning;
mod policies;
mod receipts;

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use wco_ledger::{CompanyId, Date};
use wco_report::Role;
use wco_report::treasury::{Bar, Instruction, NewTransfer, Plan, Transfer, TransferId, TransferState};

use crate::{Actor, Cash, Desk, Error, Policy, Transaction};

const COMPANY: &str = "name = 'Example Mfg'\ncurrency = 'USD'\nschedule_is_complete = true\n";
const ACCOUNTS: &str = "account,bank,entity,currency,balance,minimum,iban,bic\n";
const SCHEDULE: &str = "name,amount,date,category,account\n";
const TWO_ACCOUNTS: &str = "Operating,Elm,,USD,1000000,100000,1001,\nPayroll,Elm,,USD,10000,5000,1002,";
const EURO_IBAN: &str = "DE89370400440532013000";

/// A company's desk on the morning of Wednesday 1 April 2026, with books of the day before.
struct Office {
    cash: Cash,
    desk: Desk,
    now: Timestamp,
}

/// Every account of these tests is a destination, with one supplier. Each of `rules` is a claim, `C1` onwards.
fn policy_text(rules: &[&str], terms: &str) -> String {
    let own: String = (1001..1040).map(|it| format!("{{ name = 'A{it}', number = '{it}' }}, ")).collect();
    let listed = format!(
        "destinations = [{own}{{ name = 'Euro', number = '{EURO_IBAN}' }}, {{ name = 'Revolver', number = '9001' }}, \
         {{ name = 'Cedar Steel', number = '7001', bic = '021000021' }}]"
    );
    let claim = |(at, rule): (usize, &&str)| {
        let effective = if rule.contains("effective") { "" } else { "effective = 2026-01-01" };
        format!("[[claim]]\nid = 'C{at}'\ntext = 'Rule {at}.'\nsource = 'The board'\n{effective}\n{rule}\n")
    };
    let claims: String = [listed.as_str()].iter().chain(rules).enumerate().map(claim).collect();
    format!("version = 1\ncurrency = 'USD'\n{claims}{terms}")
}

fn cash(accounts: &str, schedule: &str, settings: &str) -> Cash {
    cash_on("2026-03-31", accounts, schedule, settings)
}

fn cash_on(as_of: &str, accounts: &str, schedule: &str, settings: &str) -> Cash {
    let files = [
        ("company.toml", &*format!("{COMPANY}as_of = {as_of}\n{settings}")),
        ("accounts.csv", &format!("{ACCOUNTS}{accounts}\n")),
        ("schedule.csv", &format!("{SCHEDULE}{schedule}\n")),
        (
            "receivables.csv",
            "invoice,customer,issued,due,amount,paid_on\nR-1,Alder,2026-02-01,2026-03-03,900,2026-03-05\n",
        ),
        ("rates.csv", "date,currency,rate\n2026-03-31,EUR,1.10\n"),
        (
            "payables.csv",
            "invoice,supplier,issued,due,amount,paid_on\nB-77,Fir Freight,2026-02-01,2026-03-03,900,2026-03-05\n",
        ),
    ];
    let value = wco_ledger::Currency::USD.round_f64(2e6);
    let stock =
        wco_report::KindTotal { kind: None, items: 1, value, dead: wco_ledger::Money::ZERO, dio: None };
    Cash::of_books(Arc::new(wco_ingest::parse_text(&files).unwrap()), &[stock])
}

fn order(from: &str, to: &str, amount: &str) -> NewTransfer {
    NewTransfer {
        from_account: from.to_owned(),
        to_account: to.to_owned(),
        amount: amount.parse().unwrap(),
        reason: "A test".to_owned(),
        ..NewTransfer::default()
    }
}

fn bar<T>(result: Result<T, Error>) -> Option<Bar> {
    match result {
        Ok(_) => None,
        Err(Error::Caged(refusal)) => Some(refusal.bar),
        Err(other) => panic!("{other}"),
    }
}

impl Office {
    fn without_policy(cash: Cash) -> Office {
        let desk = Desk::open(CompanyId::new("Example Mfg"), &[], None).unwrap();
        Office { cash, desk, now: "2026-04-01T09:00:00Z".parse().unwrap() }
    }

    fn new(cash: Cash, rules: &[&str], terms: &str) -> Office {
        let (mut office, policy) =
            (Office::without_policy(cash), Policy::parse(&policy_text(rules, terms)).unwrap());
        office.by("admin", |it, _| it.adopt(&policy)).unwrap();
        office
    }

    fn plain(rules: &[&str]) -> Office {
        Office::new(cash(TWO_ACCOUNTS, "", ""), rules, "")
    }

    fn today(&self) -> Date {
        format!("{:.10}", self.now.to_string()).parse().unwrap()
    }

    fn wait(&mut self, hours: i64) {
        self.now += SignedDuration::from_hours(hours);
    }

    /// A person's name starts with their role.
    fn by<T>(
        &mut self,
        name: &str,
        act: impl FnOnce(&mut Transaction<'_>, &Cash) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let role = Role::ALL.into_iter().find(|it| name.starts_with(it.key())).unwrap();
        let (actor, today) = (Actor { name: name.to_owned(), role, is_signed_in: true }, self.today());
        act(&mut self.desk.begin(&actor, self.now, today, None)?, &self.cash)
    }

    fn propose(&mut self, new: &NewTransfer) -> Result<TransferId, Error> {
        self.by("analyst", |it, cash| it.propose(cash, new)).map(|it| it.proposal.id)
    }

    fn approve(&mut self, name: &str, id: &TransferId) -> Result<Transfer, Error> {
        self.by(name, |it, _| it.approve(id))
    }

    fn issue(&mut self, id: &TransferId) -> Result<Instruction, Error> {
        self.by("analyst", |it, cash| it.issue(cash, id))
    }

    fn send(&mut self, new: &NewTransfer) -> (TransferId, Instruction) {
        let id = self.propose(new).unwrap();
        self.approve("approver", &id).unwrap();
        (id.clone(), self.issue(&id).unwrap())
    }

    fn state(&mut self, id: &TransferId) -> TransferState {
        self.by("viewer", |it, _| Ok(it.desk().transfer(id)?.state)).unwrap()
    }

    fn plan(&self, days: usize) -> Plan {
        crate::plan(&self.desk, &self.cash, None, self.today(), days).unwrap()
    }
}
