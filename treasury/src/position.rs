//! Each free account's flows and closing balance, day by day, in its own currency.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use jiff::tz::TimeZone;
use rust_decimal::Decimal;
use wco_forecast::DAYS;
use wco_ledger::{Account, Books, Currency, Date, Money};
use wco_report::treasury::{Action, FlowKind, Holder, Leg, Transfer, TransferState};

use crate::cash::Stream;
use crate::policy::{Investment, Terms, plain};
use crate::{Cash, Error, Policy};

/// Older balances cannot show that a floor is kept.
pub(crate) const FRESH_DAYS: i32 = 7;

pub(crate) struct Position<'a> {
    pub cash: &'a Cash,
    pub policy: Option<&'a Policy>,
    pub terms: &'a Terms,
    /// The day on which claims must be in force.
    pub today: Date,
    pub accounts: Vec<CashAccount<'a>>,
}

/// An account that is not restricted, with its forecast.
pub(crate) struct CashAccount<'a> {
    pub details: &'a Account,
    /// No other has it.
    pub name: String,
    pub entity: String,
    /// Company currency for one of its own.
    pub rate: Decimal,
    pub investment: Option<&'a Investment>,
    pub flows: Vec<BTreeMap<FlowKind, Money>>,
    /// Each day's payments, in the company's currency and not signed.
    pub outflow: Vec<Money>,
    /// Before any transfer.
    pub closes: Vec<Money>,
}

/// What one transfer is still to do to the books' balances.
#[derive(Clone, Copy, Default)]
pub(crate) struct Shift {
    pub out: Option<Entry>,
    pub into: Option<Entry>,
    /// The change in what is drawn on the facility, and its day.
    pub drawn: Option<(usize, Money)>,
    /// What counts against a period's limit, and its day.
    pub sent: Option<(usize, Money)>,
}

/// In the account's currency, with in positive.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub account: usize,
    pub day: usize,
    pub amount: Money,
}

impl<'a> Position<'a> {
    pub fn of(cash: &'a Cash, policy: Option<&'a Policy>, today: Date) -> Result<Position<'a>, Error> {
        static DEFAULTS: LazyLock<Terms> = LazyLock::new(Terms::default);
        let (books, terms) = (&*cash.books, policy.map_or(&*DEFAULTS, |it| &it.terms));
        policy.map_or(Ok(()), |it| it.check_currency(books.currency()))?;
        let mut position = Position { cash, policy, terms, today, accounts: Vec::new() };
        books.accounts.iter().filter(|it| !it.restricted).for_each(|it| position.open(it));
        let mut totals = BTreeMap::<_, Money>::new();
        for (stream, days) in &cash.streams {
            let Some(at) = position.settling(stream) else { continue };
            let is_exchanged = stream.currency != books.currency()
                && stream.currency != position.accounts[at].details.currency;
            let kind = if is_exchanged && stream.kind != FlowKind::Payroll {
                FlowKind::FxSettlements
            } else {
                stream.kind
            };
            for (&day, &amount) in days {
                *totals.entry((at, day, kind)).or_default() += amount;
                position.accounts[at].outflow[day] -= amount.min(Money::ZERO);
            }
        }
        for ((at, day, kind), value) in totals.into_iter().filter(|(_, value)| !value.is_zero()) {
            let account = &mut position.accounts[at];
            let amount = account.amount_of(value);
            account.flows[day].insert(kind, amount);
            account.closes[day..].iter_mut().for_each(|close| *close += amount);
        }
        Ok(position)
    }

    fn open(&mut self, account: &'a Account) {
        let books = self.books();
        let is_shared =
            books.accounts.iter().filter(|it| it.name == account.name && !it.restricted).count() > 1;
        let mark =
            account.iban.as_deref().map_or_else(|| format!("line {}", account.origin.line), str::to_owned);
        let name = if is_shared {
            format!("{} ({} {mark})", account.name, account.currency)
        } else {
            account.name.clone()
        };
        let entities = books.entities();
        let entity = account.entity.as_deref().and_then(|it| entities.find(it));
        let entity = entity.or((entities.len() == 1).then(|| wco_ledger::Id::at(0)));
        self.accounts.push(CashAccount {
            details: account,
            entity: entity.map_or(books.settings.name.as_str(), |it| entities.name(it)).to_owned(),
            rate: books.rate(account.currency, books.as_of).unwrap_or(Decimal::ONE),
            investment: self.terms.investments.iter().find(|it| plain(&it.account) == plain(&name)),
            flows: vec![BTreeMap::new(); DAYS],
            outflow: vec![Money::ZERO; DAYS],
            closes: vec![account.held; DAYS],
            name,
        });
    }

    /// The account that it names, else its entity's first in that currency, else the nearest to that.
    fn settling(&self, stream: &Stream) -> Option<usize> {
        let is_same = |wanted: &Option<String>, name: &str| {
            wanted.as_deref().is_some_and(|it| plain(it) == plain(name))
        };
        (0..self.accounts.len()).min_by_key(|&at| {
            let (account, currency) = (&self.accounts[at], self.accounts[at].details.currency);
            let (is_named, is_own) =
                (is_same(&stream.account, &account.details.name), is_same(&stream.entity, &account.entity));
            (
                !is_named,
                account.investment.is_some(),
                !is_own,
                currency != stream.currency,
                currency != self.currency(),
            )
        })
    }

    pub fn books(&self) -> &'a Books {
        &self.cash.books
    }

    pub fn currency(&self) -> Currency {
        self.books().currency()
    }

    pub fn date(&self, day: usize) -> Date {
        self.books().as_of + 1 + day as i32
    }

    /// What is late counts on the first day.
    pub fn day(&self, date: Date) -> usize {
        (date - self.date(0)).clamp(0, DAYS as i32 - 1) as usize
    }

    /// The day from which a question counts. Old books are asked about as they stood.
    pub fn reading_day(&self) -> Date {
        if self.today - self.books().as_of > FRESH_DAYS { self.books().as_of } else { self.today }
    }

    pub fn first_send(&self) -> Date {
        self.date(0).max(self.today)
    }

    /// By its name or its number.
    pub fn find(&self, name: &str) -> Option<usize> {
        let exact = self.accounts.iter().position(|account| account.name == name);
        let is_it = |account: &CashAccount<'_>| {
            account.details.iban.iter().chain([&account.name]).any(|it| plain(it) == plain(name))
        };
        exact.or_else(|| self.accounts.iter().position(is_it).filter(|_| !plain(name).is_empty()))
    }

    /// Where draws arrive and repayments leave.
    pub fn facility_account(&self) -> Option<usize> {
        let first = || {
            self.accounts
                .iter()
                .position(|it| it.details.currency == self.currency() && it.investment.is_none())
        };
        let found = self.terms.desk.facility_account.as_deref().map_or_else(first, |name| self.find(name));
        found.filter(|&at| {
            self.accounts[at].details.currency == self.currency() && self.books().settings.facility.is_some()
        })
    }

    /// An open transfer's legs as they are expected, and any transfer's as they were booked after the books' date.
    pub fn shifts(&self, transfer: &Transfer) -> Vec<Shift> {
        let (it, as_of) = (&transfer.proposal, self.books().as_of);
        let entry = |name: &str, holder: &Holder, date, amount| {
            let by_number = holder.number.as_deref().and_then(|it| {
                self.accounts.iter().position(|account| {
                    account.details.iban.as_deref().is_some_and(|own| plain(own) == plain(it))
                })
            });
            let account = self
                .accounts
                .iter()
                .position(|account| account.name == name)
                .or(by_number)
                .filter(|_| holder.entity.is_some())?;
            Some(Entry { account, day: self.day(date), amount })
        };
        let shift = |is_return: bool| {
            let leg = |leg, name, holder, expected: (Date, Money)| {
                let booked = transfer.receipts.iter().find(|it| it.leg == leg && it.is_return == is_return);
                let (date, amount) = match booked {
                    Some(receipt) => Some((receipt.date, receipt.amount)).filter(|_| receipt.date > as_of),
                    None => Some(expected).filter(|_| transfer.state.is_open() && !is_return),
                }?;
                entry(name, holder, date, amount)
            };
            let out = leg(Leg::Debit, &it.from_account, &it.payer, (it.send_on, -it.debit));
            // No more can arrive than the bank has sent.
            let sent = transfer.receipts.iter().find(|it| it.leg == Leg::Debit && !it.is_return);
            let arriving = match sent.map(|sent| sent.amount.abs()).filter(|&sent| sent < it.debit) {
                Some(sent) if it.currency == it.debit_currency => sent.min(it.amount),
                Some(_) if transfer.state == TransferState::Exception => Money::ZERO,
                _ => it.amount,
            };
            let into = leg(Leg::Credit, &it.to_account, &it.payee, (it.value_date, arriving));
            let drawn =
                out.or(into).filter(|_| crate::route::is_revolver(it.action)).map(|it| (it.day, it.amount));
            let is_waiting = transfer.state.is_open() && !is_return && it.send_on > as_of;
            // A period's limit counts a transfer from when it is issued.
            let is_just_issued = transfer
                .issued_at
                .is_some_and(|at| Date::from_civil(TimeZone::UTC.to_datetime(at).date()) >= self.today);
            let counted_on = if is_just_issued { self.first_open() } else { it.send_on };
            Shift { out, into, drawn, sent: is_waiting.then(|| (self.day(counted_on), it.value)) }
        };
        vec![shift(false), shift(true)]
    }

    /// What counts as things stand. One that is not yet issued covers nothing, though a payment to an outsider
    /// already holds its cash.
    pub fn standing_shifts(&self, transfers: &[Transfer]) -> Vec<Shift> {
        let is_paid_away =
            |it: &Transfer| it.proposal.action == Action::Wire && it.proposal.payee.entity.is_none();
        let standing = transfers.iter().filter(|it| !it.state.is_unsent() || is_paid_away(it));
        standing.flat_map(|it| self.shifts(it)).collect()
    }

    pub fn is_invested(&self, account: usize) -> bool {
        self.accounts[account].investment.is_some()
    }

    /// It invests operating cash, or repays the revolver.
    pub fn puts_aside(&self, shift: &Shift) -> bool {
        shift.out.is_some_and(|it| !self.is_invested(it.account))
            && (shift.drawn.is_some() || shift.into.is_some_and(|it| self.is_invested(it.account)))
    }

    /// It brings the facility's account cash that is no forecast, from an investment.
    pub fn may_be_repaid(&self, shift: &Shift) -> bool {
        shift.out.is_some_and(|it| self.is_invested(it.account))
            && shift.into.is_some_and(|it| Some(it.account) == self.facility_account())
    }

    /// Its credit is due by the books' date and no statement shows it, so the books may or may not hold it already.
    pub fn is_in_doubt(&self, transfer: &Transfer) -> bool {
        let is_credited = transfer.receipts.iter().any(|it| it.leg == Leg::Credit);
        transfer.state.is_with_bank() && transfer.proposal.value_date <= self.books().as_of && !is_credited
    }

    /// The first business day on which anything can go.
    pub fn first_open(&self) -> Date {
        self.books().settings.calendar.on_or_after(self.first_send())
    }

    /// Each account's closes with these.
    pub fn closes(&self, shifts: &[Shift]) -> Vec<Vec<Money>> {
        let mut closes: Vec<_> = self.accounts.iter().map(|account| account.closes.clone()).collect();
        for Entry { account, day, amount } in shifts.iter().flat_map(|it| [it.out, it.into]).flatten() {
            closes[account][day..].iter_mut().for_each(|close| *close += amount);
        }
        closes
    }

    /// An account's amount, in `currency`, which is its own or the company's.
    pub fn worth(&self, account: usize, amount: Money, currency: Currency) -> Money {
        let account = &self.accounts[account];
        if account.details.currency == currency { amount } else { currency.round(amount * account.rate) }
    }
}

impl CashAccount<'_> {
    /// From the company's currency to its own.
    pub fn amount_of(&self, value: Money) -> Money {
        self.details.currency.round(value.decimal().checked_div(self.rate).unwrap_or_default())
    }

    /// All that is forecast to come in by the close of that day.
    pub fn receipts(&self, day: usize) -> Money {
        self.closes[day] - self.details.held + self.amount_of(self.outflow[..=day].iter().copied().sum())
    }

    pub fn holder(&self) -> Holder {
        Holder {
            entity: Some(self.entity.clone()),
            number: self.details.iban.clone(),
            bic: self.details.bic.clone(),
        }
    }

    pub fn is_payday(&self, day: usize) -> bool {
        self.flows[day].get(&FlowKind::Payroll).is_some_and(|it| it.is_negative())
    }
}
