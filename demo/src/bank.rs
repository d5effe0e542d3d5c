//! Thirteen months of statements, worked back from the balances at the books' date.

use std::collections::BTreeMap;

use wco_ledger::{Date, Money, SourceFile};

use crate::company::{ACCOUNTS, LAST_TAX_PAYMENT};
use crate::routine::routines;
use crate::table::csv;
use crate::timeline::{Timeline, day};
use crate::trade::{Trade, dollars};

const MONTHS: i32 = 13;
// Places among the accounts.
const OPERATING: usize = 0;
const PAYROLL: usize = 1;
const MONEY_MARKET: usize = 2;
/// The bank names this many of the largest customers. The rest come through the lockbox, as one line a day.
const NAMED_CUSTOMERS: usize = 12;
/// The revolver has kept the operating account within these balances, until this many days ago.
const COMFORTABLE: std::ops::RangeInclusive<f64> = 550_000.0..=2_400_000.0;
const QUIET_DAYS: i32 = 42;

/// Each day's lines: account, text and amount.
pub struct Bank(BTreeMap<Date, Vec<(usize, String, Money)>>);

impl Bank {
    pub fn new(timeline: &Timeline, sales: &Trade, purchases: &Trade) -> Bank {
        let mut bank = Bank(BTreeMap::new());
        for (on, party, amount) in settlements(sales) {
            let named = format!("ACH CREDIT {}", sales.parties[party].name.to_uppercase());
            bank.add(on, OPERATING, if party < NAMED_CUSTOMERS { &named } else { "LOCKBOX DEPOSIT" }, amount);
        }
        settlements(purchases).for_each(|(on, _, amount)| bank.add(on, OPERATING, "ACH BATCH", -amount));
        for routine in routines() {
            for on in routine.paid(timeline) {
                let amount = dollars(routine.size(timeline, on).round());
                if routine.is_payroll {
                    bank.add(on, OPERATING, "TRANSFER TO 0002", -amount);
                    bank.add(on, PAYROLL, "TRANSFER FROM 0001", amount);
                }
                bank.add(on, if routine.is_payroll { PAYROLL } else { OPERATING }, routine.text, -amount);
            }
        }
        for month in timeline.past_months() {
            let (on, interest) = (timeline.calendar.on_or_before(month.last_day()), dollars(1_333.33));
            bank.add(on, MONEY_MARKET, "INTEREST EARNED", interest);
            bank.add(on, MONEY_MARKET, "TRANSFER TO 0001", -interest);
            bank.add(on, OPERATING, "TRANSFER FROM 0003", interest);
        }
        for (on, text, amount) in [
            (day(2025, 11, 17), "IRS INCOME TAX", LAST_TAX_PAYMENT),
            (day(2026, 2, 9), "WIRE MACHINING LINE DEPOSIT", 795_000.0),
            (day(2026, 6, 24), "WIRE MACHINING LINE DELIVERY", 1_325_000.0),
        ] {
            bank.add(on, OPERATING, text, -dollars(amount));
        }
        let first = (timeline.as_of.month() + (1 - MONTHS)).first_day();
        bank.0.retain(|on, _| (first..=timeline.as_of).contains(on));
        bank.draw_and_repay(timeline);
        bank
    }

    /// A day has one line for each text.
    fn add(&mut self, on: Date, account: usize, text: &str, amount: Money) {
        let lines = self.0.entry(on).or_default();
        match lines.iter_mut().find(|line| line.0 == account && line.1 == text) {
            Some(line) => line.2 += amount,
            None => lines.push((account, text.to_owned(), amount)),
        }
    }

    fn draw_and_repay(&mut self, timeline: &Timeline) {
        let mut balance = ACCOUNTS[OPERATING].balance;
        for (on, lines) in self.0.iter_mut().rev() {
            balance -=
                lines.iter().filter(|line| line.0 == OPERATING).map(|line| line.2.to_f64()).sum::<f64>();
            if timeline.as_of - *on > QUIET_DAYS && !COMFORTABLE.contains(&balance) {
                let drawn = ((balance - 1_400_000.0) / 50_000.0).round() * 50_000.0;
                let text = if drawn > 0.0 { "REVOLVER DRAW" } else { "REVOLVER PAYDOWN" };
                lines.insert(0, (OPERATING, text.to_owned(), dollars(drawn)));
                balance -= drawn;
            }
        }
    }

    /// Each account's, at the close of that day.
    pub fn balances(&self, on: Date) -> [Money; ACCOUNTS.len()] {
        let mut balances = ACCOUNTS.map(|account| dollars(account.balance));
        let later = self.0.range(on + 1..).flat_map(|(_, lines)| lines);
        later.for_each(|(account, _, amount)| balances[*account] -= *amount);
        balances
    }

    pub fn statement(&self, until: Date) -> SourceFile {
        let mut balances = self.balances(self.0.keys().next().map_or(until, |first| *first - 1));
        let mut rows = Vec::new();
        for (on, lines) in self.0.range(..=until) {
            for (account, text, amount) in lines {
                balances[*account] += *amount;
                rows.push((
                    *account,
                    format!("{},{on},{text},{amount},{}", ACCOUNTS[*account].number, balances[*account]),
                ));
            }
        }
        rows.sort_by_key(|row| row.0);
        csv("bank.csv", "Account number,Date,Description,Amount,Balance", rows.into_iter().map(|row| row.1))
    }
}

/// Each payment's day, party and amount.
fn settlements(trade: &Trade) -> impl Iterator<Item = (Date, usize, Money)> {
    trade.documents.iter().flat_map(|document| {
        let whole = document.paid_on.filter(|_| document.parts.is_empty()).map(|on| (on, document.amount));
        document.parts.iter().copied().chain(whole).map(|(on, amount)| (on, document.party, amount))
    })
}
