//! A seeded quarter at the desk, against a bank that keeps its own accounts, with crashes and unruly files.

use std::collections::{BTreeMap, BTreeSet};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wco_ledger::{Date, SourceFile};
use wco_report::Role;
use wco_report::treasury::{Bar, NewTransfer, TransferState};
use wco_treasury::{Cash, Error, Transaction};

use super::desk::{Clerk, cash, company, payment};
use super::{Site, on_both};

on_both!(cash_is_conserved_nothing_is_paid_twice_and_only_a_receipt_means_done);

const ACCOUNTS: [(&str, &str); 2] = [("Operating", "1001"), ("Payroll", "1002")];
const OPENING: i64 = 5_000_000;
const WAGES: i64 = 120_000;
const STRANGER: &str = "6666";

/// It knows the desk only by the payment files that it is handed. Amounts are whole dollars.
#[derive(Default)]
struct Bank {
    balances: BTreeMap<String, i64>,
    files: BTreeMap<String, String>,
    /// Each transfer that it made and did not send back, by its id.
    paid: BTreeMap<String, i64>,
    today: Vec<(String, i64, String)>,
    /// Files on their way, each with the day on which it comes.
    post: Vec<(Date, String)>,
}

fn between<'a>(text: &'a str, marks: &[&str], end: char) -> &'a str {
    marks.iter().fold(text, |rest, mark| rest.split_once(mark).unwrap().1).split(end).next().unwrap()
}

impl Bank {
    fn book(&mut self, account: &str, amount: i64, mark: &str, id: &str) {
        *self.balances.entry(account.to_owned()).or_default() += amount;
        self.today.push((account.to_owned(), amount, format!("{mark}{},00NTRF{id}", amount.abs())));
    }

    fn report(&mut self, day: Date, id: &str, reason: &str) {
        let group = format!(
            "<OrgnlMsgId>{id}</OrgnlMsgId><GrpSts>RJCT</GrpSts><StsRsnInf><Rsn><Cd>{reason}</Cd></Rsn></StsRsnInf>"
        );
        self.post.push((day, format!("<Document><CstmrPmtStsRpt><OrgnlGrpInfAndSts>{group}</OrgnlGrpInfAndSts></CstmrPmtStsRpt></Document>")));
    }

    fn take(&mut self, file: &str, day: Date, luck: &mut ChaCha8Rng) {
        let id = between(file, &["<MsgId>"], '<');
        if let Some(first) = self.files.insert(id.to_owned(), file.to_owned()) {
            assert_eq!(first, file);
            return self.report(day, id, "DUPL");
        }
        let amount: i64 = between(file, &["<InstdAmt", ">"], '.').parse().unwrap();
        let [from, to] = ["<DbtrAcct>", "<CdtrAcct>"].map(|end| between(file, &[end, "<Othr><Id>"], '<'));
        if luck.random_bool(0.1) {
            return self.report(day + 1, id, "AC04");
        }
        self.book(from, -amount, "D", id);
        if luck.random_bool(0.1) {
            return self.book(from, amount, "RD", id);
        }
        self.book(to, amount, "C", id);
        self.paid.insert(id.to_owned(), amount);
    }

    /// A statement may come days late, and twice.
    fn close(&mut self, day: Date, luck: &mut ChaCha8Rng) {
        let (entries, date) =
            (std::mem::take(&mut self.today), day.to_string().replace('-', "").split_off(2));
        let balance =
            |amount: i64| format!("{}{date}USD{},00", if amount < 0 { "D" } else { "C" }, amount.abs());
        for (_, number) in ACCOUNTS.into_iter().filter(|it| entries.iter().any(|entry| entry.0 == it.1)) {
            let (own, closing) = (entries.iter().filter(|it| it.0 == number), self.balances[number]);
            let opening = balance(closing - own.clone().map(|it| it.1).sum::<i64>());
            let lines: String = own.map(|it| format!(":61:{date}{}\n", it.2)).collect();
            let text =
                format!(":20:S\n:25:{number}\n:28C:1\n:60F:{opening}\n{lines}:62F:{}\n-\n", balance(closing));
            self.post
                .extend((0..luck.random_range(1..3)).map(|_| (day + luck.random_range(1..5), text.clone())));
        }
    }
}

struct Quarter<'a> {
    site: &'a Site,
    clerk: Clerk,
    bank: Bank,
    luck: ChaCha8Rng,
    paydays: Vec<Date>,
    crashes: usize,
}

impl Quarter<'_> {
    /// The process may die before its decision is stored, or before its answer is heard. Either way it is asked again.
    async fn step<T>(
        &mut self,
        role: Role,
        work: impl Fn(&mut Transaction<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        match self.luck.random_range(0..12) {
            0 => {
                drop(self.clerk.transact(&mut self.clerk.store.desk(&company()).await.unwrap()?, role, &work))
            }
            1 => drop(self.clerk.by(role, &work).await),
            _ => return self.clerk.by(role, work).await,
        }
        (self.clerk.store, self.crashes) = (self.site.open().await.unwrap(), self.crashes + 1);
        self.clerk.by(role, work).await
    }

    fn books(&self, payroll_number: &str) -> Cash {
        let [operating, payroll] = ACCOUNTS.map(|(_, number)| self.bank.balances[number]);
        let coming = self.paydays.iter().filter(|it| **it >= self.clerk.today);
        let schedule: String = coming.map(|day| format!("Wages,-{WAGES},{day},payroll,Payroll\n")).collect();
        cash(
            self.clerk.today - 1,
            &format!("Operating,{operating},1001\nPayroll,{payroll},{payroll_number}\n"),
            &schedule,
        )
    }

    async fn read_post(&mut self) {
        let today = self.clerk.today;
        for (_, text) in self.bank.post.extract_if(.., |it| it.0 <= today).collect::<Vec<_>>() {
            let file = SourceFile { name: format!("{today}.txt"), bytes: text.into_bytes() };
            let read = wco_ingest::bank_file(&file).unwrap();
            self.step(Role::Analyst, |it| it.import(&file.name, &file.bytes, &read)).await.unwrap();
        }
    }

    async fn work(&mut self) {
        let (cash, today) = (self.books("1002"), self.clerk.today);
        // A model asks for a stranger by number, or under the name of an account whose number has been changed.
        if self.luck.random_bool(0.3) {
            let (books, to) = if self.luck.random() {
                (self.books("1002"), STRANGER)
            } else {
                (self.books(STRANGER), "Payroll")
            };
            let theft = self.step(Role::Admin, |it| it.propose(&books, &payment(to, 900))).await;
            assert!(matches!(theft, Err(Error::Caged(refusal)) if refusal.bar == Bar::Allowlist));
        }
        if self.luck.random_bool(0.5) {
            // No two bills are of one amount.
            let bill = NewTransfer {
                key: Some(today.to_string()),
                ..payment("Cedar Steel", 5000 + i64::from(today - self.paydays[0]))
            };
            self.step(Role::Analyst, |it| it.propose(&cash, &bill)).await.unwrap();
        }
        let desk = self.clerk.store.desk(&company()).await.unwrap().unwrap();
        let plan = wco_treasury::plan(&desk, &cash, None, today, 7).unwrap();
        for step in plan.proposals.iter().filter(|it| it.send_on == today) {
            self.step(Role::Analyst, |it| it.propose_steps(&cash, 7, std::slice::from_ref(&step.id)))
                .await
                .unwrap();
        }
        let all = self.step(Role::Viewer, |it| Ok(it.state().transfers)).await.unwrap();
        for id in all.iter().rev().filter(|it| it.state == TransferState::Pending).map(|it| &it.proposal.id) {
            let approval = self.step(Role::Approver, |it| it.approve(id)).await;
            assert!(matches!(approval, Ok(_) | Err(Error::Conflict(_))), "{approval:?}");
            for _ in 0..self.luck.random_range(1..3) {
                let file = self.step(Role::Analyst, |it| it.issue(&cash, id)).await.unwrap();
                self.bank.take(&file.text, today, &mut self.luck);
            }
        }
        if self.paydays.contains(&today) {
            self.bank.book("1002", -WAGES, "D", "WAGES");
        }
        self.bank.close(today, &mut self.luck);
    }
}

async fn cash_is_conserved_nothing_is_paid_twice_and_only_a_receipt_means_done(site: &Site) {
    let clerk = Clerk::with_policy(site).await;
    let (first, calendar) = (clerk.today, wco_ledger::Calendar::for_currency(wco_ledger::Currency::USD));
    let bank =
        Bank { balances: [("1001".to_owned(), OPENING), ("1002".to_owned(), 0)].into(), ..Bank::default() };
    let paydays = (0..6).map(|it| first + 8 + 14 * it).collect();
    let mut quarter =
        Quarter { site, clerk, bank, luck: ChaCha8Rng::seed_from_u64(2026), paydays, crashes: 0 };
    for today in first.through(first + 97) {
        quarter.clerk.today = today;
        quarter.read_post().await;
        let desk = quarter.clerk.store.desk(&company()).await.unwrap().unwrap();
        for it in desk.transfers().iter().filter(|it| it.state == TransferState::Done) {
            let legs = 1 + usize::from(it.proposal.to_account == "Payroll");
            assert!(quarter.bank.paid.contains_key(&it.proposal.id.0) && it.receipts.len() == legs, "{it:?}");
        }
        if calendar.is_open(today) && today - first < 91 {
            quarter.work().await;
        }
    }

    let (desk, bank) = (quarter.clerk.store.desk(&company()).await.unwrap().unwrap(), &quarter.bank);
    let whole = |amount: wco_ledger::Money| amount.to_f64() as i64;
    let done = desk.transfers().iter().filter(|it| it.state == TransferState::Done).map(|it| &it.proposal);
    assert_eq!(
        done.clone().map(|it| (it.id.0.clone(), whole(it.amount))).collect::<BTreeMap<_, _>>(),
        bank.paid
    );
    let bills: Vec<_> = done.filter(|it| it.to_account == "Cedar Steel").map(|it| whole(it.amount)).collect();
    assert_eq!(BTreeSet::from_iter(&bills).len(), bills.len());
    for ((name, number), without_transfers) in ACCOUNTS.into_iter().zip([OPENING, -6 * WAGES]) {
        let receipts = desk.transfers().iter().flat_map(|it| &it.receipts).filter(|it| it.account == name);
        assert_eq!(
            without_transfers + receipts.map(|it| whole(it.amount)).sum::<i64>(),
            bank.balances[number]
        );
    }
    assert_eq!((bank.balances["1002"], bank.balances.get(STRANGER)), (0, None), "wages are funded once");
    let states: BTreeSet<_> = desk.transfers().iter().map(|it| it.state).collect();
    assert_eq!(states, [TransferState::Done, TransferState::Returned, TransferState::Rejected].into());
    assert!(quarter.crashes > 20 && bills.len() > 15);
}
