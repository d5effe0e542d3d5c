//! The treasury desk on a store: its limits under a race, and its log under a forger's hand.

use std::sync::Arc;

use jiff::Timestamp;
use wco_ledger::{CompanyId, Date};
use wco_report::Role;
use wco_report::treasury::{Bar, NewTransfer};
use wco_treasury::{Actor, Cash, Error, Policy, Transaction};

use super::sample::Sample;
use super::{Site, on_both};
use crate::Store;

on_both!(five_of_fifty_payments_pass_an_hourly_cap, any_change_to_the_log_closes_the_desk);

const POLICY: &str = "version = 1\ncurrency = 'USD'\nclaim = [
  { id = 'A', text = 'Known accounts.', source = 'The board', effective = 2026-01-01, destinations = [
    { name = 'Operating', number = '1001' }, { name = 'Payroll', number = '1002' }, { name = 'Cedar Steel', number = '7001' }] },
  { id = 'B', text = 'An hourly cap.', source = 'The board', effective = 2026-01-01, period_limit = { amount = 500000, hours = 1 } },
]";

/// Someone at the desk of the company `One`, at nine in the morning.
#[derive(Clone)]
pub struct Clerk {
    pub store: Store,
    pub today: Date,
}

impl Clerk {
    pub async fn with_policy(site: &Site) -> Clerk {
        let clerk = Clerk { store: site.open().await.unwrap(), today: "2026-04-01".parse().unwrap() };
        clerk.store.save_run(Sample::new("One", 1).run()).await.unwrap();
        clerk.by(Role::Admin, |it| it.adopt(&Policy::parse(POLICY)?)).await.unwrap();
        clerk
    }

    pub fn transact<T>(
        &self,
        desk: &mut wco_treasury::Desk,
        role: Role,
        work: impl Fn(&mut Transaction<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let now: Timestamp = format!("{}T09:00:00Z", self.today).parse().unwrap();
        work(&mut desk.begin(
            &Actor { name: role.key().to_owned(), role, is_signed_in: true },
            now,
            self.today,
            None,
        )?)
    }

    pub async fn by<T>(
        &self,
        role: Role,
        work: impl Fn(&mut Transaction<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.store.at_desk(&company(), |desk| self.transact(desk, role, &work)).await.unwrap()
    }
}

pub fn company() -> CompanyId {
    CompanyId::new("One")
}

/// Each of `accounts` is a name, a balance and a number.
pub fn cash(as_of: Date, accounts: &str, schedule: &str) -> Cash {
    let files = [
        ("company.toml", &*format!("name = 'One'\ncurrency = 'USD'\nas_of = {as_of}\n")),
        ("accounts.csv", &format!("account,balance,iban\n{accounts}")),
        ("schedule.csv", &format!("name,amount,date,category,account\n{schedule}")),
    ];
    Cash::of_books(Arc::new(wco_ingest::parse_text(&files).unwrap()), &[])
}

pub fn payment(to: &str, amount: i64) -> NewTransfer {
    let (from_account, to_account, reason) = ("Operating".to_owned(), to.to_owned(), "A bill".to_owned());
    NewTransfer { from_account, to_account, amount: amount.into(), reason, ..NewTransfer::default() }
}

fn bar<T>(result: Result<T, Error>) -> Option<Bar> {
    result.err().map(|error| if let Error::Caged(it) = error { it.bar } else { panic!("{error}") })
}

async fn five_of_fifty_payments_pass_an_hourly_cap(site: &Site) {
    let clerk = Clerk::with_policy(site).await;
    let cash = Arc::new(cash(clerk.today - 1, "Operating,90000000,1001\n", ""));
    let mut race = tokio::task::JoinSet::new();
    for racer in 0..5 {
        let (clerk, cash) = (Clerk { store: site.open().await.unwrap(), ..clerk }, cash.clone());
        race.spawn(async move {
            let mut bars = Vec::new();
            for at in 0..10 {
                // The same request twice would be one transfer.
                let mut new = payment("Cedar Steel", 100_000);
                new.reason = format!("Bill {racer}-{at}");
                bars.push(bar(clerk.by(Role::Analyst, |it| it.propose(&cash, &new)).await));
            }
            bars
        });
    }
    let bars = race.join_all().await.concat();
    assert_eq!(
        [None, Some(Bar::PeriodLimit)].map(|bar| bars.iter().filter(|it| **it == bar).count()),
        [5, 45]
    );
    assert_eq!(clerk.store.verify_log(&company(), None).await.unwrap().unwrap().entries, 51);

    let stranger = payment("GB82WEST12345698765432", 1);
    assert_eq!(bar(clerk.by(Role::Admin, |it| it.propose(&cash, &stranger)).await), Some(Bar::Allowlist));
    let id = clerk.store.desk(&company()).await.unwrap().unwrap().transfers()[0].proposal.id.clone();
    clerk.by(Role::Approver, |it| it.approve(&id)).await.unwrap();
    clerk.by(Role::Analyst, |it| it.set_switch("A drill")).await.unwrap();
    assert_eq!(bar(clerk.by(Role::Admin, |it| it.propose(&cash, &stranger)).await), Some(Bar::KillSwitch));
    assert_eq!(bar(clerk.by(Role::Admin, |it| it.issue(&cash, &id)).await), Some(Bar::KillSwitch));
    clerk.by(Role::Approver, |it| it.clear_switch("It is over")).await.unwrap();
    assert_eq!(bar(clerk.by(Role::Analyst, |it| it.issue(&cash, &id)).await), None);
}

async fn any_change_to_the_log_closes_the_desk(site: &Site) {
    let clerk = Clerk::with_policy(site).await;
    clerk
        .by(Role::Approver, |it| {
            it.set_switch("A drill").and(it.clear_switch("Over")).and(it.set_switch("Fraud"))
        })
        .await
        .unwrap();
    site.execute("CREATE TABLE copy AS SELECT * FROM audit_entries");
    for (forgery, entry) in [
        ("UPDATE audit_entries SET record = replace(record, 'drill', 'thrill')", 2),
        ("DELETE FROM audit_entries WHERE number = 3", 3),
        ("DELETE FROM audit_entries WHERE number = 4", 4),
        ("DELETE FROM audit_entries", 1),
    ] {
        site.execute(forgery);
        let refusal = clerk.by(Role::Admin, |it| it.set_switch("Again")).await;
        assert!(
            matches!(refusal, Err(Error::Damaged { number, .. }) if number == entry),
            "{forgery}: {refusal:?}"
        );
        site.execute("DELETE FROM audit_entries; INSERT INTO audit_entries SELECT * FROM copy");
    }
    let head = clerk.store.verify_log(&company(), None).await.unwrap().unwrap().head;
    for (kept, is_found) in [(head.as_str(), true), ("0f", false)] {
        assert_eq!(clerk.store.verify_log(&company(), Some(kept)).await.unwrap().is_ok(), is_found);
    }
}
